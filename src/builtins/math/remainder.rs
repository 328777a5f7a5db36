//! Remainders. `frem` would be a call for each lane on CPUs, and is not exact on GPUs.

use super::arithmetic::Whole;
use super::exact::{decompose, normal_bits, power_of_two};
use super::mode::Mode;
use super::pair::halves;
use crate::emit::expr::Expr;
use crate::signature::Scalar::Int;

/// `|x| = quotient * |y| + rest`, for ordinary numbers. `rest` is exact, signed, and smaller than `|y|`.
struct Division<'a> {
    /// Its low bits.
    quotient: Expr<'a>,
    /// This and `divisor` are in units that put `|y|` between 1/2 and 1, so that neither overflows or is subnormal.
    rest: Expr<'a>,
    divisor: Expr<'a>,
}

impl<'a> Division<'a> {
    /// Long division of the mantissas, by as many bits at a time as keep the products exact.
    fn of(x: Expr<'a>, y: Expr<'a>, mode: Mode) -> Self {
        let ((dividend, x_exponent), (divisor, y_exponent)) = (decompose(x.abs()), decompose(y.abs()));
        let stride = if mode.fused { x.fraction_bits() - 4 } else { x.fraction_bits() / 2 - 1 };
        // Far below `y`, only the quotient of 0 is used.
        let gap = (x.is_ordinary() & y.is_ordinary()).select((x_exponent - y_exponent).max(-4), -4);
        let (start, inverse) = ([dividend, x.bits_of(0.0), gap], 1 / divisor);
        let last = x.builder.do_while(&start.map(|part| part.value), |current| {
            let [rest, quotient, gap] = std::array::from_fn(|index| start[index].with(current[index]));
            let step = gap.min(stride);
            let scaled = rest * power_of_two(x, step);
            let digit = Whole::near(scaled * inverse, 1.0);
            let rest = if mode.fused {
                (-digit.value).fused(divisor, scaled)
            } else {
                let parts = halves(divisor);
                scaled - digit.value * parts.high - digit.value * parts.low
            };
            let quotient = quotient << step.max(0).convert(quotient.ty.scalar);
            let gap = gap - step;
            (vec![rest.value, (quotient + digit.bits).value, gap.value], gap.gt(0).any().value)
        });
        Self { rest: x.with(last[0]), quotient: start[1].with(last[1]), divisor }
    }
}

/// `rest` at its true scale and with the sign of `x`, or `x` where it is `unchanged`.
fn finish<'a>(rest: Expr<'a>, unchanged: Expr<'a>, x: Expr<'a>, y: Expr<'a>) -> Expr<'a> {
    // Unlike a power made from the exponent, this one is not tiny in a lane that holds zero or is spare.
    let (bits, is_subnormal) = normal_bits(y.abs());
    let top_bit = (bits & y.bits_of(f64::INFINITY)).bitcast(y.ty.scalar);
    let size = rest * y.like(2).unless(is_subnormal, 2f64.powi(1 - y.fraction_bits())) * top_bit;
    size.flip_sign(x).unless(unchanged, x).unless(!has_remainder(x, y), f64::NAN)
}

fn has_remainder<'a>(x: Expr<'a>, y: Expr<'a>) -> Expr<'a> {
    x.abs().lt(f64::INFINITY) & y.abs().gt(0)
}

pub fn fmod<'a>(x: Expr<'a>, y: Expr<'a>, mode: Mode) -> Expr<'a> {
    let Division { rest, divisor, .. } = Division::of(x, y, mode);
    finish(rest.unless(rest.lt(0), rest + divisor), x.abs().lt(y.abs()), x, y)
}

/// The remainder, and seven bits of the quotient with its sign.
pub fn remquo<'a>(x: Expr<'a>, y: Expr<'a>, mode: Mode) -> (Expr<'a>, Expr<'a>) {
    let Division { quotient, rest, divisor } = Division::of(x, y, mode);
    let twice = rest.abs() * 2;
    let is_off = twice.gt(divisor) | twice.eq(divisor) & (quotient & 1).ne(0);
    let step = is_off.select(rest.lt(0).to_mask(quotient.ty.scalar) | 1, 0);
    let unchanged = (x.abs() * 2).le(y.abs()) & x.abs().lt(y.abs()) | y.is_infinite();
    let remainder = finish(rest.unless(is_off, rest - divisor.copysign(rest)), unchanged, x, y);
    let count = ((quotient + step) & 127).convert(Int);
    (remainder, count.unless(x.sign_bit() ^ y.sign_bit(), -count))
}
