//! Functions whose results are exact, or rounded once.

use super::pair::Pair;
use crate::builtins::rounding::Rounding;
use crate::device::features::Feature;
use crate::emit::expr::Expr;
use crate::signature::Scalar::{self, Int};

/// Rounds to a whole number, with the sign of a zero.
pub fn whole(x: Expr, rounding: Rounding) -> Expr {
    let rounded = x.round_to_whole(rounding);
    if x.builder.is_x86_without(Feature::Sse41) { rounded.copysign(x) } else { rounded }
}

/// Ties go away from zero. Adding all of a half would carry the number just below it up to 1.
pub fn round(x: Expr) -> Expr {
    let almost_half = x.like(0.5 - 2f64.powi(-x.fraction_bits() - 2));
    whole(x + almost_half.copysign(x), Rounding::TowardZero)
}

/// The fraction, which stays below 1 when it is rounded to `result`, and the floor.
pub fn fract(x: Expr, result: Scalar) -> (Expr, Expr) {
    let floor = whole(x, Rounding::Down);
    let fraction = (x - floor).capped(1.0 - 0.5f64.powi(result.precision() as i32));
    (fraction.unless(x.eq(0) | x.is_infinite(), x.like(0).copysign(x)), floor)
}

pub fn modf(x: Expr) -> (Expr, Expr) {
    let whole = whole(x, Rounding::TowardZero);
    ((x - whole).unless(x.is_infinite(), 0).copysign(x), whole)
}

/// The bits of `x`, scaled up by all those of its fraction if it is subnormal; and whether it is.
pub fn normal_bits(x: Expr) -> (Expr, Expr) {
    let is_subnormal = x.abs().lt(x.ty.scalar.least_normal());
    (x.unless(is_subnormal, x * 2f64.powi(x.fraction_bits())).as_unsigned(), is_subnormal)
}

/// For an ordinary `x`: its mantissa, of a size from 1/2 to 1, and its exponent as an `int`.
pub fn decompose(x: Expr) -> (Expr, Expr) {
    let (shift, (bits, is_subnormal)) = (x.fraction_bits(), normal_bits(x));
    let field = bits & x.bits_of(f64::INFINITY);
    let exponent = (field >> shift).as_signed() - (x.bias() - 1);
    let exponent = exponent - (is_subnormal.to_mask(exponent.ty.scalar) & shift);
    (((bits ^ field) | x.bits_of(0.5)).bitcast(x.ty.scalar), exponent.convert(Int))
}

pub fn frexp(x: Expr) -> (Expr, Expr) {
    let x = x.flushed_as_by_neon();
    let (mantissa, exponent) = decompose(x);
    (x.is_ordinary().select(mantissa, x), x.is_ordinary().select(exponent, 0))
}

pub fn ilogb(x: Expr) -> Expr {
    x.abs().lt(f64::INFINITY).select(decompose(x).1 - 1, i32::MAX).unless(x.eq(0), i32::MIN)
}

pub fn logb(x: Expr) -> Expr {
    let exponent = (decompose(x).1 - 1).convert(x.ty.scalar);
    x.abs().lt(f64::INFINITY).select(exponent, x.abs()).unless(x.eq(0), f64::NEG_INFINITY)
}

/// `2^exponent` in the type of `model`, where that is normal.
pub fn power_of_two<'a>(model: Expr<'a>, exponent: Expr<'a>) -> Expr<'a> {
    model.with_exponent_field((exponent + model.bias()).as_unsigned().convert(model.ty.scalar.unsigned()))
}

/// Three factors span every exponent. The one nearest to 1 comes first, so a product that rounds
/// before the last is on its way to zero anyway.
pub fn ldexp<'a>(x: Expr<'a>, exponent: Expr<'a>) -> Expr<'a> {
    let mut rest = exponent;
    let factors = [(); 3].map(|()| {
        let step = rest.max(1 - x.bias()).min(x.bias());
        rest = rest - step;
        power_of_two(x, step)
    });
    factors.into_iter().rfold(x, |product, factor| product * factor)
}

pub fn nextafter<'a>(x: Expr<'a>, y: Expr<'a>) -> Expr<'a> {
    let (from, to) = (x.promoted(), y.promoted());
    let is_inward = from.lt(to) ^ from.gt(0);
    let stepped = x.as_signed() + (is_inward.to_mask(x.ty.scalar.signed()) | 1);
    let least = (y.as_signed() & x.bits_of(-0.0)) | 1;
    let next = from.eq(0).select(least, stepped).bitcast(x.ty.scalar);
    next.unless(from.eq(to) | to.is_nan(), y).unless(from.is_nan(), x)
}

/// The operand whose size `wins`, or else `tie`.
pub fn by_magnitude<'a>(
    [x, y]: [Expr<'a>; 2],
    wins: fn(Expr<'a>, Expr<'a>) -> Expr<'a>,
    tie: fn(Expr<'a>, Expr<'a>) -> Expr<'a>,
) -> Expr<'a> {
    tie(x, y).unless(wins(x.abs(), y.abs()), x).unless(wins(y.abs(), x.abs()), y)
}

/// `a * b + c` for operands with at most half their type's precision, rounded to odd so that a
/// second rounding to their own precision is right.
pub fn narrow_fma<'a>([a, b, c]: [Expr<'a>; 3]) -> Expr<'a> {
    let Pair { high, low } = Pair::sum(a * b, c);
    let (bits, is_inexact) = (high.as_unsigned(), low.abs().gt(0));
    let is_above = (bits ^ low.as_unsigned()) >> (a.bits() - 1);
    is_inexact.select(((bits - is_above) | 1).bitcast(a.ty.scalar), high)
}
