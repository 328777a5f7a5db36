//! The integer functions, but for those in `common`.

use super::expr::Expr;
use super::overload::{integers, numbers, returns, uniform};
use super::site::Site;
use super::table::Builtin;
use crate::llvm::{Family, Opcode};
use crate::signature::Scalar::*;
use crate::signature::{Signature, SourceType};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("abs", magnitude::<1>, |x| x[0].abs()),
    Builtin::new("abs_diff", magnitude::<2>, |x| x[0].max(x[1]) - x[0].min(x[1])),
    Builtin::new("add_sat", integers::<2>, |x| x[0].add_sat(x[1])),
    Builtin::new("sub_sat", integers::<2>, |x| {
        x[0].intrinsic(
            if x[0].ty.scalar.is_signed_int() { "llvm.ssub.sat" } else { "llvm.usub.sat" },
            &[x[1]],
        )
    }),
    Builtin::new("hadd", integers::<2>, |x| (x[0] & x[1]) + ((x[0] ^ x[1]) >> 1)),
    Builtin::new("rhadd", integers::<2>, |x| (x[0] | x[1]) - ((x[0] ^ x[1]) >> 1)),
    Builtin::new("clz", integers::<1>, |x| x[0].total_intrinsic("llvm.ctlz")),
    Builtin::new("ctz", integers::<1>, |x| x[0].total_intrinsic("llvm.cttz")),
    Builtin::new("popcount", integers::<1>, |x| x[0].intrinsic("llvm.ctpop", &[])),
    Builtin::new("rotate", integers::<2>, |x| x[0].intrinsic("llvm.fshl", &[x[0], x[1]])),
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
}

fn mul_hi(x: Site) -> Expr {
    let (a, b, scalar) = (x[0], x[1], x[0].ty.scalar);
    match scalar.wider() {
        Some(wide) => ((a.convert(wide) * b.convert(wide)) >> a.bits()).convert(scalar),
        None if x.family() != Family::Spir => high_by_i128(a, b),
        None if scalar == Long => high_by_halves(a, b),
        // The optimiser would make an `i128`, which SPIR lacks, of the unsigned long multiplication.
        None => {
            let (a, b) = (a.as_signed(), b.as_signed());
            high_by_halves(a, b) + ((a >> 63) & b) + ((b >> 63) & a)
        }
    }
}

fn high_by_i128<'a>(a: Expr<'a>, b: Expr<'a>) -> Expr<'a> {
    let (builder, narrow) = (a.builder, a.value.ty());
    let wide = narrow.with_element(builder.int_type(128));
    let widen = |factor: Expr<'a>| builder.resize(factor.value, wide, a.ty.scalar.is_signed_int());
    let product = builder.binary(Opcode::LLVMMul, widen(a), widen(b));
    a.with(builder.resize(builder.binary(Opcode::LLVMLShr, product, wide.const_int(64)), narrow, false))
}

/// Long multiplication in digits of 32 bits, of which the upper ones carry any sign.
fn high_by_halves<'a>(a: Expr<'a>, b: Expr<'a>) -> Expr<'a> {
    let (a_low, b_low, a_high, b_high) = (a & u32::MAX, b & u32::MAX, a >> 32, b >> 32);
    let first = a_high * b_low + ((a_low * b_low).as_unsigned() >> 32);
    let second = a_low * b_high + (first & u32::MAX);
    a_high * b_high + (first >> 32) + (second >> 32)
}

fn mad_sat(x: Site) -> Expr {
    let (a, b, c, scalar) = (x[0], x[1], x[2], x[0].ty.scalar);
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
