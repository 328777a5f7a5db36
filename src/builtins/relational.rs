//! The relational functions.

use inkwell::FloatPredicate::{self, *};

use super::overload::{numbers, returns, uniform};
use super::site::Site;
use super::spir;
use super::table::Builtin;
use crate::emit::expr::Expr;
use crate::llvm::Family;
use crate::signature::Scalar::*;
use crate::signature::{Signature, SourceType};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("isequal isnotequal isgreater isgreaterequal isless islessequal", test::<2>, compare)
        .unless(spir::may_classify),
    Builtin::new("islessgreater isordered isunordered", test::<2>, compare).unless(spir::may_classify),
    Builtin::new("isfinite", test::<1>, |x| classify(x, |magnitude, infinity| magnitude.lt(infinity))),
    Builtin::new("isinf", test::<1>, |x| classify(x, |magnitude, infinity| magnitude.eq(infinity))),
    Builtin::new("isnan", test::<1>, |x| classify(x, |magnitude, infinity| magnitude.gt(infinity))),
    Builtin::new("isnormal", test::<1>, |x| {
        let least = x[0].like(x[0].ty.scalar.least_normal()).as_signed();
        classify(x, |magnitude, infinity| magnitude.ge(least) & magnitude.lt(infinity))
    }),
    Builtin::new("signbit", test::<1>, |x| truth(x, x[0].sign_bit())),
    Builtin::new("any", signs, |x| truth(x, sign_bits(x, |a, b| a | b).0.ne(0)))
        .unless(spir::tests_two_lanes),
    Builtin::new("all", signs, |x| {
        let (bits, all) = sign_bits(x, |a, b| a & b);
        truth(x, bits.eq(all))
    })
    .unless(spir::tests_two_lanes),
    Builtin::new(
        "bitselect",
        |signature| uniform::<3>(signature).map(SourceType::Numeric),
        |x| {
            let [a, b, mask] =
                [x[0], x[1], x[2]].map(|operand| packed(x, operand).unwrap_or_else(|| operand.as_unsigned()));
            (a ^ ((a ^ b) & mask)).reinterpret(x[0].ty)
        },
    ),
    Builtin::new("select", selection, |x| {
        if x[2].ty.is_vector() { x[2].sign_bit() } else { x[2].ne(0) }.select(x[1], x[0])
    }),
];

/// Floats give an `int`, or a vector of integers as wide as their lanes.
pub fn test<const COUNT: usize>(signature: &Signature) -> Option<SourceType> {
    let ty = uniform::<COUNT>(signature)?;
    returns(if ty.is_vector() { ty.scalar.signed() } else { Int }.with_lanes(ty.lanes), ty.scalar.is_float())
}

pub fn signs(signature: &Signature) -> Option<SourceType> {
    returns(Int.with_lanes(1), uniform::<1>(signature)?.scalar.is_signed_int())
}

fn selection(signature: &Signature) -> Option<SourceType> {
    let [a, b, mask] = numbers(signature)?;
    let fits = mask.scalar.is_integer() && mask.lanes == a.lanes && mask.scalar.bits() == a.scalar.bits();
    returns(a, a == b && fits)
}

/// True is 1 in a scalar, and -1 in a vector.
fn truth<'a>(x: Site<'a>, holds: Expr<'a>) -> Expr<'a> {
    if holds.ty.is_vector() { holds.to_mask(x.result_type().scalar) } else { holds.convert(Int) }
}

pub fn predicate(comparison: &str) -> FloatPredicate {
    match comparison {
        "isequal" => OEQ,
        "isnotequal" => UNE,
        "isgreater" => OGT,
        "isgreaterequal" => OGE,
        "isless" => OLT,
        "islessequal" => OLE,
        "islessgreater" => ONE,
        "isordered" => ORD,
        "isunordered" => UNO,
        _ => unreachable!("{comparison} is no comparison"),
    }
}

fn compare(x: Site) -> Expr {
    truth(x, x[0].promoted().compare_floats(predicate(x.name()), x[1].promoted()))
}

/// Tests the bits, which works for `half` everywhere, and whatever a device does with denormals.
fn classify<'a>(x: Site<'a>, test: impl FnOnce(Expr<'a>, Expr<'a>) -> Expr<'a>) -> Expr<'a> {
    let bits = x[0].as_signed();
    truth(x, test(bits & bits.ty.scalar.greatest(), x[0].like(f64::INFINITY).as_signed()))
}

/// On a CPU, a small vector as one integer, with which a loop can be vectorised.
fn packed<'a>(x: Site<'a>, vector: Expr<'a>) -> Option<Expr<'a>> {
    let size = vector.bits() * vector.ty.lanes;
    let integer = [UChar, UShort, UInt, ULong].into_iter().find(|integer| integer.bits() == size)?;
    (x.family() == Family::Cpu).then(|| vector.reinterpret(integer.with_lanes(1)))
}

/// An integer that holds the argument's sign bits, or what `combine` makes of them, and the mask of
/// those bits.
fn sign_bits<'a>(x: Site<'a>, combine: fn(Expr<'a>, Expr<'a>) -> Expr<'a>) -> (Expr<'a>, Expr<'a>) {
    // A loop that combines two wide lanes is vectorised better than one that tests them together.
    let by_lane = x.family() != Family::Cpu || x[0].ty.lanes == 2 && x[0].bits() >= 32;
    let mut vector = if by_lane { x[0].reduce(combine) } else { x[0].padded() };
    // Registers are quicker to combine than to pack.
    while vector.ty.size() > 32 {
        vector = vector.fold(combine);
    }
    let tops = vector.like(vector.ty.scalar.least());
    match packed(x, vector).zip(packed(x, tops)) {
        Some((bits, tops)) => (bits & tops, tops),
        None if !vector.ty.is_vector() => (vector & tops, tops),
        // One instruction collects them.
        None => {
            let bits = x.builder.bitcast(vector.sign_bit().value, x.builder.int_type(vector.ty.lanes));
            let all = x.constant(Int.with_lanes(1), (1 << vector.ty.lanes) - 1);
            (all.with(x.builder.resize(bits, all.value.ty(), false)), all)
        }
    }
}
