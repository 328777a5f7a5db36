//! Argument reduction for the trigonometric functions: `x = k π/2 + r`, with `|r|` at most a little over π/4.
//!
//! The difficulty is cancellation. Where `x` is close to a multiple of π/2, all its leading bits vanish from
//! `r`, and yet `r` must have a small relative error. So π/2 is needed to far more bits than `x` has.

use std::f64::consts::{FRAC_2_PI, FRAC_PI_2, PI};

use super::coefficients::{HALF_PI, TWO_OVER_PI_WINDOWS};
use super::mode::{Accuracy, Mode};
use super::nearest_int::{NearestInt, rounding_constant};
use crate::builtins::rounding::Rounding;
use crate::emit::expr::Expr;
use crate::signature::Scalar::{Double, Float, UInt};

#[derive(Clone, Copy)]
pub struct Reduced<'a> {
    /// An unsigned integer as wide as `r`, whose low two bits are those of `k`.
    pub quadrant: Expr<'a>,
    /// In radians.
    pub r: Expr<'a>,
}

/// Which lanes are beyond the domain of [`subtract_half_pi_multiple`].
pub fn exceeds_cody_waite(x: Expr) -> Expr {
    x.abs().gt(2f64.powi(if x.is_double() { 20 } else { 16 }))
}

/// `x - k π/2` by Cody and Waite's method: subtract `k` times each part of π/2 in turn. The domain is `|x|`
/// up to 2^16 for `float` and 2^20 for `double`, with `k` an integer within about 1 of `x / (π/2)`.
///
/// In each of the three forms, no product is rounded in a step that cancels the leading bits of `x`:
///
/// - `double`: the first three of four parts have 33 bits, so their products are exact while `k < 2^20`. The
///   parts hold 152 bits of π/2.
/// - `float` with `fma`: three parts of 24 bits. A fused step rounds only its result.
/// - `float` without: two steps in `double`, of which the first is exact. They hold 86 bits of π/2.
pub fn subtract_half_pi_multiple<'a>(x: Expr<'a>, k: Expr<'a>, mode: Mode) -> Expr<'a> {
    if x.is_double() {
        return HALF_PI.subtract_multiple(x, k);
    }
    if mode.has_fma {
        let mut r = x;
        for &part in HALF_PI.float {
            r = k.fma(x.like(-part), r);
        }
        return r;
    }
    let (high, low) = (HALF_PI.double[0], HALF_PI.double[1] + HALF_PI.double[2]);
    let wide_k = k.convert(Double);
    let after_high = wide_k.mul_add(-high, x.convert(Double));
    wide_k.mul_add(-low, after_high).convert(Float)
}

/// Reduces an `x` that is in the domain of [`subtract_half_pi_multiple`].
fn cody_waite(x: Expr, mode: Mode) -> Reduced {
    let k = NearestInt::of_product(x, FRAC_2_PI);
    Reduced { quadrant: k.bits, r: subtract_half_pi_multiple(x, k.value, mode) }
}

/// Payne and Hanek's reduction, for any `float` that is not negative. It computes `x · 2/π` modulo 4, in
/// `double`.
///
/// A large `x` is a multiple of a large power of two. So the leading bits of 2/π contribute only multiples of
/// 4, which are whole turns, and can be left out. [`window_of_two_over_pi`] gives the bits that matter, as
/// three parts:
///
/// | Part | Bits | Its product with the 24 bits of `x` |
/// |---|---|---|
/// | `high` | 29 | Exact, and below 2^51, so that the rounding constant can take its integer part |
/// | `middle` | 29 | Exact, and below 2^22 |
/// | `low` | 53 | Below 2^-7, so that it is rounded by less than 2^-60 |
///
/// Integer parts are taken out exactly. The sums that remain are rounded by at most 2^-52 of a quarter turn,
/// and mostly not at all. That this is small beside `r` even for the floats closest to a multiple of π/2 is
/// not proved here, but measured, on every `float`.
fn payne_hanek(x: Expr) -> Reduced {
    let x = x.convert(Double);
    let [high, middle, low] = window_of_two_over_pi(x);

    // Both values of `k` still have the rounding constant added, so that their low bits are the quadrant.
    let partial_k = x.mul_add(high, rounding_constant(x));
    let fraction_of_high = x.mul_add(high, rounding_constant(x) - partial_k);
    let beyond_partial_k = x.mul_add(middle, fraction_of_high);
    let k = beyond_partial_k + partial_k;
    let beyond_k = beyond_partial_k - (k - partial_k);

    // `low` has no say in `k`, so this may be 2^-7 over a half. The polynomials allow for that.
    let quarter_turns = x.mul_add(low, beyond_k);
    let r = quarter_turns * FRAC_PI_2;
    Reduced { quadrant: k.as_unsigned().convert(UInt), r: r.convert(Float) }
}

/// The parts of 2/π for each lane of `x`. Selects take the place of a table in memory, so that it vectorises.
fn window_of_two_over_pi(x: Expr) -> [Expr; 3] {
    let [(_, first_window), later_windows @ ..] = TWO_OVER_PI_WINDOWS;
    let mut parts = first_window.map(|part| x.like(part));
    for (least_x, window) in later_windows {
        let applies = x.ge(least_x);
        for (part, replacement) in parts.iter_mut().zip(window) {
            *part = part.replace_if(applies, replacement);
        }
    }
    parts
}

/// Reduces an angle in radians that is not negative. Only a `float` at full accuracy may exceed Cody and
/// Waite's domain.
pub fn reduce_radians(x: Expr, mode: Mode) -> Reduced {
    if x.is_double() || mode.accuracy != Accuracy::Full {
        return cody_waite(x, mode);
    }
    if mode.avoids_branches {
        return payne_hanek(x);
    }
    // The long method runs only if some lane needs it.
    let usual = cody_waite(x, mode);
    let is_large = exceeds_cody_waite(x);
    let merged = x.builder.if_rarely(is_large.any().value, &[usual.quadrant.value, usual.r.value], || {
        let large = payne_hanek(x);
        let quadrant = usual.quadrant.replace_if(is_large, large.quadrant);
        let r = usual.r.replace_if(is_large, large.r);
        vec![quadrant.value, r.value]
    });
    Reduced { quadrant: usual.quadrant.with(merged[0]), r: usual.r.with(merged[1]) }
}

/// Reduces the angle `π x`, for any `x` that is not negative.
///
/// The period is 2 and a quadrant is 1/2, so both subtractions are exact. The only errors are those of π and
/// of the product with it.
pub fn reduce_half_turns(x: Expr) -> Reduced {
    let whole_turns = (x * 0.5).round_to_whole(Rounding::NearestEven);
    let within_turn = whole_turns.mul_add(-2, x);
    let k = NearestInt::of_product(within_turn, 2.0);
    Reduced { quadrant: k.bits, r: k.value.mul_add(-0.5, within_turn) * PI }
}
