//! Logarithms and inverse hyperbolic functions.
//!
//! All write their operand as `x = 2^e (1 + f)`, with `1 + f` from √½ to √2. With `s = f / (2 + f)`, which is
//! at most 0.1716 in magnitude,
//!
//! ```text
//! ln x = e ln 2 + ln(1 + f)        ln(1 + f) = 2 atanh s = 2s + s³ P(s²)
//! ```
//!
//! Near `x = 1` the exponent `e` is 0. Elsewhere `|ln(1 + f)|` is at most half of `|e ln 2|`, so adding the
//! two cancels at most one bit.

use std::f64::consts::{FRAC_1_SQRT_2, LN_2, LOG10_2};

use super::coefficients::{self, LOG, LOG_TAIL, LOG2_E, LOG10_E, TWO_THIRDS};
use super::constants::SplitConstant;
use super::mode::{Accuracy, Mode};
use super::pair::{Pair, residual};
use crate::emit::expr::Expr;

/// The number `2^e (1 + f)`. Both fields are floats.
struct Reduced<'a> {
    e: Expr<'a>,
    f: Expr<'a>,
}

/// The bits of a positive, normal `x`, plus an offset that makes the exponent field step at √2 and not at 2.
fn bits_centred_on_one(x: Expr) -> Expr {
    x.as_unsigned() + (x.bits_of(1.0) - x.bits_of(FRAC_1_SQRT_2))
}

/// `e + offset` as a float, for a positive, normal `x`.
///
/// x86 cannot convert a vector of `long`. So the exponent field is put in the low bits of the power of two
/// whose last place is 1, and that power is subtracted again. Every step is exact.
fn exponent_as_float<'a>(x: Expr<'a>, offset: Expr<'a>) -> Expr<'a> {
    let base = 2f64.powi(x.fraction_bits());
    let field = bits_centred_on_one(x) >> x.fraction_bits();
    let base_plus_field = (field | x.bits_of(base)).bitcast(x.ty.scalar);
    base_plus_field + (offset - (base + f64::from(x.bias())))
}

impl<'a> Reduced<'a> {
    /// Exact for a positive, finite `x`. [`with_edge_cases`] replaces what comes of the others.
    fn of(mut x: Expr<'a>, mode: Mode) -> Self {
        let mut exponent_offset = x.like(0);
        if mode.keeps_subnormals {
            let is_subnormal = x.lt(x.ty.scalar.least_normal());
            exponent_offset = exponent_offset.replace_if(is_subnormal, -x.fraction_bits());
            x = x.replace_if(is_subnormal, x * 2f64.powi(x.fraction_bits()));
        }
        let fraction_mask = (1u64 << x.fraction_bits()) - 1;
        let fraction_field = bits_centred_on_one(x) & fraction_mask;
        let one_plus_f = (fraction_field + x.bits_of(FRAC_1_SQRT_2)).bitcast(x.ty.scalar);
        Self { e: exponent_as_float(x, exponent_offset), f: one_plus_f - 1 }
    }

    /// `ln(1 + f) - f`, which is `s (s² P(s²) - f)` because `2s = f - s f`.
    ///
    /// This is less than a fifth of `f`, which is exact. So the rounding errors of the division and the
    /// polynomial reach the logarithm only in that proportion.
    fn correction(&self, mode: Mode) -> Expr<'a> {
        let s = self.f / (self.f + 2);
        s * (s * s).mul_add(LOG.at(s * s, mode), -self.f)
    }

    /// The logarithm to another base: `e log(2) + (f + correction) log(e)`, summed from the smallest term up.
    /// At full accuracy, the leading term `f` is multiplied by both parts of the constant.
    fn log_to_base(&self, log_of_two: f64, log_of_e: &SplitConstant, mode: Mode) -> Expr<'a> {
        let parts = log_of_e.parts_for(self.f);
        let (log_of_e_high, log_of_e_low) = (parts[0], parts[1]);
        let mut small_terms = self.correction(mode) * log_of_e_high;
        if mode.accuracy == Accuracy::Full {
            small_terms = self.f.mul_add(log_of_e_low, small_terms);
        }
        self.e.mul_add(log_of_two, self.f.mul_add(log_of_e_high, small_terms))
    }
}

/// `result` for a positive, finite `x`. Otherwise -∞ for zero, NaN for a negative `x`, and `x` for +∞ and
/// NaN.
fn with_edge_cases<'a>(x: Expr<'a>, result: Expr<'a>, mode: Mode) -> Expr<'a> {
    if mode.assumes_finite {
        return result;
    }
    let is_zero = if mode.keeps_subnormals { x.eq(0) } else { x.lt(x.ty.scalar.least_normal()) };
    let result = x.lt(f64::INFINITY).select(result, x);
    result.replace_if(is_zero, f64::NEG_INFINITY).replace_if(x.lt(0), f64::NAN)
}

/// `e ln 2 + (f + correction)`, for any `x`. Measured: 1.07 ULP, of a limit of 3.
pub fn log(x: Expr, mode: Mode) -> Expr {
    let reduced = Reduced::of(x, mode);
    let log_of_mantissa = reduced.f + reduced.correction(mode);
    with_edge_cases(x, reduced.e.mul_add(LN_2, log_of_mantissa), mode)
}

/// For any `x`, and exact for a power of two. Measured: 2.04 ULP, of a limit of 3.
pub fn log2(x: Expr, mode: Mode) -> Expr {
    with_edge_cases(x, Reduced::of(x, mode).log_to_base(1.0, &LOG2_E, mode), mode)
}

/// For any `x`. Measured: 2.37 ULP, of a limit of 3.
pub fn log10(x: Expr, mode: Mode) -> Expr {
    with_edge_cases(x, Reduced::of(x, mode).log_to_base(LOG10_2, &LOG10_E, mode), mode)
}

/// `ln x` as a pair, for the powers and `tgamma`. Where `x` is not positive and finite, only `high` has a
/// meaning.
///
/// `e^(y ln x)` magnifies the relative error of the logarithm by `|y ln x|`, which for a finite result is
/// below 2^7 (2^10 for `double`). The limit of 16 ULP forgives 4 of those bits, and this routine must supply
/// the rest.
///
/// So the leading terms, `e ln 2` and `2s`, are summed exactly, and the rounding error of `s` is recovered.
/// What remains, `s³ P(s²)`, is under 1% of `2s`, so plain arithmetic on it gains 6 bits, less what its few
/// roundings cost. That is enough for `float`. For `double`, it too is computed in pairs.
pub fn extended_log(x: Expr, mode: Mode) -> Pair {
    let Reduced { e, f } = Reduced::of(x, mode);
    let reciprocal = 1 / (f + 2);
    let s = f * reciprocal;
    let two_s = s + s;
    // The division's remainder is `f - s (2 + f)`, in which `f - 2s` is exact.
    let s_error = residual(-s, f, f - two_s, mode) * reciprocal;
    let square = s * s;
    // The derivative of 2 atanh s, which is 2 (1 + s² + s⁴ ...), carries that error into the result.
    let derivative = square.mul_add(square.mul_add(2, 2), 2);

    let ln_2 = coefficients::LN_2.parts_for(x);
    let leading = Pair::fast_two_sum(e * ln_2[0], two_s);
    let small_terms = s_error.mul_add(derivative, e * ln_2[1]);
    let sum = if x.is_double() {
        // P(s²) = 2/3 + s² Q(s²)
        let two_thirds = TWO_THIRDS.double;
        let beyond_two_thirds = square.mul_add(LOG_TAIL.at(square, mode), two_thirds[1]);
        let polynomial = Pair::fast_two_sum(x.like(two_thirds[0]), beyond_two_thirds);
        let cube = Pair::two_product(s, s, mode).times_float(s, mode);
        let tail = cube.times(polynomial, mode);
        Pair::fast_two_sum(leading.high, tail.high).add_to_low(leading.low + small_terms + tail.low)
    } else {
        let tail = (s * square).mul_add(LOG.at(square, mode), leading.low + small_terms);
        Pair::fast_two_sum(leading.high, tail)
    };
    Pair { high: with_edge_cases(x, sum.high, mode), low: sum.low }
}

/// `ln(2^extra_exponent (1 + x))`, for any `x`.
///
/// The sum `1 + x` has lost the low bits of `x`, so it only chooses `e`. Then `f = x 2^-e + (2^-e - 1)` comes
/// from `x` itself. The product is exact, and so is the constant term until `e` exceeds the precision. For
/// `e = 0` that makes `f` equal to `x`, and otherwise it is rounded about once.
fn scaled_log1p<'a>(x: Expr<'a>, extra_exponent: Expr<'a>, mode: Mode) -> Expr<'a> {
    let one_plus_x = x + 1;
    // 2^-e may be subnormal, so this computes 4f with 2^(2 - e).
    let exponent_field = bits_centred_on_one(one_plus_x) >> x.fraction_bits();
    let scale = x.with_exponent_field((2 * x.bias() + 2) - exponent_field);
    let e = exponent_as_float(one_plus_x, extra_exponent);
    let f = x.mul_add(scale, scale - 4) * 0.25;

    let ln_2 = coefficients::LN_2.parts_for(x);
    let small_terms = e.mul_add(ln_2[1], Reduced { e, f }.correction(mode));
    let result = e.mul_add(ln_2[0], f + small_terms);
    // `1 + x` is never subnormal.
    with_edge_cases(one_plus_x, result, Mode { keeps_subnormals: false, ..mode })
}

/// See [`scaled_log1p`]. A zero keeps its sign. Measured: 1.53 ULP, of a limit of 2.
pub fn log1p(x: Expr, mode: Mode) -> Expr {
    scaled_log1p(x, x.like(0), mode).replace_if(x.eq(0), x)
}

/// `ln(1 + t)`, where `1 + t = x + √(x² ± 1)`. For a large `x`, the square in `t` may have overflowed. There
/// the ones are negligible, and the result is `ln 2x`.
fn log1p_or_log_of_twice<'a>(t: Expr<'a>, x: Expr<'a>, mode: Mode) -> Expr<'a> {
    let is_large = x.gt(2f64.powi(x.fraction_bits() + 3));
    let operand = t.replace_if(is_large, x);
    let extra_exponent = x.like(0).replace_if(is_large, 1);
    scaled_log1p(operand, extra_exponent, mode)
}

/// `asinh |x| = ln(1 + t)` with `t = |x| + x² / (√(x² + 1) + 1)`, for any `x`. Only positive terms are added,
/// and `ln(1 + t)` does not magnify the relative error of a positive `t`. Measured: 1.90 ULP, of a limit of
/// 4.
pub fn asinh(x: Expr, mode: Mode) -> Expr {
    let (magnitude, square) = (x.abs(), x * x);
    let t = magnitude + square / ((square + 1).sqrt() + 1);
    log1p_or_log_of_twice(t, magnitude, mode).copysign(x)
}

/// `acosh x = ln(1 + t)` with `t = d + √(d² + 2d)` and `d = x - 1`, for `x >= 1`. Near 1, `d` is exact, and
/// after it only positive terms are added. Measured: 2.08 ULP, of a limit of 4.
pub fn acosh(x: Expr, mode: Mode) -> Expr {
    let d = x - 1;
    let t = d + d.mul_add(d, d + d).sqrt();
    log1p_or_log_of_twice(t, x, mode).replace_if(x.lt(1), f64::NAN)
}

/// `atanh |x| = ln(1 + t) / 2` with `t = 2|x| / (1 - |x|)`, for `|x| <= 1`. The difference is exact from 1/2
/// on, where it cancels. Beyond 1, `t` is below -1 and gives NaN. Measured: 2.16 ULP, of a limit of 5.
pub fn atanh(x: Expr, mode: Mode) -> Expr {
    let magnitude = x.abs();
    let t = (magnitude + magnitude) / (1 - magnitude);
    (scaled_log1p(t, x.like(0), mode) * 0.5).copysign(x)
}
