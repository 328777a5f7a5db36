//! The error and gamma functions.

use std::f64::consts::{PI, TAU};

use super::coefficients::{ERF, ERFC, STIRLING};
use super::exponential::{exp, split_exp};
use super::logarithm::{log, precise_log};
use super::mode::{Accuracy, Mode};
use super::pair::Pair;
use super::trigonometry::Angle;
use crate::builtins::rounding::Rounding;
use crate::emit::expr::Expr;
use crate::signature::Scalar::{Double, Int};

/// `e^x² erfc x`, for `x` from 0 to 28.
fn scaled_erfc(x: Expr, mode: Mode) -> Expr {
    let inverse = 1 / (x + 3);
    ERFC.at((x - 3) * inverse, mode) * inverse
}

pub fn erf(x: Expr, mode: Mode) -> Expr {
    // From 6 on the result is 1. The rounding of the square matters only where the term no longer does.
    let size = x.abs().capped(6.0);
    let square = size * size;
    let far = exp(-square, mode).mul_add(-scaled_erfc(size, mode), 1);
    size.lt(1).select(size * ERF.at(square, mode), far).copysign(x)
}

pub fn erfc(x: Expr, mode: Mode) -> Expr {
    let size = x.abs().capped(28.0);
    let (octaves, factor) = split_exp(Pair::product(size, -size, mode), mode);
    let tail = octaves.scale(factor * scaled_erfc(size, mode));
    tail.unless(x.lt(0), 2 - tail).unless(x.is_tiny(), 1)
}

/// Stirling's series gives `Γ(size + 3)`. Times this factor that is `Γ(x)`, by the recurrence. For a
/// negative `x`, the factor is divided by it instead, by the reflection formula.
fn gamma_factor<'a>(x: Expr<'a>, size: Expr<'a>, mode: Mode) -> Expr<'a> {
    let (steps, is_negative) = ((size + 1) * (size + 2), x.lt(0));
    let divisor = is_negative.select(Angle::half_turns(x, mode).sinpi(), size * steps);
    is_negative.select(steps * PI, 1) / divisor
}

/// `ln Γ(t) - (t - 1/2) ln t + t`, given `1 / t`.
fn stirling_tail(inverse: Expr, mode: Mode) -> Expr {
    STIRLING.at(inverse * inverse, mode).mul_add(inverse, TAU.ln() / 2.0)
}

/// For the logarithm of a number that is known to be normal.
fn ordinary(mode: Mode) -> Mode {
    Mode { accuracy: Accuracy::Full, subnormals: false, finite: true, ..mode }
}

pub fn tgamma(x: Expr, mode: Mode) -> Expr {
    // From here on the result is infinite or zero.
    let size = x.abs().capped(200.0);
    let far = Pair::sum(size, x.like(3));
    let (log, inverse) = (precise_log(far.high, ordinary(mode)), 1 / far.high);
    let product = log.scaled(far.high - 0.5, mode);
    let large = Pair::sum(product.high, -far.high);
    let small = far.low.mul_add(inverse.mul_add(-0.5, log.high), product.low + large.low);
    let power = Pair::sum(large.high, stirling_tail(inverse, mode)).plus_small(small);
    let (octaves, near_one) =
        split_exp(Pair { high: power.high.flip_sign(x), low: power.low.flip_sign(x) }, mode);
    let result = octaves.scale(near_one * gamma_factor(x, size, mode));
    result.unless(x.is_tiny(), 1 / x).unless(x.lt(0) & x.is_whole(), f64::NAN)
}

/// Of a `float`, in `double`, because the terms cancel near its zeros.
pub fn lgamma(x: Expr, mode: Mode) -> Expr {
    let x = x.flushed_as_by_neon();
    let (wide, mode) = (x.convert(Double), ordinary(mode));
    let far = wide.abs() + 3;
    let power = (far - 0.5).mul_add(log(far, mode), stirling_tail(1 / far, mode) - far);
    let factor = gamma_factor(wide, wide.abs(), mode).abs();
    let result = (log(factor, mode.inner()) + power.flip_sign(wide)).convert(x.ty.scalar);
    result.unless(x.is_infinite(), f64::INFINITY).unless(x.eq(1) | x.eq(2), 0)
}

/// The sign of `Γ(x)`, which is 0 at its poles.
pub fn gamma_sign(x: Expr) -> Expr {
    let is_negative = x.lt(0) & !(x.round_to_whole(Rounding::Down) * 0.5).is_whole();
    let sign = is_negative.to_mask(Int) | 1;
    sign.unless(x.le(0) & x.gt(f64::NEG_INFINITY) & x.is_whole(), 0)
}
