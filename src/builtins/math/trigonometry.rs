//! Sine, cosine and tangent, from the nearest quarter turn and the angle that is left.

use std::f64::consts::{FRAC_1_PI, FRAC_2_PI, FRAC_PI_2, PI};

use super::arithmetic::Whole;
use super::coefficients::{COS, QUARTER_TURN, QUARTER_TURNS_PER_RADIAN, SIN, WIDE_SIN};
use super::mode::{Accuracy, Mode};
use crate::builtins::rounding::Rounding;
use crate::emit::expr::Expr;
use crate::signature::Scalar::{Double, Float, UInt};

/// The sine and cosine of the angle that is left of `|x|` after its quarter turns.
pub struct Angle<'a> {
    x: Expr<'a>,
    quarters: Expr<'a>,
    sine: Expr<'a>,
    cosine: Expr<'a>,
}

/// The low bits of a count of quarter turns, and the rest in radians.
type Reduced<'a> = [Expr<'a>; 2];

/// Which lanes are too large for subtracting parts of π/2.
pub fn is_large(x: Expr) -> Expr {
    x.abs().gt(2f64.powi(if x.is_double() { 20 } else { 16 }))
}

/// `size - count * π/2` by Cody and Waite's method, for a `size` that is not large: π/2 is subtracted in
/// parts, each too small to disturb what the one before left.
///
/// The parts for `double` are so short that their products with `count` are exact. Those for `float` have all
/// 24 bits, so each step must be fused. Without that instruction, a `float` is reduced as a `double`.
fn subtract_quarters<'a>(size: Expr<'a>, count: Expr<'a>, mode: Mode) -> Expr<'a> {
    if size.is_double() {
        return QUARTER_TURN.subtract(size, count);
    }
    if mode.fused {
        return QUARTER_TURN.float.iter().fold(size, |rest, &part| count.fused(size.like(-part), rest));
    }
    let (count, parts) = (count.convert(Double), QUARTER_TURN.double);
    count.mul_add(-parts[1] - parts[2], count.mul_add(-parts[0], size.convert(Double))).convert(Float)
}

fn reduce_moderate(size: Expr, mode: Mode) -> Reduced {
    let quarters = Whole::near(size, FRAC_2_PI);
    [quarters.bits, subtract_quarters(size, quarters.value, mode)]
}

/// Payne and Hanek's reduction of any `float`, with selects in place of a table so that it vectorises.
fn reduce_any(size: Expr) -> Reduced {
    let size = size.convert(Double);
    let [(_, first), others @ ..] = QUARTER_TURNS_PER_RADIAN;
    let [high, middle, low] = others.iter().fold(first.map(|part| size.like(part)), |parts, (from, next)| {
        let applies = size.ge(*from);
        std::array::from_fn(|index| parts[index].unless(applies, next[index]))
    });
    // The whole quarter turns gather in the low bits of `count`, and the fraction stays exact.
    let rough_count = size.mul_add(high, size.rounder());
    let fraction = size.mul_add(middle, size.mul_add(high, size.rounder() - rough_count));
    let count = fraction + rough_count;
    let rest = size.mul_add(low, fraction - (count - rough_count)) * FRAC_PI_2;
    [count.as_unsigned().convert(UInt), rest.convert(Float)]
}

fn reduce(size: Expr, mode: Mode) -> Reduced {
    if size.is_double() || mode.accuracy != Accuracy::Full {
        return reduce_moderate(size, mode);
    }
    if mode.branch_free {
        return reduce_any(size);
    }
    let (usual, is_large) = (reduce_moderate(size, mode), is_large(size));
    let merged = size.builder.if_then(is_large.any().value, &usual.map(|part| part.value), || {
        usual.iter().zip(reduce_any(size)).map(|(usual, exact)| usual.unless(is_large, exact).value).collect()
    });
    std::array::from_fn(|index| usual[index].with(merged[index]))
}

/// The sine of `x` plus `ahead` quarter turns, from one polynomial over a half turn. A large angle
/// gives the wrong result, but one from -1 to 1.
fn rough_wave(x: Expr, ahead: f64, mode: Mode) -> Expr {
    let sum = if ahead == 0.0 {
        x.mul_add(FRAC_1_PI, x.rounder())
    } else {
        x.mul_add(FRAC_1_PI, ahead / 2.0) + x.rounder()
    };
    let rest = subtract_quarters(x, (sum - x.rounder()).mul_add(2, -ahead), mode);
    let sine = rest * WIDE_SIN.at(rest * rest, mode).mul_add(rest * rest, 1);
    sine.within(-1.0, 1.0).flip_sign(sum.as_unsigned() << 31)
}

pub fn sin(x: Expr, mode: Mode) -> Expr {
    if mode.accuracy == Accuracy::Full {
        Angle::radians(x, mode).sin()
    } else {
        rough_wave(x.abs(), 0.0, mode).flip_sign(x)
    }
}

pub fn cos(x: Expr, mode: Mode) -> Expr {
    if mode.accuracy == Accuracy::Full { Angle::radians(x, mode).cos() } else { rough_wave(x, 1.0, mode) }
}

pub fn tan(x: Expr, mode: Mode) -> Expr {
    let angle = Angle::radians(x, mode);
    angle.sin() / angle.cos()
}

impl<'a> Angle<'a> {
    fn new(x: Expr<'a>, [quarters, rest]: Reduced<'a>, mode: Mode) -> Self {
        let square = rest * rest;
        Self {
            x,
            quarters,
            sine: SIN.odd_series(rest, square, mode),
            cosine: COS.at(square, mode).mul_add(square, 1),
        }
    }

    /// A `double` must not be large.
    pub fn radians(x: Expr<'a>, mode: Mode) -> Self {
        Self::new(x, reduce(x.abs(), mode), mode)
    }

    pub fn half_turns(x: Expr<'a>, mode: Mode) -> Self {
        let size = x.abs();
        let within_turn = (size * 0.5).round_to_whole(Rounding::NearestEven).mul_add(-2, size);
        let quarters = Whole::near(within_turn, 2.0);
        Self::new(x, [quarters.bits, quarters.value.mul_add(-0.5, within_turn) * PI], mode)
    }

    /// Moves one bit of the count of quarter turns to the top.
    fn quarter_bit(&self, quarters: Expr<'a>, bit: u32) -> Expr<'a> {
        quarters << (self.x.bits() - 1 - bit)
    }

    /// The sine of `|x|` plus `ahead` quarter turns.
    fn wave(&self, ahead: i32) -> Expr<'a> {
        let quarters = self.quarters + ahead;
        let size = self.quarter_bit(quarters, 0).sign_bit().select(self.cosine, self.sine);
        size.flip_sign(self.quarter_bit(quarters, 1))
    }

    pub fn sin(&self) -> Expr<'a> {
        self.wave(0).flip_sign(self.x)
    }

    pub fn cos(&self) -> Expr<'a> {
        self.wave(1)
    }

    /// Like `sin`, for an angle that can be a whole half turn. Adding zero makes a zero positive.
    pub fn sinpi(&self) -> Expr<'a> {
        (self.wave(0) + 0).flip_sign(self.x)
    }

    pub fn cospi(&self) -> Expr<'a> {
        self.wave(1) + 0
    }

    pub fn tanpi(&self) -> Expr<'a> {
        self.sinpi() / self.cospi()
    }
}
