//! Functions whose results are exact, or rounded once. Each takes any operand unless it says otherwise.

use super::pair::Pair;
use crate::builtins::rounding::Rounding;
use crate::device::features::Feature;
use crate::emit::expr::Expr;
use crate::signature::Scalar::{self, Int};

/// `ceil`, `floor`, `rint` and `trunc`. A result of zero has the sign of `x`.
pub fn round_to_integral(x: Expr, rounding: Rounding) -> Expr {
    let rounded = x.round_to_whole(rounding);
    let may_lose_sign = x.builder.is_x86_without(Feature::Sse41);
    if may_lose_sign { rounded.copysign(x) } else { rounded }
}

/// Rounds ties away from zero: adds the float just below 1/2 to the magnitude, and truncates.
///
/// For a tie, the sum still rounds up to the next integer. Adding 1/2 itself would be wrong for the float
/// just below 1/2, whose sum would round up to 1.
pub fn round(x: Expr) -> Expr {
    let just_below_half = x.like(0.5 - 2f64.powi(-x.fraction_bits() - 2));
    round_to_integral(x + just_below_half.copysign(x), Rounding::TowardZero)
}

/// `x - floor(x)`, and the floor.
///
/// For a small negative `x` the difference rounds to 1. The specification forbids that, so it is clamped to
/// the greatest number below 1 of the call's own type, `result`.
pub fn fract(x: Expr, result: Scalar) -> (Expr, Expr) {
    let floor = round_to_integral(x, Rounding::Down);
    let just_below_one = 1.0 - 0.5f64.powi(result.precision() as i32);
    let fraction = (x - floor).clamp_above(just_below_one);
    let gives_signed_zero = x.eq(0) | x.is_infinite();
    (fraction.replace_if(gives_signed_zero, x.like(0).copysign(x)), floor)
}

/// `x - trunc(x)`, and the truncation. The difference is the low bits of `x`, so it is exact.
pub fn modf(x: Expr) -> (Expr, Expr) {
    let integral = round_to_integral(x, Rounding::TowardZero);
    let fraction = (x - integral).replace_if(x.is_infinite(), 0);
    (fraction.copysign(x), integral)
}

/// The bits of `x`, and whether it is subnormal. If so, it is first made normal by a factor of
/// `2^fraction_bits`.
pub fn normalized_bits(x: Expr) -> (Expr, Expr) {
    let is_subnormal = x.abs().lt(x.ty.scalar.least_normal());
    let normal = x.replace_if(is_subnormal, x * 2f64.powi(x.fraction_bits()));
    (normal.as_unsigned(), is_subnormal)
}

/// `frexp` of a finite `x` that is not zero: a mantissa of magnitude in [1/2, 1), and an `int` exponent. It
/// reads the exponent field, and replaces it with that of 1/2.
pub fn decompose(x: Expr) -> (Expr, Expr) {
    let (bits, is_subnormal) = normalized_bits(x);
    let exponent_field = bits & x.exponent_mask();
    let normalized_exponent = (exponent_field >> x.fraction_bits()).as_signed() - (x.bias() - 1);
    let added_by_normalizing = is_subnormal.to_mask(normalized_exponent.ty.scalar) & x.fraction_bits();
    let exponent = normalized_exponent - added_by_normalizing;
    let mantissa = ((bits ^ exponent_field) | x.bits_of(0.5)).bitcast(x.ty.scalar);
    (mantissa, exponent.convert(Int))
}

/// Zero, infinity and NaN stay as they are, with an exponent of 0.
pub fn frexp(x: Expr) -> (Expr, Expr) {
    let x = x.flush_subnormals_on_neon();
    let (mantissa, exponent) = decompose(x);
    (x.is_finite_non_zero().select(mantissa, x), x.is_finite_non_zero().select(exponent, 0))
}

/// `floor(log2 |x|)` as an `int`, for a finite `x` that is not zero.
fn unbiased_exponent(x: Expr) -> Expr {
    let (_, exponent) = decompose(x);
    exponent - 1
}

/// The exponent as an `int`. Zero gives `INT_MIN`, and infinity and NaN give `INT_MAX`.
pub fn ilogb(x: Expr) -> Expr {
    let is_finite = x.abs().lt(f64::INFINITY);
    is_finite.select(unbiased_exponent(x), i32::MAX).replace_if(x.eq(0), i32::MIN)
}

/// The exponent as a float. Zero gives -∞, and infinity and NaN give their magnitude.
pub fn logb(x: Expr) -> Expr {
    let exponent = unbiased_exponent(x).convert(x.ty.scalar);
    let is_finite = x.abs().lt(f64::INFINITY);
    is_finite.select(exponent, x.abs()).replace_if(x.eq(0), f64::NEG_INFINITY)
}

/// `2^exponent` in the type of `model`. The result must be normal.
pub fn power_of_two<'a>(model: Expr<'a>, exponent: Expr<'a>) -> Expr<'a> {
    let field = (exponent + model.bias()).as_unsigned();
    model.with_exponent_field(field.convert(model.ty.scalar.unsigned()))
}

/// Multiplies by three normal powers of two, which together reach from the least subnormal to beyond
/// overflow.
///
/// A product rounds only if it is subnormal, and rounding twice could be wrong. So the factor nearest to 1 is
/// applied first. If a product then rounds before the last, the next factor is the least normal number, and
/// the result is zero in any case.
pub fn ldexp<'a>(x: Expr<'a>, exponent: Expr<'a>) -> Expr<'a> {
    let mut factors = Vec::new();
    let mut remaining = exponent;
    for _ in 0..3 {
        let step = remaining.max(1 - x.bias()).min(x.bias());
        remaining = remaining - step;
        factors.push(power_of_two(x, step));
    }
    let mut product = x;
    for factor in factors.into_iter().rev() {
        product = product * factor;
    }
    product
}

/// Floats of one sign are ordered as their bits are, so a neighbour is one more or less as an integer.
pub fn nextafter<'a>(x: Expr<'a>, y: Expr<'a>) -> Expr<'a> {
    let (from, to) = (x.promoted(), y.promoted());
    let moves_toward_zero = from.lt(to) ^ from.gt(0);
    let neighbour = x.as_signed() + (moves_toward_zero.to_mask(x.ty.scalar.signed()) | 1);
    let least_subnormal_toward_y = (y.as_signed() & x.sign_mask()) | 1;
    let next = from.eq(0).select(least_subnormal_toward_y, neighbour).bitcast(x.ty.scalar);
    next.replace_if(from.eq(to) | to.is_nan(), y).replace_if(from.is_nan(), x)
}

/// The operand of the greater magnitude, or `fmax` if there is none.
pub fn maxmag<'a>(x: Expr<'a>, y: Expr<'a>) -> Expr<'a> {
    x.max(y).replace_if(x.abs().gt(y.abs()), x).replace_if(y.abs().gt(x.abs()), y)
}

/// The operand of the smaller magnitude, or `fmin` if there is none.
pub fn minmag<'a>(x: Expr<'a>, y: Expr<'a>) -> Expr<'a> {
    x.min(y).replace_if(x.abs().lt(y.abs()), x).replace_if(y.abs().lt(x.abs()), y)
}

/// `a * b + c`, rounded to odd, for operands that were extended from a type of at most half the precision.
///
/// The product is exact, and 2Sum gives the sum with its error. An inexact sum is truncated and gets its last
/// bit set. That bit keeps it off every tie of the narrow type, so the caller's rounding to that type gives
/// what one rounding of the exact value would (Boldo and Melquiond).
pub fn fma_rounded_to_odd<'a>(a: Expr<'a>, b: Expr<'a>, c: Expr<'a>) -> Expr<'a> {
    let Pair { high: sum, low: error } = Pair::two_sum(a * b, c);
    let bits = sum.as_unsigned();
    // The error of an infinite sum is NaN, which this takes for exact.
    let is_inexact = error.abs().gt(0);
    // 1 if the signs differ, which means that the sum was rounded away from zero.
    let overshoot = (bits ^ error.as_unsigned()) >> (a.bits() - 1);
    let odd = (bits - overshoot) | 1;
    is_inexact.select(odd.bitcast(a.ty.scalar), sum)
}
