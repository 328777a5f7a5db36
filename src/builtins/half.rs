//! Conversions between the bits of a `half` and wider floats. Extending is exact, and narrowing is correctly
//! rounded in each mode, for every operand.
//!
//! ```text
//! half     1 sign | 5 exponent, bias 15  | 10 fraction
//! float    1 sign | 8 exponent, bias 127 | 23 fraction
//! ```

use super::rounding::Rounding;
use super::site::Site;
use super::x86;
use crate::device::features::Feature;
use crate::emit::expr::Expr;
use crate::llvm::{Architecture, Builder, Family, Target};
use crate::signature::Scalar::*;

/// How many more fraction bits a `float` has.
const EXTRA_FRACTION_BITS: u32 = 23 - 10;
/// The difference of the two exponent biases, in a `float`'s exponent field.
const BIAS_DIFFERENCE: i32 = (127 - 15) << 23;

// The bits of some halves.
const SIGN: i32 = 0x8000;
const INFINITY: i32 = 0x7c00;
const QUIET_NAN: i32 = 0x7e00;
const LEAST_NORMAL: i32 = 0x400;

/// The means of converting.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Codec {
    /// `fpext` and `fptrunc`, with LLVM's `half` type.
    Native,
    /// The same, except that a vector is narrowed in a directed mode by x86's own instruction.
    F16c,
    /// Integer and `float` operations, which work even where subnormal floats are flushed to zero.
    Bits,
}

impl Codec {
    /// For code that has `half` values. A CPU without instructions for them would make a call for each lane.
    pub fn for_halves(builder: &Builder) -> Self {
        let module = builder.module();
        let target = Target::of(&module);
        let has_instructions = target.family != Family::Cpu
            || target.architecture == Architecture::AArch64
            || builder.has_any_feature(&[Feature::F16c, Feature::ArmFp16, Feature::RiscVZfhmin]);
        if has_instructions { Self::Native } else { Self::Bits }
    }

    /// The same for a builtin whose name may ask for a directed mode.
    pub fn for_site(site: Site) -> Self {
        let has_f16c = site.has_cpu_vectors() && site.builder.has_feature(Feature::F16c);
        if has_f16c { Self::F16c } else { Self::for_halves(site.builder) }
    }

    /// For `vload_half` and `vstore_half`, which must work on SPIR devices that have no `half` type.
    pub fn for_storage(site: Site) -> Self {
        if site.family() == Family::Spir { Self::Bits } else { Self::for_site(site) }
    }

    /// The `float` that 16 `bits` stand for.
    pub fn decode(self, bits: Expr) -> Expr {
        match self {
            Self::Native | Self::F16c => bits.bitcast(Half).convert(Float),
            Self::Bits => decode_by_bits(bits),
        }
    }

    /// The 16 bits for a number of any type but `half`, rounded once.
    pub fn encode(self, number: Expr, rounding: Rounding) -> Expr {
        let float = match number.ty.scalar {
            Double => narrow_to_odd(number, rounding),
            // An integer that a `float` must round is far past the greatest `half`.
            _ => number.convert(Float),
        };
        if self == Self::Bits {
            return encode_by_bits(float, rounding).convert(UShort);
        }
        if rounding == Rounding::NearestEven {
            return float.convert(Half).as_unsigned();
        }
        if self == Self::F16c && float.ty.is_vector() {
            return x86::encode_halves(float, rounding);
        }
        let nearest = float.convert(Half);
        rounding.correct_narrowed(nearest.as_unsigned(), nearest.convert(Float), float)
    }
}

impl Expr<'_> {
    /// A `half` as a `float`; anything else as it is.
    pub fn promoted(self) -> Self {
        if self.ty.scalar == Half { Codec::for_halves(self.builder).decode(self) } else { self }
    }
}

/// A normal number has its fields shifted and its exponent rebiased. A subnormal one is its fraction times
/// 2^-24, which is a normal `float`.
fn decode_by_bits(bits: Expr) -> Expr {
    let bits = bits.as_unsigned().convert(Int);
    let magnitude = bits & !SIGN;
    let rebiased = (magnitude << EXTRA_FRACTION_BITS) + BIAS_DIFFERENCE;
    // Infinity and NaN need an exponent of all ones, and 31 + 2 * 112 is 255.
    let is_infinite_or_nan = magnitude.ge(INFINITY);
    let from_normal = rebiased + (is_infinite_or_nan.to_mask(Int) & BIAS_DIFFERENCE);
    let from_subnormal = magnitude.convert(Float) * 2f64.powi(-24);
    let unsigned = magnitude.lt(LEAST_NORMAL).select(from_subnormal.as_signed(), from_normal);
    (unsigned | ((bits & SIGN) << 16)).bitcast(Float)
}

/// A `float` that rounds to the same `half` as `double` does. Back ends do the direct conversion with a call,
/// or by rounding twice. Here the fraction is rounded to odd, so that the cast to `float` is exact throughout
/// the range of `half`.
fn narrow_to_odd(double: Expr, rounding: Rounding) -> Expr {
    let excess_bits = Double.precision() - Float.precision();
    let mut odd = double.as_signed().round_to_odd(excess_bits).bitcast(Double);
    if rounding != Rounding::NearestEven {
        // A cast that gave zero or infinity would look exact, and a directed mode would not step away from
        // it. So the magnitude is clamped to bounds that are outside the range of `half`, but inside that of
        // `float`.
        let clamped = odd.abs().at_least(2f64.powi(-30)).at_most(2f64.powi(30));
        odd = odd.is_finite_non_zero().select(clamped.copysign(odd), odd);
    }
    odd.convert(Float)
}

/// The bits of a `half`, in an `int`. Both of these are computed, and the magnitude picks one:
///
/// - For a normal result, the exponent is rebiased, and the extra fraction bits are rounded off as an
///   integer. A carry out of the fraction raises the exponent, as it should.
/// - For a subnormal result, 0.5 is added. The last place of that sum is 2^-24, which is that of a subnormal
///   `half`. So the addition rounds to nearest even, and leaves the result in the low bits.
fn encode_by_bits(float: Expr, rounding: Rounding) -> Expr {
    const EXTRA_BITS_MASK: i32 = (1 << EXTRA_FRACTION_BITS) - 1;
    let (bits, magnitude) = (float.as_signed(), float.abs());
    let rebiased = magnitude.as_signed() - BIAS_DIFFERENCE;
    let plus_one_half = magnitude + 0.5;
    let nearest_subnormal = plus_one_half.as_signed() - 0.5f32.to_bits();

    let (normal, subnormal) = if rounding == Rounding::NearestEven {
        // Just under half of the last place is added, and 1 more to an odd result, so that a tie goes to
        // even.
        let ties_down = rebiased + EXTRA_BITS_MASK / 2;
        let last_kept_bit = (rebiased >> EXTRA_FRACTION_BITS) & 1;
        let rounded = (ties_down + last_kept_bit) >> EXTRA_FRACTION_BITS;
        (rounded.min(INFINITY), nearest_subnormal)
    } else {
        let rounds_away_from_zero = match rounding {
            Rounding::Up => !float.sign_bit(),
            Rounding::Down => float.sign_bit(),
            _ => float.sign_bit().like(0),
        };
        let rounded =
            (rebiased + (rounds_away_from_zero.to_mask(Int) & EXTRA_BITS_MASK)) >> EXTRA_FRACTION_BITS;
        // A finite number that is rounded toward zero stops 1 short of infinity, at the greatest `half`.
        let may_be_infinite = rounds_away_from_zero | magnitude.eq(f64::INFINITY);
        let greatest = INFINITY + (!may_be_infinite).to_mask(Int);

        let nearest_magnitude = plus_one_half - 0.5;
        let step_away = nearest_magnitude.lt(magnitude).convert(Int);
        let step_toward_zero = nearest_magnitude.gt(magnitude).to_mask(Int);
        let step = rounds_away_from_zero.select(step_away, step_toward_zero);
        (rounded.min(greatest), nearest_subnormal + step)
    };
    let is_subnormal = rebiased.lt(LEAST_NORMAL << EXTRA_FRACTION_BITS);
    let number = is_subnormal.select(subnormal, normal);
    let unsigned = float.is_nan().select(number.like(QUIET_NAN), number);
    unsigned | ((bits >> 16) & SIGN)
}
