//! The error and gamma functions.

use std::f64::consts::{PI, TAU};

use super::coefficients::{ERF, ERFC, STIRLING};
use super::exponential::{exp, split_exp};
use super::logarithm::log;
use super::mode::{Accuracy, Mode};
use super::pair::Pair;
use super::trigonometry::Angle;
use crate::passes::builtins::expr::Expr;
use crate::passes::builtins::rounding::Rounding;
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
    let far = exp(-square, Mode { finite: true, ..mode }).mul_add(-scaled_erfc(size, mode), 1);
    size.lt(1).select(size * ERF.at(square, mode), far).copysign(x)
}

pub fn erfc(x: Expr, mode: Mode) -> Expr {
    let size = x.abs().capped(28.0);
    let (octaves, factor) = split_exp(Pair::product(size, -size, mode), mode);
    let tail = octaves.scale(factor * scaled_erfc(size, mode));
    tail.unless(x.lt(0), 2 - tail).unless(size.lt(2f64.powi(-x.fraction_bits() - 3)), 1)
}

/// `Γ(x) = factor * e^power`, in `double` for a finite `float`.
struct Gamma<'a> {
    factor: Expr<'a>,
    power: Expr<'a>,
    mode: Mode,
}

impl<'a> Gamma<'a> {
    /// Stirling's series gives `Γ(|x| + 3)`. The recurrence, or the reflection formula, leads back to `x`.
    fn of(x: Expr<'a>, mode: Mode) -> Self {
        let mode = Mode { accuracy: Accuracy::Full, subnormals: false, finite: false, ..mode };
        let x = x.convert(Double);
        let (size, is_negative) = (x.abs(), x.lt(0));
        let far = size + 3;
        let inverse = 1 / far;
        let small = STIRLING.at(inverse * inverse, mode).mul_add(inverse, TAU.ln() / 2.0 - far);
        let power = (far - 0.5).mul_add(log(far, Mode { finite: true, ..mode }), small);
        let steps = (size + 1) * (size + 2);
        let divisor = is_negative.select(Angle::half_turns(x, mode).sinpi(), x * steps);
        Self {
            factor: is_negative.select(steps * PI, 1) / divisor,
            power: power.unless(is_negative, -power),
            mode,
        }
    }
}

pub fn tgamma(x: Expr, mode: Mode) -> Expr {
    let Gamma { factor, power, mode } = Gamma::of(x, mode);
    let result = (factor * exp(power, mode)).convert(x.ty.scalar);
    result.unless(x.eq(f64::INFINITY), x).unless(x.lt(0) & x.is_whole(), f64::NAN)
}

pub fn lgamma(x: Expr, mode: Mode) -> Expr {
    let Gamma { factor, power, mode } = Gamma::of(x, mode);
    let result = (log(factor.abs(), mode) + power).convert(x.ty.scalar);
    result.unless(x.is_infinite(), f64::INFINITY).unless(x.eq(1) | x.eq(2), 0)
}

/// The sign of `Γ(x)`, which is 0 at its poles.
pub fn gamma_sign(x: Expr) -> Expr {
    let is_negative = x.lt(0) & !(x.round_to_whole(Rounding::Down) * 0.5).is_whole();
    let sign = is_negative.to_mask(Int) | 1;
    sign.unless(x.le(0) & x.gt(f64::NEG_INFINITY) & x.is_whole(), 0)
}
