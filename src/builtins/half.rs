//! Conversions between the bits of a `half` and wider floats.

use super::rounding::Rounding;
use super::site::Site;
use super::x86;
use crate::device::features::Feature;
use crate::emit::expr::Expr;
use crate::llvm::{Architecture, Builder, Family, Target};
use crate::signature::Scalar::*;

/// How far a `half`'s fields move to line up with a `float`'s.
const SHIFT: u32 = 13;
/// The difference of the two exponent biases, in a `float`'s exponent field.
const REBIAS: i32 = (127 - 15) << 23;
const SIGN: i32 = 0x8000;
const INFINITY: i32 = 0x7c00;
const QUIET_NAN: i32 = 0x7e00;
const LEAST_NORMAL: i32 = 0x400;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Codec {
    /// LLVM's `half` type.
    Native,
    /// Integer and `float` operations, which need no denormal `float`.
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

    /// For `vload_half` and `vstore_half`, which must work on SPIR devices that have no `half` type.
    pub fn for_storage(site: Site) -> Self {
        if site.family() == Family::Spir { Self::Bits } else { Self::for_halves(site.builder) }
    }

    /// The `float` that 16 `bits` stand for.
    pub fn decode(self, bits: Expr) -> Expr {
        if self == Self::Native {
            return bits.bitcast(Half).convert(Float);
        }
        let bits = bits.as_unsigned().convert(Int);
        let magnitude = bits & !SIGN;
        let normal = (magnitude << SHIFT) + REBIAS;
        let large = normal + (magnitude.ge(INFINITY).to_mask(Int) & REBIAS);
        let denormal = magnitude.convert(Float) * 2f64.powi(-24);
        let unsigned = magnitude.lt(LEAST_NORMAL).select(denormal.as_signed(), large);
        (unsigned | ((bits & SIGN) << 16)).bitcast(Float)
    }

    /// The 16 bits for a number of any type but `half`, rounded once.
    pub fn encode(self, number: Expr, rounding: Rounding) -> Expr {
        let single = match number.ty.scalar {
            Double => narrow_to_odd(number, rounding),
            // An integer that a `float` must round is far past the greatest `half`.
            _ => number.convert(Float),
        };
        if self == Self::Bits {
            return encode_by_bits(single, rounding).convert(UShort);
        }
        if rounding == Rounding::NearestEven {
            return single.convert(Half).as_unsigned();
        }
        x86::encode_halves(single, rounding).unwrap_or_else(|| {
            let nearest = single.convert(Half);
            rounding.correct_narrowed(nearest.as_unsigned(), nearest.convert(Float), single)
        })
    }
}

/// A `float` that rounds to the same `half` as `double` does. Back ends do the direct conversion
/// with a call, or by rounding twice.
fn narrow_to_odd(double: Expr, rounding: Rounding) -> Expr {
    let mut odd = double.as_signed().round_to_odd(Double.precision() - Float.precision()).bitcast(Double);
    if rounding != Rounding::NearestEven {
        // Neither to zero nor to infinity, which are exact and would stay.
        let in_range = odd.abs().at_least(2f64.powi(-30)).at_most(2f64.powi(30));
        odd = odd.is_ordinary().select(in_range.copysign(odd), odd);
    }
    odd.convert(Float)
}

fn encode_by_bits(single: Expr, rounding: Rounding) -> Expr {
    let (bits, magnitude) = (single.as_signed(), single.abs());
    let fields = magnitude.as_signed() - REBIAS;
    let dropped = (1 << SHIFT) - 1;
    // Adding a half leaves the sum with the same last place as a denormal `half`.
    let sum = magnitude + 0.5;
    let nearest_denormal = sum.as_signed() - 0.5f32.to_bits();
    let (normal, denormal) = if rounding == Rounding::NearestEven {
        let rounded = (fields + dropped / 2 + ((fields >> SHIFT) & 1)) >> SHIFT;
        (rounded.min(INFINITY), nearest_denormal)
    } else {
        let outward = match rounding {
            Rounding::Up => !single.sign_bit(),
            Rounding::Down => single.sign_bit(),
            _ => single.sign_bit().like(0),
        };
        let rounded = (fields + (outward.to_mask(Int) & dropped)) >> SHIFT;
        let limit = INFINITY + (!(outward | magnitude.eq(f64::INFINITY))).to_mask(Int);
        let value = sum - 0.5;
        let step = outward.select(value.lt(magnitude).convert(Int), value.gt(magnitude).to_mask(Int));
        (rounded.min(limit), nearest_denormal + step)
    };
    let number = fields.lt(LEAST_NORMAL << SHIFT).select(denormal, normal);
    single.is_nan().select(number.like(QUIET_NAN), number) | ((bits >> 16) & SIGN)
}

impl Expr<'_> {
    /// A `half` as a `float`; anything else as it is.
    pub fn promoted(self) -> Self {
        if self.ty.scalar == Half { Codec::for_halves(self.builder).decode(self) } else { self }
    }
}

impl<'a> Site<'a> {
    /// Applies `formula` to the arguments with halves as floats, and rounds its result to the call's type.
    pub fn in_float<const COUNT: usize>(
        self,
        formula: impl FnOnce([Expr<'a>; COUNT]) -> Expr<'a>,
    ) -> Expr<'a> {
        let lanes = self.numbers().map(|number| number.ty.lanes).max().unwrap_or(1);
        let result = formula(std::array::from_fn(|index| self[index].promoted().spread(lanes)));
        result.convert_rounded(self.result_type().scalar, Rounding::NearestEven)
    }
}
