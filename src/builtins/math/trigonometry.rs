//! Sine, cosine and tangent.
//!
//! `trig_reduction` writes `|x|` as `k π/2 + r`. Minimax polynomials give `sin r` and `cos r`, and the low
//! two bits of `k` choose one of them and its sign. For `|r|` up to π/4, neither function magnifies the
//! relative error of `r`, each fit is within 1/10 ULP, and each polynomial adds its exact leading term last.
//!
//! The functions of radians take any `float`, and a `double` up to 2^20. The `pi` forms take any operand.

use std::f64::consts::FRAC_1_PI;

use super::coefficients::{COS, SIN, WIDE_SIN};
use super::mode::{Accuracy, Mode};
use super::nearest_int::rounding_constant;
use super::trig_reduction::{Reduced, reduce_half_turns, reduce_radians, subtract_half_pi_multiple};
use crate::emit::expr::Expr;

/// Measured: 1.59 ULP, of a limit of 4.
pub fn sin(x: Expr, mode: Mode) -> Expr {
    if mode.accuracy == Accuracy::Full {
        Angle::from_radians(x, mode).sin()
    } else {
        relaxed_sine(x.abs(), 0.0, mode).xor_sign(x)
    }
}

/// Measured: 1.59 ULP, of a limit of 4.
pub fn cos(x: Expr, mode: Mode) -> Expr {
    if mode.accuracy == Accuracy::Full {
        Angle::from_radians(x, mode).cos()
    } else {
        relaxed_sine(x, 1.0, mode)
    }
}

/// The sine over the cosine, so their errors add to that of the division. Measured: 3.53 ULP, of a limit of
/// 5.
pub fn tan(x: Expr, mode: Mode) -> Expr {
    let angle = Angle::from_radians(x, mode);
    angle.sin() / angle.cos()
}

/// Measured: 2.13 ULP, of a limit of 4.
pub fn sinpi(x: Expr, mode: Mode) -> Expr {
    Angle::from_half_turns(x, mode).sinpi()
}

/// Measured: 2.00 ULP, of a limit of 4.
pub fn cospi(x: Expr, mode: Mode) -> Expr {
    Angle::from_half_turns(x, mode).cospi()
}

/// The quotient also gives the specified signs of the zeros and infinities. Measured: 4.19 ULP, of a limit of
/// 6.
pub fn tanpi(x: Expr, mode: Mode) -> Expr {
    let angle = Angle::from_half_turns(x, mode);
    angle.sinpi() / angle.cospi()
}

/// `sin(x + phase π/2)` for a `float`, below full accuracy. `phase` is 0 for the sine and 1 for the cosine.
///
/// This reduces by multiples of π, to `|r|` up to π/2, so that one polynomial serves in place of two: the
/// result is `(-1)^k sin r`, with `r = x - (2k - phase) π/2`. The domain is Cody and Waite's, `|x|` up to
/// 2^16. Beyond it the result is wrong, but still from -1 to 1. `docs/math.md` gives the accuracy.
fn relaxed_sine(x: Expr, phase: f64, mode: Mode) -> Expr {
    // The integer nearest to x/π + phase/2, plus the rounding constant.
    let biased_k = if phase == 0.0 {
        x.mul_add(FRAC_1_PI, rounding_constant(x))
    } else {
        x.mul_add(FRAC_1_PI, phase / 2.0) + rounding_constant(x)
    };
    let k = biased_k - rounding_constant(x);
    let r = subtract_half_pi_multiple(x, k.mul_add(2, -phase), mode);
    let sin_r = r * WIDE_SIN.at(r * r, mode).mul_add(r * r, 1);
    let bounded = sin_r.clamp_between(-1.0, 1.0);
    bounded.xor_sign(move_to_sign_bit(biased_k.as_unsigned(), 0))
}

/// Shifts bit number `bit` of an integer to the top.
fn move_to_sign_bit(integer: Expr, bit: u32) -> Expr {
    integer << (integer.bits() - 1 - bit)
}

/// An angle `x` whose magnitude has been reduced to `k π/2 + r`, with both polynomials evaluated.
pub struct Angle<'a> {
    x: Expr<'a>,
    /// The low bits of `k`.
    quadrant: Expr<'a>,
    sin_r: Expr<'a>,
    cos_r: Expr<'a>,
}

impl<'a> Angle<'a> {
    fn new(x: Expr<'a>, Reduced { quadrant, r }: Reduced<'a>, mode: Mode) -> Self {
        let square = r * r;
        let sin_r = SIN.odd_series(r, square, mode);
        let cos_r = COS.at(square, mode).mul_add(square, 1);
        Self { x, quadrant, sin_r, cos_r }
    }

    pub fn from_radians(x: Expr<'a>, mode: Mode) -> Self {
        Self::new(x, reduce_radians(x.abs(), mode), mode)
    }

    fn from_half_turns(x: Expr<'a>, mode: Mode) -> Self {
        Self::new(x, reduce_half_turns(x.abs()), mode)
    }

    /// `sin(|x| + phase π/2)`. In quadrants 0 to 3 that is `sin r`, `cos r`, `-sin r` and `-cos r`.
    fn shifted_sine(&self, phase: i32) -> Expr<'a> {
        let quadrant = self.quadrant + phase;
        let is_odd_quadrant = move_to_sign_bit(quadrant, 0).sign_bit();
        let unsigned = is_odd_quadrant.select(self.cos_r, self.sin_r);
        unsigned.xor_sign(move_to_sign_bit(quadrant, 1))
    }

    pub fn sin(&self) -> Expr<'a> {
        self.shifted_sine(0).xor_sign(self.x)
    }

    pub fn cos(&self) -> Expr<'a> {
        self.shifted_sine(1)
    }

    /// At an integer the result is a zero with the sign of `x`. Adding zero turns the quadrant's -0 into +0.
    fn sinpi(&self) -> Expr<'a> {
        (self.shifted_sine(0) + 0).xor_sign(self.x)
    }

    /// Halfway between two integers the result is +0. Adding zero turns the quadrant's -0 into that.
    fn cospi(&self) -> Expr<'a> {
        self.shifted_sine(1) + 0
    }
}
