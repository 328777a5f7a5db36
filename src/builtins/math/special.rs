//! The error and gamma functions.

use std::f64::consts::{PI, TAU};

use super::coefficients::{ERF, ERFC, STIRLING};
use super::exponential::{exp, unscaled_exp};
use super::logarithm::{extended_log, log};
use super::mode::{Accuracy, Mode};
use super::pair::Pair;
use super::trigonometry::sinpi;
use crate::builtins::rounding::Rounding;
use crate::emit::expr::Expr;
use crate::signature::Scalar::{Double, Int};

/// `e^(x²) erfc x`, for `x` from 0 to 28.
///
/// It falls like `1 / x`. Times `x + 3` it stays between 0.6 and 3, and one polynomial in
/// `(x - 3) / (x + 3)`, which maps the domain into [-1, 1], fits it to within about half an ULP.
fn scaled_erfc(x: Expr, mode: Mode) -> Expr {
    let reciprocal = 1 / (x + 3);
    ERFC.at((x - 3) * reciprocal, mode) * reciprocal
}

/// For any `x`: an odd polynomial below 1, and `1 - erfc |x|` from there on.
///
/// There `erfc` is below 0.16, so its errors shrink in the difference. That includes the rounding of `x²`,
/// which the exponential magnifies by `x²`, because `x² erfc x` is below 0.16 too. Measured: 2.54 ULP, of a
/// limit of 16.
pub fn erf(x: Expr, mode: Mode) -> Expr {
    /// From here on even a `double` result rounds to 1.
    const SATURATION: f64 = 6.0;
    let magnitude = x.abs().clamp_above(SATURATION);
    let square = magnitude * magnitude;
    let from_erfc = exp(-square, mode).mul_add(-scaled_erfc(magnitude, mode), 1);
    let is_below_one = magnitude.lt(1);
    let from_polynomial = magnitude * ERF.at(square, mode);
    is_below_one.select(from_polynomial, from_erfc).copysign(x)
}

/// `erfc |x| = e^(-x²) scaled_erfc |x|`, and `erfc -|x| = 2 - erfc |x|`, for any `x`.
///
/// The square is a pair, because the exponential would magnify its rounding error by `x²`. The power of two
/// is applied last, so a subnormal result is rounded once. Measured: 7.09 ULP, of a limit of 16.
pub fn erfc(x: Expr, mode: Mode) -> Expr {
    /// From here on even a `double` result is zero.
    const UNDERFLOW: f64 = 28.0;
    let magnitude = x.abs().clamp_above(UNDERFLOW);
    let minus_square = Pair::two_product(magnitude, -magnitude, mode);
    let (n, mantissa) = unscaled_exp(minus_square, mode);
    let of_magnitude = n.scale(mantissa * scaled_erfc(magnitude, mode));
    of_magnitude.replace_if(x.lt(0), 2 - of_magnitude).replace_if(x.is_tiny(), 1)
}

/// The factor that leads from `Γ(a + 3)`, which Stirling's series gives, to `Γ(x)`, where `a = |x|`.
///
/// ```text
/// x > 0:  Γ(x) = Γ(a + 3) * factor    factor = 1 / (a (a + 1) (a + 2))        by the recurrence
/// x < 0:  Γ(x) = factor / Γ(a + 3)    factor = π (a + 1) (a + 2) / sin πx     by the reflection formula
/// ```
fn gamma_factor<'a>(x: Expr<'a>, a: Expr<'a>, mode: Mode) -> Expr<'a> {
    let rising_product = (a + 1) * (a + 2);
    let is_negative = x.lt(0);
    let denominator = is_negative.select(sinpi(x, mode), a * rising_product);
    let numerator = is_negative.select(rising_product * PI, 1);
    numerator / denominator
}

/// The small terms of Stirling's series: `ln Γ(t) - (t - 1/2) ln t + t`, for `t >= 3`. It takes `1 / t`.
fn stirling_tail(reciprocal: Expr, mode: Mode) -> Expr {
    let ln_sqrt_two_pi = TAU.ln() / 2.0;
    STIRLING.at(reciprocal * reciprocal, mode).mul_add(reciprocal, ln_sqrt_two_pi)
}

/// The mode for the logarithm of a number that is known to be normal.
fn for_normal_operand(mode: Mode) -> Mode {
    Mode { accuracy: Accuracy::Full, keeps_subnormals: false, assumes_finite: true, ..mode }
}

/// `Γ(x)` for any `x`: Stirling's series for `ln Γ(t)` at `t = |x| + 3`, an exponential, and
/// [`gamma_factor`].
///
/// As in a power, an absolute error in the logarithm is a relative one in the result, so `t` and the large
/// terms are pairs. The factor has only products, and a sine whose reduction is exact, so it stays accurate
/// next to the poles. Measured: 6.95 ULP, of a limit of 16.
pub fn tgamma(x: Expr, mode: Mode) -> Expr {
    /// From here on even a `double` result is infinite or zero.
    const OUT_OF_RANGE: f64 = 200.0;
    let magnitude = x.abs().clamp_above(OUT_OF_RANGE);
    let t = Pair::two_sum(magnitude, x.like(3));
    let log_t = extended_log(t.high, for_normal_operand(mode));
    let reciprocal = 1 / t.high;

    // (t - 1/2) ln t - t
    let product = log_t.times_float(t.high - 0.5, mode);
    let large_terms = Pair::two_sum(product.high, -t.high);
    // The derivative of ln Γ, about ln t - 1 / 2t, carries the low part of `t` into the result.
    let derivative = reciprocal.mul_add(-0.5, log_t.high);
    let low_terms = t.low.mul_add(derivative, product.low + large_terms.low);
    let log_gamma = Pair::two_sum(large_terms.high, stirling_tail(reciprocal, mode)).add_to_low(low_terms);

    // A negative `x` divides by Γ(t).
    let exponent = Pair { high: log_gamma.high.xor_sign(x), low: log_gamma.low.xor_sign(x) };
    let (n, mantissa) = unscaled_exp(exponent, mode);
    let result = n.scale(mantissa * gamma_factor(x, magnitude, mode));
    let result = result.replace_if(x.is_tiny(), 1 / x);
    let is_negative_pole = x.lt(0) & x.is_integral();
    result.replace_if(is_negative_pole, f64::NAN)
}

/// `ln |Γ(x)|` for any `float`: Stirling's series at `t = |x| + 3`, and the logarithm of [`gamma_factor`].
///
/// The two cancel near the function's zeros, so they are computed in `double`, which has 29 bits to spare.
/// The zeros at 1 and 2 are set exactly. Measured: 0.71 ULP. The specification sets no limit.
pub fn lgamma(x: Expr, mode: Mode) -> Expr {
    let x = x.flush_subnormals_on_neon();
    let mode = for_normal_operand(mode);
    let wide_x = x.convert(Double);
    let t = wide_x.abs() + 3;
    let log_gamma_t = (t - 0.5).mul_add(log(t, mode), stirling_tail(1 / t, mode) - t);
    let factor = gamma_factor(wide_x, wide_x.abs(), mode).abs();
    // At a pole the factor is infinite.
    let log_factor = log(factor, mode.for_inner_step());
    let result = (log_factor + log_gamma_t.xor_sign(wide_x)).convert(x.ty.scalar);
    result.replace_if(x.is_infinite(), f64::INFINITY).replace_if(x.eq(1) | x.eq(2), 0)
}

/// The sign of `Γ(x)` as an `int`: -1 where `floor(x)` is negative and odd, 0 at the poles, and 1 elsewhere.
pub fn gamma_sign(x: Expr) -> Expr {
    let x_is_negative = x.lt(0);
    let floor_is_odd = !(x.round_to_whole(Rounding::Down) * 0.5).is_integral();
    let sign = (x_is_negative & floor_is_odd).to_mask(Int) | 1;
    let is_pole = x.le(0) & x.gt(f64::NEG_INFINITY) & x.is_integral();
    sign.replace_if(is_pole, 0)
}
