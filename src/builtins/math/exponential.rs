//! Exponentials and hyperbolic functions: `base^x = 2^n base^r`, with `r` within half an octave.

use std::f64::consts::{LN_2, LOG2_10, LOG2_E};

use super::arithmetic::{Constants, Whole, even_and_odd};
use super::coefficients::{self, EXP, EXP2, EXP10, EXPM1};
use super::mode::{Accuracy, Mode};
use super::pair::Pair;
use crate::emit::expr::Expr;

pub fn exp(x: Expr, mode: Mode) -> Expr {
    exponential(x, LOG2_E, Some(&coefficients::LN_2), &EXP, mode)
}

pub fn exp2(x: Expr, mode: Mode) -> Expr {
    exponential(x, 1.0, None, &EXP2, mode)
}

pub fn exp10(x: Expr, mode: Mode) -> Expr {
    exponential(x, LOG2_10, Some(&coefficients::LOG10_2), &EXP10, mode)
}

/// From so many octaves on, a result is zero or infinite, whatever modest factor it is given.
fn reach(x: Expr) -> f64 {
    1.5 * f64::from(x.bias())
}

fn exponential<'a>(
    x: Expr<'a>,
    octaves_per_unit: f64,
    octave: Option<&Constants>,
    series: &Constants,
    mode: Mode,
) -> Expr<'a> {
    let limit = reach(x) / octaves_per_unit;
    // Even with finite math, where formulas such as `1 / (1 + exp(x))` count on a plain overflow.
    let x = x.within(-limit, limit);
    let octaves = Whole::near(x, octaves_per_unit);
    let rest = match octave {
        Some(octave) if mode.accuracy == Accuracy::Full => octave.subtract(x, octaves.value),
        _ => octaves.value.mul_add(-1.0 / octaves_per_unit, x),
    };
    octaves.scale(series.at(rest, mode).mul_add(rest, 1))
}

/// `e^x` as a number of octaves and a factor near 1.
pub fn split_exp(x: Pair, mode: Mode) -> (Whole, Expr) {
    let limit = reach(x.high) * LN_2;
    let (high, low) = (x.high.within(-limit, limit), x.high.abs().lt(limit).select(x.low, 0));
    let octaves = Whole::near(high, LOG2_E);
    let rest = coefficients::LN_2.subtract(high, octaves.value) + low;
    (octaves, EXP.at(rest, mode).mul_add(rest, 1))
}

/// `x` is no greater than where `e^x` overflows by `margin` octaves.
fn reduce(x: Expr, margin: f64) -> (Whole, Expr) {
    let x = x.capped((f64::from(x.bias() + 1) + margin) * LN_2);
    let octaves = Whole::near(x, LOG2_E);
    (octaves, coefficients::LN_2.subtract(x, octaves.value))
}

/// For a tiny `x`, the formula would lose the sign of zero and the last bit of a subnormal number. So
/// would those of `sinh` and `tanh`.
pub fn expm1(x: Expr, mode: Mode) -> Expr {
    let least = -f64::from(x.fraction_bits() + 4) * LN_2;
    bounded_expm1(x.unless(x.lt(least), least), mode).unless(x.is_tiny(), x)
}

/// For `x` neither tiny nor far below zero.
fn bounded_expm1(x: Expr, mode: Mode) -> Expr {
    let (octaves, rest) = reduce(x, 0.25);
    let excess = (rest * rest).mul_add(EXPM1.at(rest, mode), rest);
    // Half the power, because the whole may overflow where the result does not.
    let half = octaves.power_of_two(-1);
    half.mul_add(excess, half - 0.5) * 2
}

pub fn sinh(x: Expr, _: Mode) -> Expr {
    hyperbolic(x, -1.0).flip_sign(x).unless(x.is_tiny(), x)
}

pub fn cosh(x: Expr, _: Mode) -> Expr {
    hyperbolic(x, 1.0)
}

/// `(e^|x| + sign e^-|x|) / 2`, by the addition theorem for `n ln 2 + r`, which needs no division.
fn hyperbolic(x: Expr, sign: f64) -> Expr {
    let (octaves, rest) = reduce(x.abs(), 1.25);
    let square = rest * rest;
    let (even, odd) = even_and_odd(square, EXPM1.like(x));
    let (cosh_excess, sinh) = (square * even, (rest * square).mul_add(odd, rest));
    // A quarter of 2^n / 2 and of 2^-n / 2, so that neither overflows.
    let growing = octaves.power_of_two(-3);
    let fading = growing.at_most(2f64.powi(60)).inverse_power_of_two() * (sign / 64.0);
    let (same, other) = (growing + fading, growing - fading);
    (other.mul_add(sinh, same * cosh_excess) + same) * 4
}

pub fn tanh(x: Expr, mode: Mode) -> Expr {
    let excess = bounded_expm1(x.abs().capped(20.0) * 2, mode);
    (excess / (excess + 2)).flip_sign(x).unless(x.is_tiny(), x)
}
