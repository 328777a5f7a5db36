//! Rounding a float to an integer with one addition.
//!
//! Let a float have `f` fraction bits. Between 2^f and 2^(f+1) its last place is 1, so adding 1.5·2^f to a
//! number below 2^(f-1) in magnitude rounds that number to an integer. The integer is then in the low bits of
//! the sum, in two's complement, and subtracting the constant again gives it as a float. This needs no
//! rounding or conversion instruction, which some vector units lack.

use crate::emit::expr::Expr;

/// 1.5·2^f for the type of `x`.
pub fn rounding_constant(x: Expr) -> f64 {
    1.5 * 2f64.powi(x.fraction_bits())
}

/// An integer `n`, in two forms.
#[derive(Clone, Copy)]
pub struct NearestInt<'a> {
    /// As a float.
    pub value: Expr<'a>,
    /// An unsigned integer as wide as the float. It equals `n` only modulo 2^(f-1).
    pub bits: Expr<'a>,
}

impl<'a> NearestInt<'a> {
    /// The integer nearest to `x * factor`, which must be below 2^(f-1) in magnitude. If the product is
    /// rounded before it is added, a near tie may go to the other neighbour.
    pub fn of_product(x: Expr<'a>, factor: f64) -> Self {
        let sum = x.mul_add(factor, rounding_constant(x));
        Self { value: sum - rounding_constant(x), bits: sum.as_unsigned() }
    }

    /// `2^(n + offset)`, which must be normal.
    pub fn power_of_two(self, offset: i32) -> Expr<'a> {
        self.value.with_exponent_field(self.bits + (self.value.bias() + offset))
    }

    /// `x * 2^n`, for `x` near 1 and `|n|` up to 1.5 times the exponent bias.
    ///
    /// 2^n itself may be out of range, so it is applied as two factors of about 2^(n/2). The first product is
    /// exact, and the second overflows, or rounds to a subnormal number, as the true result does.
    pub fn scale(self, x: Expr<'a>) -> Expr<'a> {
        let sum_of_fields = self.bits + 2 * x.bias();
        let first_field = sum_of_fields >> 1;
        let half_scaled = x * x.with_exponent_field(first_field);
        half_scaled * x.with_exponent_field(sum_of_fields - first_field)
    }
}
