//! Powers and roots.

use super::exponential::{exp2, unscaled_exp};
use super::logarithm::{extended_log, log2};
use super::mode::{Accuracy, Mode};
use super::pair::{Pair, residual};
use crate::emit::expr::Expr;
use crate::signature::Scalar::{Float, Int};

/// `e^(y ln x)`, with the edge cases that follow from that formula. `y_low` is the low part of an exponent
/// that is a pair.
///
/// An absolute error in `y ln x` is a relative one in the result. So at full accuracy the logarithm and the
/// product are pairs; [`extended_log`] says how many bits that needs to meet the limit of 16 ULP. Below full
/// accuracy the limit is 8,192 ULP, which plain floats meet because `|y log2 x|` is below 2^8.
fn exp_of_log<'a>(x: Expr<'a>, y: Expr<'a>, y_low: Option<Expr<'a>>, mode: Mode) -> Expr<'a> {
    if mode.accuracy != Accuracy::Full {
        return exp2(y * log2(x, mode.for_inner_step()), mode);
    }
    let log = extended_log(x, mode.for_inner_step());
    let product = match y_low {
        Some(low) => log.times(Pair { high: y, low }, mode),
        None => log.times_float(y, mode),
    };
    let (n, mantissa) = unscaled_exp(product, mode);
    n.scale(mantissa)
}

/// The value of `y`, if it is a constant small enough for [`repeated_product`].
pub fn small_constant_exponent(y: Expr) -> Option<u32> {
    const MAX_EXPONENT: u32 = 8;
    (1..=MAX_EXPONENT).find(|&exponent| y.value == y.like(exponent).value)
}

/// `x^exponent` by repeated squaring. The result carries `exponent - 1` relative errors of one rounding each,
/// so it is within 7 ULP for an exponent of 8. The limit is 16.
pub fn repeated_product(x: Expr, exponent: u32) -> Expr {
    if exponent == 1 {
        return x;
    }
    let root = repeated_product(x, exponent / 2);
    let square = root * root;
    if exponent.is_multiple_of(2) { square } else { square * x }
}

/// The specification defines `powr`, edge cases included, as `e^(y ln x)`.
pub fn powr<'a>(x: Expr<'a>, y: Expr<'a>, mode: Mode) -> Expr<'a> {
    exp_of_log(x, y, None, mode)
}

/// `|x|^y` by [`exp_of_log`], for any operands. Selects then add the sign and C's edge cases.
pub fn pow<'a>(x: Expr<'a>, y: Expr<'a>, mode: Mode) -> Expr<'a> {
    // Even for the neighbours of 1, an exponent this large gives zero or infinity. Unlike an infinite one, it
    // gives no NaN with the logarithm of |x| = 1.
    let huge = 2f64.powi(x.fraction_bits() + 14);
    let base = x.abs();
    let exponent = if mode.assumes_finite { y } else { y.clamp_between(-huge, huge) };
    let magnitude = exp_of_log(base, exponent, None, mode);

    let y_is_integral = y.is_integral();
    let y_is_odd = y_is_integral & !(y * 0.5).is_integral();
    let signed = magnitude.replace_if(y_is_odd, magnitude.copysign(x));
    if mode.assumes_finite {
        return signed.replace_if(y.eq(0), 1);
    }
    let is_not_real = x.lt(0) & x.gt(f64::NEG_INFINITY) & !y_is_integral;
    signed.replace_if(is_not_real, f64::NAN).replace_if(y.eq(0) | x.eq(1), 1)
}

fn is_odd(integer: Expr) -> Expr {
    (integer & 1).ne(0)
}

/// `|x|^n` by [`exp_of_log`], for any operands. An `int` is exact as a `double`. As a `float` it is a pair,
/// made from its top 24 bits and its low 8.
pub fn pown<'a>(x: Expr<'a>, n: Expr<'a>, mode: Mode) -> Expr<'a> {
    const LOW_BITS: i32 = 0xff;
    let magnitude = if x.is_double() {
        exp_of_log(x.abs(), n.convert(x.ty.scalar), None, mode)
    } else {
        let exponent = Pair::fast_two_sum((n & !LOW_BITS).convert(Float), (n & LOW_BITS).convert(Float));
        exp_of_log(x.abs(), exponent.high, Some(exponent.low), mode)
    };
    magnitude.replace_if(is_odd(n), magnitude.copysign(x)).replace_if(n.eq(0), 1)
}

/// `|x|^(1/n)` by [`exp_of_log`], for any operands. `1/n` is a pair: the rounded quotient, and its remainder
/// divided by `n`. An `n` that is too long for a `float` makes `ln |x| / n` so small that rounding it is
/// harmless.
pub fn rootn<'a>(x: Expr<'a>, n: Expr<'a>, mode: Mode) -> Expr<'a> {
    // The specification has no relaxed limit for this function.
    let mode = Mode { accuracy: Accuracy::Full, ..mode };
    let degree = n.convert(x.ty.scalar);
    let reciprocal = 1 / degree;
    let base = x.abs();
    let reciprocal_low = residual(-reciprocal, degree, x.like(1), mode) * reciprocal;
    let magnitude = exp_of_log(base, reciprocal, Some(reciprocal_low), mode);

    let n_is_odd = is_odd(n);
    let odd_root = magnitude.copysign(x);
    let even_root = magnitude.replace_if(x.lt(0) | n.eq(0), f64::NAN);
    n_is_odd.select(odd_root, even_root)
}

/// The cube root of any `x`: an estimate from the bits, then Halley's iteration, then one step of Newton's.
///
/// The estimate has 5 good bits. Each of Halley's steps triples them, to 15 for `float` and 46 for `double`,
/// and Newton's doubles them again. So only the rounding errors of that last step remain. It adds a small
/// correction to the root, in which the errors of the square and the quotient count a third each. Measured:
/// 0.73 ULP, of a limit of 2.
pub fn cbrt(x: Expr, _: Mode) -> Expr {
    /// The operand is moved toward 1 by this power of two, so that no step overflows or is subnormal.
    const SCALE_EXPONENT: i32 = 60;
    let x = x.flush_subnormals_on_neon();
    let is_small = x.abs().lt(1);
    let toward_one = |exponent: i32| x.like(2f64.powi(-exponent)).replace_if(is_small, 2f64.powi(exponent));
    // Only zero and NaN are raised to this bound. Zero would lead to subnormal numbers, which are slow.
    let least = x.ty.scalar.least_normal() * 256.0;
    let scaled = (x.abs() * toward_one(SCALE_EXPONENT)).at_least(least);

    let mut root = estimate_cbrt(scaled);
    let halley_steps = if x.is_double() { 2 } else { 1 };
    for _ in 0..halley_steps {
        let cube = root * root * root;
        root = root * (scaled.mul_add(2, cube) / cube.mul_add(2, scaled));
    }
    root = (scaled / (root * root) - root).mul_add(1.0 / 3.0, root);

    let is_finite_non_zero = x.is_finite_non_zero();
    let unscaled_root = root * toward_one(-SCALE_EXPONENT / 3);
    is_finite_non_zero.select(unscaled_root.copysign(x), x)
}

/// The cube root of a positive, normal `x`, within 3.3%.
///
/// The bits of a float are roughly its logarithm plus a bias, so a third of them, with the bias restored, is
/// roughly the root. Only the top 32 bits are divided, and as a `float`, which every vector unit can do.
fn estimate_cbrt(x: Expr) -> Expr {
    /// The estimate for 1. It is a little low, to balance the errors above and below the true root.
    const ROOT_OF_ONE: f64 = 0.983;
    let ignored_bits = x.bits() - 32;
    let top_word = (x.as_unsigned() >> ignored_bits).convert(Int);
    let third = (top_word.convert(Float) * (1.0 / 3.0)).convert(Int);
    let restored_bias = x.bits_of(ROOT_OF_ONE) - x.bits_of(1.0) / 3;
    let third_of_bits = third.as_unsigned().convert(restored_bias.ty.scalar) << ignored_bits;
    (third_of_bits + restored_bias).bitcast(x.ty.scalar)
}

/// `√(x² + y²)` for any operands, with both scaled by the power of two that brings the larger near 1.
///
/// Then no square overflows, and one that underflows is negligible. The sum is off by at most two roundings,
/// the root halves that and adds its own, and so the result is within about 2 ULP. The limit is 4.
pub fn hypot<'a>(x: Expr<'a>, y: Expr<'a>, mode: Mode) -> Expr<'a> {
    let larger = x.abs().at_least(y.abs());
    // Both the scale and its inverse must be normal.
    let bounded = larger.at_least(x.ty.scalar.least_normal()).at_most(2f64.powi(x.bias() - 1));
    let scale = (bounded.as_unsigned() & x.exponent_mask()).bitcast(x.ty.scalar);
    let a = x * scale.inverse_power_of_two();
    let b = y * scale.inverse_power_of_two();
    let length = a.mul_add(a, b * b).sqrt() * scale;
    if mode.assumes_finite {
        return length;
    }
    // An infinite operand wins even over NaN.
    length.replace_if(x.is_infinite() | y.is_infinite(), f64::INFINITY)
}
