//! Powers and roots.

use super::exponential::{exp2, split_exp};
use super::logarithm::{log2, precise_log};
use super::mode::{Accuracy, Mode};
use super::pair::{Pair, cancel};
use crate::emit::expr::Expr;
use crate::signature::Scalar::{Float, Int};

/// `e^(y ln x)`, with the edge cases that follow from that formula. `y` may have a `small` second part.
fn power<'a>(x: Expr<'a>, y: Expr<'a>, small: Option<Expr<'a>>, mode: Mode) -> Expr<'a> {
    if mode.accuracy != Accuracy::Full {
        return exp2(y * log2(x, mode.inner()), mode);
    }
    let log = precise_log(x, mode.inner());
    let product = match small {
        Some(low) => log.times(Pair { high: y, low }, mode),
        None => log.scaled(y, mode),
    };
    let (octaves, factor) = split_exp(product, mode);
    octaves.scale(factor)
}

/// The value of `y`, if it is a constant so small that multiplying so often stays within 16 ULP.
pub fn small_count(y: Expr) -> Option<u32> {
    (1..=8).find(|&count| y.value == y.like(count).value)
}

pub fn repeated_product(x: Expr, count: u32) -> Expr {
    if count == 1 {
        return x;
    }
    let root = repeated_product(x, count / 2);
    if count.is_multiple_of(2) { root * root } else { root * root * x }
}

pub fn powr<'a>(x: Expr<'a>, y: Expr<'a>, mode: Mode) -> Expr<'a> {
    power(x, y, None, mode)
}

pub fn pow<'a>(x: Expr<'a>, y: Expr<'a>, mode: Mode) -> Expr<'a> {
    // A finite power this large has the same effect as an infinite one, except on 1.
    let huge = 2f64.powi(x.fraction_bits() + 14);
    let size = power(x.abs(), if mode.finite { y } else { y.within(-huge, huge) }, None, mode);
    let is_whole = y.is_whole();
    let signed = size.unless(is_whole & !(y * 0.5).is_whole(), size.copysign(x));
    if mode.finite {
        return signed.unless(y.eq(0), 1);
    }
    signed.unless(x.lt(0) & x.gt(f64::NEG_INFINITY) & !is_whole, f64::NAN).unless(y.eq(0) | x.eq(1), 1)
}

fn is_odd(count: Expr) -> Expr {
    (count & 1).ne(0)
}

pub fn pown<'a>(x: Expr<'a>, count: Expr<'a>, mode: Mode) -> Expr<'a> {
    let size = if x.is_double() {
        power(x.abs(), count.convert(x.ty.scalar), None, mode)
    } else {
        let exact = Pair::ordered_sum((count & !255).convert(Float), (count & 255).convert(Float));
        power(x.abs(), exact.high, Some(exact.low), mode)
    };
    size.unless(is_odd(count), size.copysign(x)).unless(count.eq(0), 1)
}

pub fn rootn<'a>(x: Expr<'a>, count: Expr<'a>, mode: Mode) -> Expr<'a> {
    let degree = count.convert(x.ty.scalar);
    let inverse = 1 / degree;
    // The specification relaxes no root.
    let mode = Mode { accuracy: Accuracy::Full, ..mode };
    let size = power(x.abs(), inverse, Some(cancel(-inverse, degree, x.like(1), mode) * inverse), mode);
    is_odd(count).select(size.copysign(x), size.unless(x.lt(0) | count.eq(0), f64::NAN))
}

pub fn cbrt(x: Expr, _: Mode) -> Expr {
    let x = x.flushed_as_by_neon();
    // Towards 1, so that nothing is subnormal or overflows.
    let is_small = x.abs().lt(1);
    let scale = |power: i32| x.like(2f64.powi(-power)).unless(is_small, 2f64.powi(power));
    // Zero would lead to subnormal numbers, which are slow.
    let size = (x.abs() * scale(60)).at_least(x.ty.scalar.least_normal() * 256.0);
    // A third of the exponent and of the fraction's top bits gives the root within 3.3%.
    let spare = x.bits() - 32;
    let third = ((size.as_unsigned() >> spare).convert(Int).convert(Float) * (1.0 / 3.0)).convert(Int);
    let offset = x.bits_of(0.983) - x.bits_of(1.0) / 3;
    let mut root = ((third.as_unsigned().convert(offset.ty.scalar) << spare) + offset).bitcast(x.ty.scalar);
    // Halley's steps triple the good bits, and Newton's doubles them with little rounding error.
    for _ in 0..x.bits() / 32 {
        let cube = root * root * root;
        root = root * (size.mul_add(2, cube) / cube.mul_add(2, size));
    }
    root = (size / (root * root) - root).mul_add(1.0 / 3.0, root);
    x.is_ordinary().select((root * scale(-20)).copysign(x), x)
}

pub fn hypot<'a>(x: Expr<'a>, y: Expr<'a>, mode: Mode) -> Expr<'a> {
    let larger =
        x.abs().at_least(y.abs()).at_least(x.ty.scalar.least_normal()).at_most(2f64.powi(x.bias() - 1));
    let unit = (larger.as_unsigned() & x.bits_of(f64::INFINITY)).bitcast(x.ty.scalar);
    let [a, b] = [x, y].map(|side| side * unit.inverse_power_of_two());
    let length = a.mul_add(a, b * b).sqrt() * unit;
    if mode.finite { length } else { length.unless(x.is_infinite() | y.is_infinite(), f64::INFINITY) }
}
