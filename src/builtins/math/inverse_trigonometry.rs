//! Inverse trigonometric functions. An identity brings the operand into the range of one odd polynomial.

use std::f64::consts::PI;

use super::coefficients::{ASIN, ATAN};
use super::mode::Mode;
use crate::emit::expr::Expr;

/// The unit of the result.
#[derive(Clone, Copy)]
pub enum Unit {
    Radians,
    /// Multiples of π. Converting costs two more rounding errors, of 1/π and of the product.
    HalfTurns,
}

impl Unit {
    /// That of a builtin such as `asin` or `asinpi`.
    pub fn of(name: &str) -> Self {
        if name.ends_with("pi") { Self::HalfTurns } else { Self::Radians }
    }

    fn half_turn(self) -> f64 {
        match self {
            Self::Radians => PI,
            Self::HalfTurns => 1.0,
        }
    }

    fn right_angle(self) -> f64 {
        self.half_turn() / 2.0
    }

    fn convert(self, radians: Expr) -> Expr {
        match self {
            Self::Radians => radians,
            Self::HalfTurns => radians * (1.0 / PI),
        }
    }
}

/// The step that `asin` and `acos` share, for `|x| <= 1`. Beyond that the square root gives NaN.
///
/// The polynomial covers `asin` up to 1/2. Above that the slope grows without bound, so the half-angle
/// identity `acos |x| = 2 asin √((1 - |x|) / 2)` is used. Its radicand is exact, and its root is again at
/// most 1/2.
struct ReducedArcsine<'a> {
    is_above_half: Expr<'a>,
    /// Half of `acos |x|` if `|x|` is above 1/2, and otherwise `asin |x|`.
    angle: Expr<'a>,
}

impl<'a> ReducedArcsine<'a> {
    fn of(x: Expr<'a>, unit: Unit, mode: Mode) -> Self {
        let magnitude = x.abs();
        let is_above_half = magnitude.gt(0.5);
        let square = is_above_half.select(magnitude.mul_add(-0.5, 0.5), magnitude * magnitude);
        let sine = is_above_half.select(square.sqrt(), magnitude);
        Self { is_above_half, angle: unit.convert(ASIN.odd_series(sine, square, mode)) }
    }
}

/// Above 1/2, `asin |x| = π/2 - acos |x|`. That subtracts at most π/3 and leaves at least π/6, so it no more
/// than doubles the relative error. Measured: 2.40 ULP, of a limit of 4; for `asinpi` 3.93 of 5.
pub fn asin(x: Expr, unit: Unit, mode: Mode) -> Expr {
    let ReducedArcsine { is_above_half, angle } = ReducedArcsine::of(x, unit, mode);
    is_above_half.select(angle.mul_add(-2, unit.right_angle()), angle).copysign(x)
}

/// `acos x` is `π/2 - asin x` in the middle, `acos |x|` near 1, and `π - acos |x|` near -1. Each difference
/// is at least twice what it subtracts, so nothing cancels. Measured: 1.27 ULP, of a limit of 4; for `acospi`
/// 2.40 of 5.
pub fn acos(x: Expr, unit: Unit, mode: Mode) -> Expr {
    let ReducedArcsine { is_above_half, angle } = ReducedArcsine::of(x, unit, mode);
    let signed_angle = angle.copysign(x);
    let angle_at_end = x.like(0).replace_if(x.lt(0), unit.half_turn());
    let near_end = signed_angle.mul_add(2, angle_at_end);
    let in_middle = unit.right_angle() - signed_angle;
    is_above_half.select(near_end, in_middle)
}

/// The angle of the point (`x`, `y`), for coordinates that are not negative.
///
/// The polynomial covers `atan` up to 1, so the smaller coordinate is divided by the larger, and a steep
/// angle is `π/2` less its complement. `atan` does not magnify the quotient's rounding error, and the
/// difference is no smaller than what it subtracts.
fn first_quadrant_angle<'a>(y: Expr<'a>, x: Expr<'a>, unit: Unit, mode: Mode) -> Expr<'a> {
    let is_steep = y.gt(x);
    let ratio = is_steep.select(x, y) / is_steep.select(y, x);
    let flat_angle = unit.convert(ATAN.odd_series(ratio, ratio * ratio, mode));
    let angle = flat_angle.replace_if(is_steep, unit.right_angle() - flat_angle);
    // This covers two infinities, whose ratio is NaN.
    angle.replace_if(y.eq(x), unit.right_angle() / 2.0)
}

/// The angle of the point (1, `x`), for any `x`. Measured: 2.38 ULP, of a limit of 5; for `atanpi` 2.98 of 5.
pub fn atan(x: Expr, unit: Unit, mode: Mode) -> Expr {
    first_quadrant_angle(x.abs(), x.like(1), unit, mode).copysign(x)
}

/// Mirrors the point into the first quadrant and back, for any operands. Subtracting at most π/2 from π
/// cancels nothing, so the error is about that of [`atan`]. The limit is 6 ULP.
pub fn atan2<'a>(y: Expr<'a>, x: Expr<'a>, unit: Unit, mode: Mode) -> Expr<'a> {
    let angle = first_quadrant_angle(y.abs(), x.abs(), unit, mode);
    let is_origin = x.eq(0) & y.eq(0);
    let angle = angle.replace_if(is_origin, 0);
    // The sign of a zero `x` matters only at the origin. Elsewhere on that axis both choices are a right
    // angle.
    angle.replace_if(x.sign_bit(), unit.half_turn() - angle).copysign(y)
}
