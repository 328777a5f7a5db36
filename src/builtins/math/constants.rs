//! The two kinds of constant in `coefficients.rs`, and how they are applied.

use super::mode::{Accuracy, Mode};
use crate::emit::expr::Expr;

/// A minimax polynomial `P`, fitted once for each precision that uses it. Coefficients start at the constant
/// term.
pub struct Polynomial {
    /// For [`Accuracy::Coarse`].
    pub coarse: &'static [f64],
    pub float: &'static [f64],
    pub double: &'static [f64],
}

impl Polynomial {
    /// The coefficients for full accuracy in the type of `x`.
    pub fn coefficients_for(&self, x: Expr) -> &'static [f64] {
        if x.is_double() { self.double } else { self.float }
    }

    /// `P(x)`.
    pub fn at<'a>(&self, x: Expr<'a>, mode: Mode) -> Expr<'a> {
        let is_coarse = mode.accuracy == Accuracy::Coarse;
        evaluate(x, if is_coarse { self.coarse } else { self.coefficients_for(x) })
    }

    /// `x + x³ P(x²)`. The leading term is exact and is added last, so the rounding errors inside `P` count
    /// only in proportion to the second term.
    pub fn odd_series<'a>(&self, x: Expr<'a>, square: Expr<'a>, mode: Mode) -> Expr<'a> {
        let cube = x * square;
        cube.mul_add(self.at(square, mode), x)
    }
}

/// Horner's rule. A long polynomial runs its even and odd terms side by side, to halve the latency. The two
/// leading terms still come last, because they decide the rounding error.
fn evaluate<'a>(x: Expr<'a>, coefficients: &[f64]) -> Expr<'a> {
    const MIN_TERMS_TO_SPLIT: usize = 6;
    if let [constant, linear, higher @ ..] = coefficients
        && higher.len() >= MIN_TERMS_TO_SPLIT
    {
        let (even, odd) = even_and_odd(x * x, higher);
        let higher_terms = odd.mul_add(x, even);
        return higher_terms.mul_add(x, *linear).mul_add(x, *constant);
    }
    let (highest, lower) = coefficients.split_last().expect("a polynomial has a coefficient");
    let mut sum = x.like(*highest);
    for &coefficient in lower.iter().rev() {
        sum = sum.mul_add(x, coefficient);
    }
    sum
}

/// `E(x²)` and `O(x²)`, where `P(x) = E(x²) + x O(x²)`.
pub fn even_and_odd<'a>(square: Expr<'a>, coefficients: &[f64]) -> (Expr<'a>, Expr<'a>) {
    let even: Vec<_> = coefficients.iter().copied().step_by(2).collect();
    let odd: Vec<_> = coefficients.iter().copied().skip(1).step_by(2).collect();
    (evaluate(square, &even), evaluate(square, &odd))
}

/// A constant with more precision than one float has, as a sum of parts. The largest comes first.
pub struct SplitConstant {
    pub float: &'static [f64],
    pub double: &'static [f64],
}

impl SplitConstant {
    /// The parts in the type of `x`.
    pub fn parts_for(&self, x: Expr) -> &'static [f64] {
        if x.is_double() { self.double } else { self.float }
    }

    /// `x - count * self`, by Cody and Waite's method: subtract one part at a time.
    ///
    /// `count` is the integer nearest to `x / self`, and so small that its products with all parts but the
    /// last are exact. Then the steps in which leading bits cancel make no error, and the others round only
    /// at the scale of the result.
    pub fn subtract_multiple<'a>(&self, x: Expr<'a>, count: Expr<'a>) -> Expr<'a> {
        let mut remainder = x;
        for part in self.parts_for(x) {
            remainder = count.mul_add(-part, remainder);
        }
        remainder
    }
}
