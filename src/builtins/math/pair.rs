//! Numbers of about twice the precision, as the sum of two floats.

use super::mode::Mode;
use crate::emit::expr::Expr;

#[derive(Clone, Copy)]
pub struct Pair<'a> {
    pub high: Expr<'a>,
    pub low: Expr<'a>,
}

impl<'a> Pair<'a> {
    /// Exact, if `large` is zero or has no smaller an exponent than `small`.
    pub fn ordered_sum(large: Expr<'a>, small: Expr<'a>) -> Self {
        let high = large + small;
        Self { high, low: small - (high - large) }
    }

    /// Exact.
    pub fn sum(a: Expr<'a>, b: Expr<'a>) -> Self {
        let high = a + b;
        let b_part = high - a;
        Self { high, low: (a - (high - b_part)) + (b - b_part) }
    }

    pub fn product(a: Expr<'a>, b: Expr<'a>, mode: Mode) -> Self {
        let high = a * b;
        Self { high, low: cancel(a, b, -high, mode) }
    }

    pub fn plus_small(self, small: Expr<'a>) -> Self {
        Self { low: self.low + small, ..self }
    }

    pub fn scaled(self, factor: Expr<'a>, mode: Mode) -> Self {
        let product = Self::product(self.high, factor, mode);
        Self { low: self.low.mul_add(factor, product.low), ..product }
    }

    pub fn times(self, other: Self, mode: Mode) -> Self {
        let product = self.scaled(other.high, mode);
        Self { low: self.high.mul_add(other.low, product.low), ..product }
    }
}

/// `a * b + c` where the two nearly cancel, to about twice the precision of the product.
pub fn cancel<'a>(a: Expr<'a>, b: Expr<'a>, c: Expr<'a>, mode: Mode) -> Expr<'a> {
    if mode.fused {
        return a.fused(b, c);
    }
    let (a, b) = (halves(a), halves(b));
    a.high * b.high + c + a.high * b.low + a.low * b.high + a.low * b.low
}

/// Splits the significant bits. A mask, unlike Veltkamp's product, cannot overflow.
pub fn halves(x: Expr) -> Pair {
    let high = (x.as_signed() & (-1i64 << (x.ty.scalar.precision().div_ceil(2)))).bitcast(x.ty.scalar);
    Pair { high, low: x - high }
}
