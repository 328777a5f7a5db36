//! Inverse trigonometric functions.

use std::f64::consts::PI;

use super::coefficients::{ASIN, ATAN};
use super::mode::Mode;
use crate::emit::expr::Expr;

/// A unit of angle, as the size of a half turn.
#[derive(Clone, Copy)]
pub struct Unit(f64);

impl Unit {
    /// That of a builtin such as `asin` or `asinpi`.
    pub fn of(name: &str) -> Self {
        Self(if name.ends_with("pi") { 1.0 } else { PI })
    }

    fn convert(self, radians: Expr) -> Expr {
        if self.0 == PI { radians } else { radians * (self.0 / PI) }
    }
}

/// Whether `|x|` is over 1/2, and then half of `acos |x|`, or else `asin |x|`.
fn small_arcsine(x: Expr, unit: Unit, mode: Mode) -> (Expr, Expr) {
    let size = x.abs();
    let is_steep = size.gt(0.5);
    let square = is_steep.select(size.mul_add(-0.5, 0.5), size * size);
    (is_steep, unit.convert(ASIN.odd_series(is_steep.select(square.sqrt(), size), square, mode)))
}

pub fn asin(x: Expr, unit: Unit, mode: Mode) -> Expr {
    let (is_steep, angle) = small_arcsine(x, unit, mode);
    is_steep.select(angle.mul_add(-2, unit.0 / 2.0), angle).copysign(x)
}

pub fn acos(x: Expr, unit: Unit, mode: Mode) -> Expr {
    let (is_steep, angle) = small_arcsine(x, unit, mode);
    let signed = angle.copysign(x);
    is_steep.select(signed.mul_add(2, x.like(0).unless(x.lt(0), unit.0)), unit.0 / 2.0 - signed)
}

/// The angle in the first quadrant of the point (`run`, `rise`).
fn slope_angle<'a>(rise: Expr<'a>, run: Expr<'a>, unit: Unit, mode: Mode) -> Expr<'a> {
    let is_steep = rise.gt(run);
    let ratio = is_steep.select(run, rise) / is_steep.select(rise, run);
    let angle = unit.convert(ATAN.odd_series(ratio, ratio * ratio, mode));
    angle.unless(is_steep, unit.0 / 2.0 - angle).unless(rise.eq(run), unit.0 / 4.0)
}

pub fn atan(x: Expr, unit: Unit, mode: Mode) -> Expr {
    slope_angle(x.abs(), x.like(1), unit, mode).copysign(x)
}

pub fn atan2<'a>(y: Expr<'a>, x: Expr<'a>, unit: Unit, mode: Mode) -> Expr<'a> {
    let angle = slope_angle(y.abs(), x.abs(), unit, mode).unless(x.eq(0) & y.eq(0), 0);
    // On the vertical axis both branches give a right angle.
    angle.unless(x.sign_bit(), unit.0 - angle).copysign(y)
}
