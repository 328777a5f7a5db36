//! Double-word arithmetic: a number of about twice the precision, as the unevaluated sum of two floats.
//!
//! The claims of exactness assume rounding to nearest, and no overflow or underflow.

use super::mode::Mode;
use crate::emit::expr::Expr;

/// `high + low`, where `low` is far smaller than `high`.
#[derive(Clone, Copy)]
pub struct Pair<'a> {
    pub high: Expr<'a>,
    pub low: Expr<'a>,
}

impl<'a> Pair<'a> {
    /// Dekker's Fast2Sum: the rounded sum and its rounding error. It is exact if `large` is zero, or has no
    /// smaller an exponent than `small`.
    pub fn fast_two_sum(large: Expr<'a>, small: Expr<'a>) -> Self {
        let high = large + small;
        let small_in_high = high - large;
        Self { high, low: small - small_in_high }
    }

    /// Knuth's 2Sum: the rounded sum and its rounding error. It is exact for operands in either order.
    pub fn two_sum(a: Expr<'a>, b: Expr<'a>) -> Self {
        let high = a + b;
        let b_in_high = high - a;
        let a_in_high = high - b_in_high;
        Self { high, low: (a - a_in_high) + (b - b_in_high) }
    }

    /// The rounded product and its rounding error, as accurate as [`residual`] makes it.
    pub fn two_product(a: Expr<'a>, b: Expr<'a>, mode: Mode) -> Self {
        let high = a * b;
        Self { high, low: residual(a, b, -high, mode) }
    }

    /// Adds a number of about the magnitude of `low`, whose rounding is therefore negligible.
    pub fn add_to_low(self, small: Expr<'a>) -> Self {
        Self { high: self.high, low: self.low + small }
    }

    /// The product with one float. Only the term of `low` is rounded.
    pub fn times_float(self, factor: Expr<'a>, mode: Mode) -> Self {
        let product = Self::two_product(self.high, factor, mode);
        Self { high: product.high, low: self.low.mul_add(factor, product.low) }
    }

    /// The product with another pair. That of the two `low`s is too small to matter, and is left out.
    pub fn times(self, other: Self, mode: Mode) -> Self {
        let product = self.times_float(other.high, mode);
        Self { high: product.high, low: self.high.mul_add(other.low, product.low) }
    }
}

/// `a * b + c`, where `c` nearly cancels the product, so that rounding the product first would lose the
/// result.
///
/// Without `fma` this is Dekker's product: each factor is split in two, and `c` meets the largest partial
/// product first. The partial products are exact, except that for `double` the smallest may round in its last
/// bit. So the error is of the order of the product's last place, times 2^-precision.
pub fn residual<'a>(a: Expr<'a>, b: Expr<'a>, c: Expr<'a>, mode: Mode) -> Expr<'a> {
    if mode.has_fma {
        return a.fma(b, c);
    }
    let (a, b) = (split_significand(a), split_significand(b));
    a.high * b.high + c + a.high * b.low + a.low * b.high + a.low * b.low
}

/// Splits `x` exactly: into 12 and 12 bits for `float`, or 26 and 27 for `double`. It masks the bits, because
/// the multiplication of Veltkamp's split can overflow.
pub fn split_significand(x: Expr) -> Pair {
    let low_bits = x.ty.scalar.precision().div_ceil(2);
    let high = (x.as_signed() & (-1i64 << low_bits)).bitcast(x.ty.scalar);
    Pair { high, low: x - high }
}
