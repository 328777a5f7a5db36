//! `fmod`, `remainder` and `remquo`, by exact long division. LLVM's `frem` would be a call for each lane on
//! CPUs, and is not exact on GPUs.

use super::exact::{decompose, normalized_bits, power_of_two};
use super::mode::Mode;
use super::nearest_int::NearestInt;
use super::pair::split_significand;
use crate::emit::expr::Expr;
use crate::signature::Scalar::Int;

/// `|x| = quotient * |y| + remainder`, for operands that are finite and not zero.
///
/// The two floats are scaled by the power of two that puts `|y|` in [1/2, 1), so neither overflows or is
/// subnormal.
struct Division<'a> {
    /// An integer, of which only the low bits are right.
    quotient: Expr<'a>,
    /// Exact, and smaller than `divisor` in magnitude. It may be negative.
    remainder: Expr<'a>,
    divisor: Expr<'a>,
}

/// How many bits of the quotient one round of the division produces.
///
/// With `fma`, the bound is that the estimate of a digit, which is rounded twice, stays within 1/8 of the
/// true ratio. Without `fma`, it is that a digit times either half of the divisor fits a float.
fn bits_per_digit(x: Expr, mode: Mode) -> i32 {
    if mode.has_fma { x.fraction_bits() - 4 } else { x.fraction_bits() / 2 - 1 }
}

impl<'a> Division<'a> {
    /// Long division of the mantissas, in a loop that runs until every lane has used up the difference of its
    /// exponents.
    ///
    /// Each round shifts the remainder left, estimates a digit with the divisor's reciprocal, and subtracts
    /// that multiple. The difference is smaller than the divisor, and has no bits below those of its
    /// operands. So it fits a float, and no round makes an error.
    fn of(x: Expr<'a>, y: Expr<'a>, mode: Mode) -> Self {
        /// With this difference of exponents or less, the quotient is 0, and callers take `x` for the
        /// remainder.
        const LEAST_SHIFT: i32 = -4;
        let (dividend, x_exponent) = decompose(x.abs());
        let (divisor, y_exponent) = decompose(y.abs());
        let can_divide = x.is_finite_non_zero() & y.is_finite_non_zero();
        let total_shift = can_divide.select((x_exponent - y_exponent).max(LEAST_SHIFT), LEAST_SHIFT);
        let zero = x.bits_of(0.0);
        let reciprocal = 1 / divisor;

        let last = x.builder.do_while(&[dividend.value, zero.value, total_shift.value], |phis| {
            let (remainder, quotient) = (dividend.with(phis[0]), zero.with(phis[1]));
            let remaining_shift = total_shift.with(phis[2]);

            let shift = remaining_shift.min(bits_per_digit(x, mode));
            let shifted = remainder * power_of_two(x, shift);
            let digit = NearestInt::of_product(shifted * reciprocal, 1.0);
            let remainder = subtract_exactly(shifted, digit.value, divisor, mode);
            let shifted_quotient = quotient << shift.max(0).convert(quotient.ty.scalar);
            let remaining_shift = remaining_shift - shift;
            let quotient = shifted_quotient + digit.bits;

            let repeats = remaining_shift.gt(0).any();
            (vec![remainder.value, quotient.value, remaining_shift.value], repeats.value)
        });
        Self { remainder: x.with(last[0]), quotient: zero.with(last[1]), divisor }
    }
}

/// `dividend - digit * divisor`, without rounding the product.
fn subtract_exactly<'a>(dividend: Expr<'a>, digit: Expr<'a>, divisor: Expr<'a>, mode: Mode) -> Expr<'a> {
    if mode.has_fma {
        return (-digit).fma(divisor, dividend);
    }
    let parts = split_significand(divisor);
    dividend - digit * parts.high - digit * parts.low
}

/// Undoes the scaling of a [`Division`]'s `remainder`, gives it the sign of `x`, and adds the edge cases: `x`
/// where `result_is_x`, and NaN for an infinite `x` or a zero `y`. A true remainder always fits a float, so
/// this is exact.
fn unscale<'a>(remainder: Expr<'a>, result_is_x: Expr<'a>, x: Expr<'a>, y: Expr<'a>) -> Expr<'a> {
    // The scale comes from the bits of `y`. One made from its exponent would be tiny, and so slow, in a lane
    // that holds zero or is unused.
    let (y_bits, is_subnormal) = normalized_bits(y.abs());
    let y_leading_bit = (y_bits & y.exponent_mask()).bitcast(y.ty.scalar);
    // The divisor's own leading bit is 1/2, and a subnormal `y` was multiplied by 2^fraction_bits.
    let adjustment = y.like(2).replace_if(is_subnormal, 2f64.powi(1 - y.fraction_bits()));
    let result = (remainder * adjustment * y_leading_bit).xor_sign(x).replace_if(result_is_x, x);
    let is_defined = x.abs().lt(f64::INFINITY) & y.abs().gt(0);
    result.replace_if(!is_defined, f64::NAN)
}

/// The remainder for a truncated quotient, which is exact for any operands.
pub fn fmod<'a>(x: Expr<'a>, y: Expr<'a>, mode: Mode) -> Expr<'a> {
    let Division { remainder, divisor, .. } = Division::of(x, y, mode);
    let non_negative = remainder.replace_if(remainder.lt(0), remainder + divisor);
    let result_is_x = x.abs().lt(y.abs());
    unscale(non_negative, result_is_x, x, y)
}

/// The remainder for a quotient that is rounded to nearest even, which is exact for any operands. The second
/// result is the low seven bits of that quotient, with its sign.
pub fn remquo<'a>(x: Expr<'a>, y: Expr<'a>, mode: Mode) -> (Expr<'a>, Expr<'a>) {
    const QUOTIENT_MASK: i32 = 0x7f;
    let Division { quotient, remainder, divisor } = Division::of(x, y, mode);

    // The last digit was an estimate, so the quotient may be one away from the nearest.
    let twice_remainder = remainder.abs() * 2;
    let is_past_half = twice_remainder.gt(divisor);
    let is_odd_tie = twice_remainder.eq(divisor) & (quotient & 1).ne(0);
    let is_off_by_one = is_past_half | is_odd_tie;
    let quotient_step = is_off_by_one.select(remainder.lt(0).to_mask(quotient.ty.scalar) | 1, 0);

    let is_within_half_of_y = (x.abs() * 2).le(y.abs()) & x.abs().lt(y.abs());
    let result_is_x = is_within_half_of_y | y.is_infinite();
    let nearest = remainder.replace_if(is_off_by_one, remainder - divisor.copysign(remainder));
    let result = unscale(nearest, result_is_x, x, y);

    let low_bits = ((quotient + quotient_step) & QUOTIENT_MASK).convert(Int);
    let is_negative = x.sign_bit() ^ y.sign_bit();
    (result, low_bits.replace_if(is_negative, -low_bits))
}

/// The first result of [`remquo`].
pub fn remainder<'a>(x: Expr<'a>, y: Expr<'a>, mode: Mode) -> Expr<'a> {
    remquo(x, y, mode).0
}
