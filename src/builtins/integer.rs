//! The integer functions, but for those in `common`.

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
    Builtin::new("abs", magnitude::<1>, |x| x[0].abs()),
    Builtin::new("abs_diff", magnitude::<2>, |x| abs_diff(x[0], x[1])),
    Builtin::new("add_sat", integers::<2>, |x| x[0].add_sat(x[1])),
    Builtin::new("sub_sat", integers::<2>, |x| x[0].sub_sat(x[1])),
    Builtin::new("hadd", integers::<2>, |x| hadd(x[0], x[1])),
    Builtin::new("rhadd", integers::<2>, |x| (x[0] | x[1]) - ((x[0] ^ x[1]) >> 1)),
    Builtin::new("clz", integers::<1>, |x| clz(x[0])),
    Builtin::new("ctz", integers::<1>, |x| x[0].total_intrinsic("llvm.cttz")),
    Builtin::new("popcount", integers::<1>, |x| popcount(x[0])),
    Builtin::new("rotate", integers::<2>, |x| x[0].intrinsic("llvm.fshl", &[x[0], x[1]]))
        .unless(spir::rotates),
    Builtin::new("mul_hi", integers::<2>, mul_hi),
    Builtin::new("mad_hi", integers::<3>, |x| mul_hi(x) + x[2]),
    Builtin::new("mad_sat", integers::<3>, mad_sat),
    // The result for operands of more than 24 bits is the implementation's choice.
    Builtin::new("mul24", ints::<2>, |x| x[0] * x[1]),
    Builtin::new("mad24", ints::<3>, |x| x[0] * x[1] + x[2]),
    Builtin::new("upsample", high_and_low, |x| {
        let wide = x.result_type().scalar;
        (x[0].convert(wide) << x[0].bits()) | x[1].convert(wide)
    }),
];

fn magnitude<const COUNT: usize>(signature: &Signature) -> Option<SourceType> {
    let ty = uniform::<COUNT>(signature)?;
    returns(ty.scalar.unsigned().with_lanes(ty.lanes), ty.scalar.is_integer())
}

fn ints<const COUNT: usize>(signature: &Signature) -> Option<SourceType> {
    uniform::<COUNT>(signature).and_then(|ty| returns(ty, matches!(ty.scalar, Int | UInt)))
}

fn high_and_low(signature: &Signature) -> Option<SourceType> {
    let [high, low] = numbers(signature)?;
    let is_member = high.scalar.is_integer() && low == high.scalar.unsigned().with_lanes(high.lanes);
    returns(high.scalar.wider()?.with_lanes(high.lanes), is_member)
}

impl Expr<'_> {
    pub fn add_sat(self, other: Self) -> Self {
        self.intrinsic(
            if self.ty.scalar.is_signed_int() { "llvm.sadd.sat" } else { "llvm.uadd.sat" },
            &[other],
        )
    }

    fn sub_sat(self, other: Self) -> Self {
        let name = if self.ty.scalar.is_signed_int() { "llvm.ssub.sat" } else { "llvm.usub.sat" };
        self.intrinsic(name, &[other])
    }
}

/// Back ends know `max - min` as one operation. Where a CPU has no unsigned `max`, LLVM 22 expands that to
/// `abs(a - b)` once it knows which is larger, which is wrong for a difference with its top bit set.
pub fn abs_diff<'a>(a: Expr<'a>, b: Expr<'a>) -> Expr<'a> {
    let has_max =
        a.ty.is_vector() && a.bits() <= 32 && a.builder.has_any_feature(&[Feature::Sse41, Feature::Neon]);
    if a.ty.scalar.is_signed_int() || has_max { a.max(b) - a.min(b) } else { a.sub_sat(b) | b.sub_sat(a) }
}

fn hadd<'a>(a: Expr<'a>, b: Expr<'a>) -> Expr<'a> {
    (a & b) + ((a ^ b) >> 1)
}

/// x86 counts in scalars, so two lanes are quicker apart.
fn popcount<'a>(n: Expr<'a>) -> Expr<'a> {
    let count = |n: Expr<'a>| n.intrinsic("llvm.ctpop", &[]);
    if n.ty.lanes == 2 && n.builder.has_feature(Feature::Popcnt) {
        Expr::gather(n.lanes().map(count))
    } else {
        count(n)
    }
}

fn clz(n: Expr) -> Expr {
    // As one scalar, which the optimiser does not put back into a vector.
    if n.bits() == 16 && n.ty.lanes == 2 && n.builder.has_feature(Feature::Lzcnt) {
        let both = n.reinterpret(UInt.with_lanes(1));
        let [high, low] = [both, both << 16].map(|top| clz(top | 0x8000));
        return (high << 16 | low).reinterpret(n.ty);
    }
    // A vector has no instruction there, and a float's exponent is the quickest way to the top bit.
    let by_exponent = n.ty.is_vector() && n.builder.is_x86_without(Feature::Avx512Cd);
    match (n.bits(), n.ty.lanes) {
        (64, 2) if by_exponent => Expr::gather(n.lanes().map(clz)),
        (64, _) if by_exponent => clz_by_double(n),
        (32, _) | (16, ..=8) if by_exponent => clz_by_float(n),
        _ => n.total_intrinsic("llvm.ctlz"),
    }
}

fn clz_by_double(n: Expr) -> Expr {
    // Each half is exact as the low bits of a power of two. Adding 0.5 gives zero an exponent.
    let (bits, high_base, low_base) = (n.as_unsigned(), 2f64.powi(84), 2f64.powi(52));
    let high = ((bits >> 32) | high_base.to_bits()).bitcast(Double) - high_base;
    let low = ((bits & u32::MAX) | low_base.to_bits()).bitcast(Double) - (low_base - 0.5);
    let exponent = high.at_least(low).as_unsigned() >> 52;
    n.like(exponent.like(1022 + 64) - exponent)
}

fn clz_by_float(n: Expr) -> Expr {
    // Clearing the next bit keeps the conversion from rounding up to the one above.
    let wide = n.as_unsigned().convert(UInt);
    let top = if n.bits() == 32 { wide & !(wide >> 1) } else { wide }.as_signed();
    let exponent = (top.convert(Float) + 0.5).as_signed() >> 23;
    let count = exponent.like(126 + n.bits()) - exponent;
    (count & !(top >> 31)).convert(n.ty.scalar)
}

fn mul_hi(x: Site) -> Expr {
    let (a, b, scalar) = (x[0], x[1], x[0].ty.scalar);
    match scalar.wider() {
        Some(wide) => ((a.convert(wide) * b.convert(wide)) >> a.bits()).convert(scalar),
        // SPIR has no `i128`, and AVX2 multiplies the digits of four lanes or iterations at once.
        None if x.family() == Family::Spir || x.builder.has_feature(Feature::Avx2) => high_by_digits(a, b),
        None => high_by_i128(a, b),
    }
}

fn high_by_i128<'a>(a: Expr<'a>, b: Expr<'a>) -> Expr<'a> {
    let (builder, narrow) = (a.builder, a.value.ty());
    let wide = narrow.with_element(builder.int_type(128));
    let widen = |factor: Expr<'a>| builder.resize(factor.value, wide, a.ty.scalar.is_signed_int());
    let product = builder.binary(Opcode::LLVMMul, widen(a), widen(b));
    a.with(builder.resize(builder.binary(Opcode::LLVMLShr, product, wide.const_int(64)), narrow, false))
}

/// Long multiplication in digits of 32 bits. The optimiser would turn its usual forms into an `i128`.
fn high_by_digits<'a>(a: Expr<'a>, b: Expr<'a>) -> Expr<'a> {
    let [(a_high, a_low), (b_high, b_low)] = [a, b].map(Expr::as_unsigned).map(|n| (n >> 32, n & u32::MAX));
    let middle = hadd(a_high * b_low, a_low * b_high + ((a_low * b_low) >> 32));
    let unsigned = a.like(a_high * b_high + (middle >> 31));
    if a.ty.scalar == ULong { unsigned } else { unsigned - ((a >> 63) & b) - ((b >> 63) & a) }
}

fn mad_sat(x: Site) -> Expr {
    let (a, b, c, scalar) = (x[0], x[1], x[2], x[0].ty.scalar);
    // x86 cannot clamp vectors of `long`. A `double` is exact until far past the range of an `int`.
    if scalar == Int && a.ty.is_vector() && x.builder.is_x86_without(Feature::Avx512F) {
        let sum = a.convert(Double).mul_add(b.convert(Double), c.convert(Double));
        return sum.at_least(Int.least()).at_most(Int.greatest()).convert(Int);
    }
    if let Some(wide) = scalar.wider() {
        return (a.convert(wide) * b.convert(wide) + c.convert(wide)).saturate(scalar);
    }
    let (high, low) = (mul_hi(x), a * b);
    if scalar == ULong {
        return low.add_sat(c) | high.ne(0).to_mask(scalar);
    }
    let sum = low + c;
    let high = high + (c >> 63) + sum.as_unsigned().lt(c).convert(scalar);
    high.eq(sum >> 63).select(sum, (high >> 63) ^ scalar.greatest())
}
