//! The integer functions, except for `min`, `max` and `clamp`, which are in `common`.

use super::overload::{integers, numbers, returns, uniform};
use super::site::Site;
use super::spir;
use super::table::Builtin;
use crate::device::features::Feature;
use crate::emit::expr::Expr;
use crate::llvm::{Family, Opcode};
use crate::signature::Scalar::*;
use crate::signature::{Signature, SourceType};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("abs", to_unsigned::<1>, |x| x[0].abs()),
    Builtin::new("abs_diff", to_unsigned::<2>, |x| abs_diff(x[0], x[1])),
    Builtin::new("add_sat", integers::<2>, |x| x[0].add_sat(x[1])),
    Builtin::new("sub_sat", integers::<2>, |x| x[0].sub_sat(x[1])),
    Builtin::new("hadd", integers::<2>, |x| hadd(x[0], x[1])),
    Builtin::new("rhadd", integers::<2>, |x| rhadd(x[0], x[1])),
    Builtin::new("clz", integers::<1>, clz),
    Builtin::new("ctz", integers::<1>, |x| x[0].intrinsic_without_poison("llvm.cttz")),
    Builtin::new("popcount", integers::<1>, popcount),
    Builtin::new("rotate", integers::<2>, |x| x[0].intrinsic("llvm.fshl", &[x[0], x[1]]))
        .unless(spir::rotates),
    Builtin::new("mul_hi", integers::<2>, mul_hi),
    Builtin::new("mad_hi", integers::<3>, |x| mul_hi(x) + x[2]),
    Builtin::new("mad_sat", integers::<3>, mad_sat),
    // The result for operands of more than 24 bits is the implementation's choice.
    Builtin::new("mul24", ints::<2>, |x| x[0] * x[1]),
    Builtin::new("mad24", ints::<3>, |x| x[0] * x[1] + x[2]),
    Builtin::new("upsample", high_and_low, upsample),
];

/// `COUNT` integers of one type, which give its unsigned form.
fn to_unsigned<const COUNT: usize>(signature: &Signature) -> Option<SourceType> {
    let ty = uniform::<COUNT>(signature)?;
    returns(ty.scalar.unsigned().with_lanes(ty.lanes), ty.scalar.is_integer())
}

/// `COUNT` of `int` or of `uint`, scalar or vector.
fn ints<const COUNT: usize>(signature: &Signature) -> Option<SourceType> {
    let ty = uniform::<COUNT>(signature)?;
    returns(ty, matches!(ty.scalar, Int | UInt))
}

/// An integer and its unsigned form, which give one of twice the width.
fn high_and_low(signature: &Signature) -> Option<SourceType> {
    let [high, low] = numbers(signature)?;
    let is_member = high.scalar.is_integer() && low == high.scalar.unsigned().with_lanes(high.lanes);
    returns(high.scalar.wider()?.with_lanes(high.lanes), is_member)
}

impl Expr<'_> {
    pub fn add_sat(self, other: Self) -> Self {
        let name = if self.ty.scalar.is_signed_int() { "llvm.sadd.sat" } else { "llvm.uadd.sat" };
        self.intrinsic(name, &[other])
    }

    fn sub_sat(self, other: Self) -> Self {
        let name = if self.ty.scalar.is_signed_int() { "llvm.ssub.sat" } else { "llvm.usub.sat" };
        self.intrinsic(name, &[other])
    }
}

/// `|a - b|`, without overflow.
///
/// Back ends know `max - min` as one operation. But where a CPU has no unsigned `max`, LLVM 22 expands that
/// to `abs(a - b)` once it knows which is larger, which is wrong for a difference with its top bit set. There
/// this uses two saturating differences, of which one is zero.
pub fn abs_diff<'a>(a: Expr<'a>, b: Expr<'a>) -> Expr<'a> {
    let has_unsigned_max =
        a.ty.is_vector() && a.bits() <= 32 && a.builder.has_any_feature(&[Feature::Sse41, Feature::Neon]);
    if a.ty.scalar.is_signed_int() || has_unsigned_max {
        a.max(b) - a.min(b)
    } else {
        a.sub_sat(b) | b.sub_sat(a)
    }
}

/// `(a + b) >> 1` without overflow, from `a + b = 2 (a & b) + (a ^ b)`.
fn hadd<'a>(a: Expr<'a>, b: Expr<'a>) -> Expr<'a> {
    (a & b) + ((a ^ b) >> 1)
}

/// `(a + b + 1) >> 1` without overflow, from `a + b = 2 (a | b) - (a ^ b)`.
fn rhadd<'a>(a: Expr<'a>, b: Expr<'a>) -> Expr<'a> {
    (a | b) - ((a ^ b) >> 1)
}

fn upsample(site: Site) -> Expr {
    let (high, low, wide) = (site[0], site[1], site.result_type().scalar);
    (high.convert(wide) << high.bits()) | low.convert(wide)
}

/// x86's instruction is for scalars, so two lanes are quicker apart.
fn popcount<'a>(site: Site<'a>) -> Expr<'a> {
    let n = site[0];
    let count = |n: Expr<'a>| n.intrinsic("llvm.ctpop", &[]);
    if site.has_cpu_vectors() && n.ty.lanes == 2 && n.builder.has_feature(Feature::Popcnt) {
        Expr::gather(n.lanes().map(count))
    } else {
        count(n)
    }
}

/// `llvm.ctlz`, except for the vectors that x86 counts quicker in another way.
fn clz(site: Site) -> Expr {
    let (n, is_one_register) = (site[0], site.has_cpu_vectors());
    if is_one_register && n.bits() == 16 && n.ty.lanes == 2 && n.builder.has_feature(Feature::Lzcnt) {
        return clz_of_two_shorts(n);
    }
    // A vector has no instruction there, and a float's exponent is the quickest way to the top bit.
    let uses_exponent = n.ty.is_vector() && n.builder.is_x86_without(Feature::Avx512Cd);
    match (n.bits(), n.ty.lanes) {
        (64, 2) if uses_exponent && is_one_register => Expr::gather(n.lanes().map(ctlz)),
        (64, _) if uses_exponent => clz_by_double(n),
        (32, _) if uses_exponent => clz_by_float(n),
        (16, ..=8) if uses_exponent && is_one_register => clz_by_float(n),
        _ => ctlz(n),
    }
}

fn ctlz(n: Expr) -> Expr {
    n.intrinsic_without_poison("llvm.ctlz")
}

/// Counts each lane at the top of a `uint`. The optimiser does not put that form back into a vector.
fn clz_of_two_shorts(n: Expr) -> Expr {
    /// The bit just below the lane, which stops the count at 16.
    const STOP_BIT: u32 = 0x8000;
    let high_at_top = n.reinterpret(UInt.with_lanes(1));
    let low_at_top = high_at_top << 16;
    let high_count = ctlz(high_at_top | STOP_BIT);
    let low_count = ctlz(low_at_top | STOP_BIT);
    ((high_count << 16) | low_count).reinterpret(n.ty)
}

/// Counts 64-bit lanes by the exponent of a `double`.
///
/// Each 32-bit half is put into the fraction of a power of two, whose last place is the half's weight.
/// Subtracting that power leaves the half's value exactly, so nothing rounds up into the next exponent. The
/// low half also gets 0.5 added, which gives zero the exponent -1 and so the count 64.
fn clz_by_double(n: Expr) -> Expr {
    let (high_base, low_base) = (2f64.powi(52 + 32), 2f64.powi(52));
    let bits = n.as_unsigned();
    let high = ((bits >> 32) | high_base.to_bits()).bitcast(Double) - high_base;
    let low = ((bits & u32::MAX) | low_base.to_bits()).bitcast(Double) - (low_base - 0.5);
    let exponent_field = high.at_least(low).as_unsigned() >> 52;
    let field_of_top_bit = Double.max_exponent() + 63;
    n.like(exponent_field.like(field_of_top_bit) - exponent_field)
}

/// Counts lanes of 16 or 32 bits by the exponent of a `float`. Adding 0.5 gives zero the exponent -1, and so
/// the full count.
fn clz_by_float(n: Expr) -> Expr {
    let wide = n.as_unsigned().convert(UInt);
    // Clearing the bit after the leading one keeps the conversion from rounding up into the next exponent.
    let leading = if n.bits() == 32 { wide & !(wide >> 1) } else { wide }.as_signed();
    let exponent_field = (leading.convert(Float) + 0.5).as_signed() >> 23;
    let field_of_top_bit = Float.max_exponent() + n.bits() as i32 - 1;
    let count = exponent_field.like(field_of_top_bit) - exponent_field;
    // x86 converts only signed integers. A lane with its top bit set is negative there, and has no leading
    // zeros.
    let is_negative_mask = leading >> 31;
    (count & !is_negative_mask).convert(n.ty.scalar)
}

/// The high half of the full product of the first two arguments.
fn mul_hi(site: Site) -> Expr {
    let (a, b) = (site[0], site[1]);
    if let Some(wide) = a.ty.scalar.wider() {
        let product = a.convert(wide) * b.convert(wide);
        return (product >> a.bits()).convert(a.ty.scalar);
    }
    // SPIR has no `i128`, and AVX2 multiplies the digits of four lanes or iterations at once.
    if site.family() == Family::Spir || site.builder.has_feature(Feature::Avx2) {
        mul_hi_by_digits(a, b)
    } else {
        mul_hi_by_i128(a, b)
    }
}

fn mul_hi_by_i128<'a>(a: Expr<'a>, b: Expr<'a>) -> Expr<'a> {
    let (builder, narrow) = (a.builder, a.value.ty());
    let wide = narrow.with_element(builder.int_type(128));
    let extend = |factor: Expr<'a>| builder.resize(factor.value, wide, a.ty.scalar.is_signed_int());
    let product = builder.binary(Opcode::LLVMMul, extend(a), extend(b));
    let high_half = builder.binary(Opcode::LLVMLShr, product, wide.const_int(64));
    a.with(builder.resize(high_half, narrow, false))
}

/// Long multiplication of 64-bit lanes, in digits of 32 bits.
///
/// The middle column, with the carry from the lowest, may need 65 bits. So it is halved as it is summed, and
/// then shifted by only 31. The optimiser would turn the more usual forms into an `i128`.
fn mul_hi_by_digits<'a>(a: Expr<'a>, b: Expr<'a>) -> Expr<'a> {
    let (a_bits, b_bits) = (a.as_unsigned(), b.as_unsigned());
    let (a_high, a_low) = (a_bits >> 32, a_bits & u32::MAX);
    let (b_high, b_low) = (b_bits >> 32, b_bits & u32::MAX);
    let half_of_middle = hadd(a_high * b_low, a_low * b_high + ((a_low * b_low) >> 32));
    let unsigned = a.like(a_high * b_high + (half_of_middle >> 31));
    if a.ty.scalar == ULong {
        return unsigned;
    }
    // Read as unsigned, a negative factor is 2^64 too large, which adds the other factor to the high half.
    unsigned - ((a >> 63) & b) - ((b >> 63) & a)
}

/// `a * b + c`, computed in a type that cannot overflow, and then clamped.
fn mad_sat(site: Site) -> Expr {
    let (a, b, c) = (site[0], site[1], site[2]);
    let scalar = a.ty.scalar;
    // x86 cannot clamp vectors of `long`. A `double` is exact up to 2^53, and what it rounds saturates in any
    // case.
    if scalar == Int && a.ty.is_vector() && site.builder.is_x86_without(Feature::Avx512F) {
        let sum = a.convert(Double).mul_add(b.convert(Double), c.convert(Double));
        return sum.at_least(Int.least()).at_most(Int.greatest()).convert(Int);
    }
    if let Some(wide) = scalar.wider() {
        return (a.convert(wide) * b.convert(wide) + c.convert(wide)).saturate(scalar);
    }

    let (product_high, product_low) = (mul_hi(site), a * b);
    if scalar == ULong {
        return product_low.add_sat(c) | product_high.ne(0).to_mask(scalar);
    }
    // A 128-bit addition of the sign-extended `c`. The sum fits if its high half is the sign extension of its
    // low.
    let sum_low = product_low + c;
    let high_without_carry = product_high + (c >> 63);
    let carry = sum_low.as_unsigned().lt(c).convert(scalar);
    let sum_high = high_without_carry + carry;
    let fits = sum_high.eq(sum_low >> 63);
    let least_or_greatest = (sum_high >> 63) ^ scalar.greatest();
    fits.select(sum_low, least_or_greatest)
}
