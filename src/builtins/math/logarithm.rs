//! Logarithms and inverse hyperbolic functions. With `x = 2^e (1 + f)` and `s = f / (2 + f)`,
//! `ln x = e ln 2 + 2 atanh s`.

use std::f64::consts::{FRAC_1_SQRT_2, LN_2, LOG10_2};

use super::arithmetic::Constants;
use super::coefficients::{self, LOG, LOG_TAIL, LOG2_E, LOG10_E, TWO_THIRDS};
use super::mode::{Accuracy, Mode};
use super::pair::{Pair, cancel};
use crate::emit::expr::Expr;

/// `2^exponent * (1 + excess)`, where the second factor is from √½ to √2.
struct Parts<'a> {
    exponent: Expr<'a>,
    excess: Expr<'a>,
}

/// The bits of a positive, normal `x`, moved so that the exponent steps at √2.
fn shifted_bits(x: Expr) -> Expr {
    x.as_unsigned() + (x.bits_of(1.0) - x.bits_of(FRAC_1_SQRT_2))
}

/// The exponent plus `offset`, without converting an integer: x86 cannot for vectors of `long`.
fn exponent<'a>(x: Expr<'a>, offset: Expr<'a>) -> Expr<'a> {
    let unit = 2f64.powi(x.fraction_bits());
    let biased = ((shifted_bits(x) >> x.fraction_bits()) | x.bits_of(unit)).bitcast(x.ty.scalar);
    biased + (offset - (unit + f64::from(x.bias())))
}

impl<'a> Parts<'a> {
    fn of(mut x: Expr<'a>, mode: Mode) -> Self {
        let mut offset = x.like(0);
        if mode.subnormals {
            let is_subnormal = x.lt(x.ty.scalar.least_normal());
            offset = offset.unless(is_subnormal, -x.fraction_bits());
            x = x.unless(is_subnormal, x * 2f64.powi(x.fraction_bits()));
        }
        let fraction = shifted_bits(x) & ((1u64 << x.fraction_bits()) - 1);
        let factor = (fraction + x.bits_of(FRAC_1_SQRT_2)).bitcast(x.ty.scalar);
        Self { exponent: exponent(x, offset), excess: factor - 1 }
    }

    /// `ln(1 + excess) - excess`.
    fn tail(&self, mode: Mode) -> Expr<'a> {
        let s = self.excess / (self.excess + 2);
        s * (s * s).mul_add(LOG.at(s * s, mode), -self.excess)
    }

    /// The logarithm to a base, given those of 2 and e.
    fn logarithm(&self, of_two: f64, of_e: &Constants, mode: Mode) -> Expr<'a> {
        let (of_e, mut small) = (of_e.like(self.excess), self.tail(mode));
        small = small * of_e[0];
        if mode.accuracy == Accuracy::Full {
            small = self.excess.mul_add(of_e[1], small);
        }
        self.exponent.mul_add(of_two, self.excess.mul_add(of_e[0], small))
    }
}

/// Gives the operands that are not positive and finite their results.
fn with_edges<'a>(x: Expr<'a>, result: Expr<'a>, mode: Mode) -> Expr<'a> {
    if mode.finite {
        return result;
    }
    let is_zero = if mode.subnormals { x.eq(0) } else { x.lt(x.ty.scalar.least_normal()) };
    x.lt(f64::INFINITY).select(result, x).unless(is_zero, f64::NEG_INFINITY).unless(x.lt(0), f64::NAN)
}

pub fn log(x: Expr, mode: Mode) -> Expr {
    let parts = Parts::of(x, mode);
    with_edges(x, parts.exponent.mul_add(LN_2, parts.excess + parts.tail(mode)), mode)
}

pub fn log2(x: Expr, mode: Mode) -> Expr {
    with_edges(x, Parts::of(x, mode).logarithm(1.0, &LOG2_E, mode), mode)
}

pub fn log10(x: Expr, mode: Mode) -> Expr {
    with_edges(x, Parts::of(x, mode).logarithm(LOG10_2, &LOG10_E, mode), mode)
}

/// `ln x` with the extra bits that a power needs: as many as an exponent has, less the 4 of 16 ULP.
pub fn precise_log(x: Expr, mode: Mode) -> Pair {
    let Parts { exponent, excess } = Parts::of(x, mode);
    let inverse = 1 / (excess + 2);
    let s = excess * inverse;
    let twice = s + s;
    let s_error = cancel(-s, excess, excess - twice, mode) * inverse;
    let (square, [ln_2, ln_2_low]) = (s * s, [0, 1].map(|part| coefficients::LN_2.like(x)[part]));
    // The slope of 2 atanh s is 2 (1 + s² + s⁴ ...).
    let slope = square.mul_add(square.mul_add(2, 2), 2);
    let (head, small) =
        (Pair::ordered_sum(exponent * ln_2, twice), s_error.mul_add(slope, exponent * ln_2_low));
    let sum = if x.is_double() {
        let two_thirds = TWO_THIRDS.double;
        let factor = Pair::ordered_sum(
            x.like(two_thirds[0]),
            square.mul_add(LOG_TAIL.at(square, mode), two_thirds[1]),
        );
        let tail = Pair::product(s, s, mode).scaled(s, mode).times(factor, mode);
        Pair::ordered_sum(head.high, tail.high).plus_small(head.low + small + tail.low)
    } else {
        Pair::ordered_sum(head.high, (s * square).mul_add(LOG.at(square, mode), head.low + small))
    };
    Pair { high: with_edges(x, sum.high, mode), ..sum }
}

/// `ln(1 + x) + octaves ln 2`.
fn shifted_log1p<'a>(x: Expr<'a>, octaves: Expr<'a>, mode: Mode) -> Expr<'a> {
    let sum = x + 1;
    // The excess comes from `x` itself, since the sum has lost bits. 2^-e may be subnormal, but not 2^(2 - e).
    let field = shifted_bits(sum) >> x.fraction_bits();
    let scale = x.with_exponent_field((2 * x.bias() + 2) - field);
    let parts = Parts { exponent: exponent(sum, octaves), excess: x.mul_add(scale, scale - 4) * 0.25 };
    let ln_2 = coefficients::LN_2.like(x);
    let small = parts.exponent.mul_add(ln_2[1], parts.tail(mode));
    let result = parts.exponent.mul_add(ln_2[0], parts.excess + small);
    with_edges(sum, result, Mode { subnormals: false, ..mode })
}

pub fn log1p(x: Expr, mode: Mode) -> Expr {
    shifted_log1p(x, x.like(0), mode).unless(x.eq(0), x)
}

/// `ln(1 + excess)`, or where `x` is so large that `excess` might overflow, `ln 2x`.
fn area<'a>(x: Expr<'a>, excess: Expr<'a>, mode: Mode) -> Expr<'a> {
    let is_large = x.gt(2f64.powi(x.fraction_bits() + 3));
    shifted_log1p(excess.unless(is_large, x), x.like(0).unless(is_large, 1), mode)
}

pub fn asinh(x: Expr, mode: Mode) -> Expr {
    let (size, square) = (x.abs(), x * x);
    area(size, size + square / ((square + 1).sqrt() + 1), mode).copysign(x)
}

pub fn acosh(x: Expr, mode: Mode) -> Expr {
    let excess = x - 1;
    area(x, excess + excess.mul_add(excess, excess + excess).sqrt(), mode).unless(x.lt(1), f64::NAN)
}

pub fn atanh(x: Expr, mode: Mode) -> Expr {
    let size = x.abs();
    (shifted_log1p((size + size) / (1 - size), x.like(0), mode) * 0.5).copysign(x)
}
