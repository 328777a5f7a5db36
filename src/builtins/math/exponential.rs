//! Exponentials and hyperbolic functions.
//!
//! All reduce their operand in the same way: `base^x = 2^n base^r`, where `n` is the integer nearest to
//! `x log2(base)` and `r = x - n log_base(2)`. Then `base^r` is between √½ and √2, and a polynomial gives it.

use std::f64::consts::{LN_2, LOG2_10, LOG2_E};

use super::coefficients::{self, EXP, EXP2, EXP10, EXPM1};
use super::constants::{Polynomial, SplitConstant, even_and_odd};
use super::mode::{Accuracy, Mode};
use super::nearest_int::NearestInt;
use super::pair::Pair;
use crate::emit::expr::Expr;

struct Base {
    /// `log2(base)`.
    log2: f64,
    /// `log_base(2)`, unless that is exact as one float.
    log_of_two: Option<&'static SplitConstant>,
    /// `base^r = 1 + r P(r)`.
    polynomial: &'static Polynomial,
}

pub fn exp(x: Expr, mode: Mode) -> Expr {
    exponential(x, Base { log2: LOG2_E, log_of_two: Some(&coefficients::LN_2), polynomial: &EXP }, mode)
}

pub fn exp2(x: Expr, mode: Mode) -> Expr {
    exponential(x, Base { log2: 1.0, log_of_two: None, polynomial: &EXP2 }, mode)
}

pub fn exp10(x: Expr, mode: Mode) -> Expr {
    exponential(x, Base { log2: LOG2_10, log_of_two: Some(&coefficients::LOG10_2), polynomial: &EXP10 }, mode)
}

/// The bound on `|n|`. There `2^n` is zero or infinite with room to spare, even after a factor that a caller
/// applies, so an operand can be clamped to it.
fn max_binary_exponent(x: Expr) -> f64 {
    1.5 * f64::from(x.bias())
}

/// `base^x` for any `x`, by Cody-Waite reduction and a minimax polynomial.
///
/// After clamping, `n` has at most 8 bits (11 for `double`) and the first part of `log_base(2)` has 15 (41).
/// So their product is exact, and `r` is rounded only at its own scale. The fit is within 1/16 ULP, and its
/// exact leading 1 is added last. Measured: 1.36 ULP at worst, of a limit of 3.
///
/// Below full accuracy `log_base(2)` is one float. The error of `r` then grows with `|x|`, as the limits for
/// relaxed math allow.
fn exponential(x: Expr, base: Base, mode: Mode) -> Expr {
    let limit = max_binary_exponent(x) / base.log2;
    // This stays even with finite math, where formulas such as `1 / (1 + exp(x))` count on a plain overflow.
    let x = x.clamp_between(-limit, limit);
    let n = NearestInt::of_product(x, base.log2);
    let r = match base.log_of_two {
        Some(log_of_two) if mode.accuracy == Accuracy::Full => log_of_two.subtract_multiple(x, n.value),
        _ => n.value.mul_add(-1.0 / base.log2, x),
    };
    n.scale(base.polynomial.at(r, mode).mul_add(r, 1))
}

/// `n` and `e^r`, where `e^x = 2^n e^r`. The caller can apply a further factor before it scales by `2^n`.
///
/// The method is that of [`exponential`]. An absolute error in `x` is a relative one in the result, so a
/// large `x` that was itself computed needs the extra bits of a pair. They are added once the leading bits
/// have cancelled.
pub fn unscaled_exp(x: Pair, mode: Mode) -> (NearestInt, Expr) {
    let limit = max_binary_exponent(x.high) * LN_2;
    let high = x.high.clamp_between(-limit, limit);
    // Beyond the limit, the low part may be large or NaN.
    let low = x.high.abs().lt(limit).select(x.low, 0);
    let n = NearestInt::of_product(high, LOG2_E);
    let r = coefficients::LN_2.subtract_multiple(high, n.value) + low;
    (n, EXP.at(r, mode).mul_add(r, 1))
}

/// `n` and `r`, where `x = n ln 2 + r`. First `x` is clamped to where `e^x` is `2^margin` times too large for
/// its type. It is not clamped from below.
fn reduce(x: Expr, margin: f64) -> (NearestInt, Expr) {
    let x = x.clamp_above((f64::from(x.bias() + 1) + margin) * LN_2);
    let n = NearestInt::of_product(x, LOG2_E);
    (n, coefficients::LN_2.subtract_multiple(x, n.value))
}

/// `e^x - 1` for any `x`. See [`expm1_in_range`]. Measured: 1.73 ULP, of a limit of 3.
pub fn expm1(x: Expr, mode: Mode) -> Expr {
    // From here down, the result rounds to -1.
    let least = -f64::from(x.fraction_bits() + 4) * LN_2;
    let result = expm1_in_range(x.replace_if(x.lt(least), least), mode);
    // The formula would lose the sign of a zero, and the last bit of a subnormal number.
    result.replace_if(x.is_tiny(), x)
}

/// `e^x - 1 = 2^n (e^r - 1) + (2^n - 1)`, for `x` neither tiny nor so far below zero that `2^n` is subnormal.
///
/// The polynomial gives `e^r - 1` itself, so for `n = 0` nothing is subtracted. For other `n` the second term
/// is exact or has just one rounding, and the sum keeps at least 0.4 of it, so at most about one bit cancels.
fn expm1_in_range(x: Expr, mode: Mode) -> Expr {
    let (n, r) = reduce(x, 0.25);
    let expm1_r = (r * r).mul_add(EXPM1.at(r, mode), r);
    // Everything is halved until the end, because 2^n may overflow where the result does not.
    let half_power = n.power_of_two(-1);
    half_power.mul_add(expm1_r, half_power - 0.5) * 2
}

/// For any `x`. See [`hyperbolic`]. Measured: 2.04 ULP, of a limit of 4.
pub fn sinh(x: Expr, _: Mode) -> Expr {
    // The formula would lose the last bits of a subnormal number.
    hyperbolic(x, -1.0).xor_sign(x).replace_if(x.is_tiny(), x)
}

/// For any `x`. See [`hyperbolic`]. Measured: 2.09 ULP, of a limit of 4.
pub fn cosh(x: Expr, _: Mode) -> Expr {
    hyperbolic(x, 1.0)
}

/// `(e^|x| + sign e^-|x|) / 2` by the addition theorem, which needs no division.
///
/// With `|x| = n ln 2 + r`, `up = 2^n / 2` and `down = sign 2^-n / 2`, that is
/// `(up + down) cosh r + (up - down) sinh r`. The even and odd terms of the polynomial for `e^r - 1` are
/// `cosh r - 1` and `sinh r`. For `sinh` near zero, `up + down` is exactly 0, so the two exponentials never
/// cancel after they have been rounded.
fn hyperbolic(x: Expr, sign: f64) -> Expr {
    // The result is half of e^|x|, so it overflows one power of two later.
    let (n, r) = reduce(x.abs(), 1.25);
    let square = r * r;
    let (even, odd) = even_and_odd(square, EXPM1.coefficients_for(x));
    let cosh_r_minus_one = square * even;
    let sinh_r = (r * square).mul_add(odd, r);

    // Both are a quarter of their true value until the end, so that `up` does not overflow.
    let up = n.power_of_two(-3);
    // Long before this bound `down` is negligible. The bound keeps it normal.
    let bounded_up = up.at_most(2f64.powi(60));
    let down = bounded_up.inverse_power_of_two() * (sign / 64.0);
    let (cosh_weight, sinh_weight) = (up + down, up - down);
    let small_terms = sinh_weight.mul_add(sinh_r, cosh_weight * cosh_r_minus_one);
    (small_terms + cosh_weight) * 4
}

/// `tanh |x| = t / (t + 2)` with `t = e^(2|x|) - 1`, for any `x`. Nothing is subtracted, so the error is at
/// most that of `t` and of two roundings. Measured: 2.61 ULP, of a limit of 5.
pub fn tanh(x: Expr, mode: Mode) -> Expr {
    /// From here on even a `double` result rounds to 1.
    const SATURATION: f64 = 20.0;
    let t = expm1_in_range(x.abs().clamp_above(SATURATION) * 2, mode);
    (t / (t + 2)).xor_sign(x).replace_if(x.is_tiny(), x)
}
