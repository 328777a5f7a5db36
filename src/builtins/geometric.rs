//! The geometric functions. Halves are computed as floats.

use super::overload::{returns, uniform};
use super::sharing::{expand, expand_short};
use super::site::Site;
use super::spir;
use super::table::Builtin;
use super::x86;
use crate::emit::expr::Expr;
use crate::signature::Scalar::*;
use crate::signature::{Numeric, Signature, SourceType};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("dot", measure::<2>, |x| x.in_float(|[a, b]| x.relaxed(|| (a * b).sum()))),
    Builtin::new("cross", spatial, |x| x.in_float(|[a, b]| x.relaxed(|| cross(a, b)))),
    Builtin::new("length", measure::<1>, |x| expand_short(x, |x| x.in_float(|[p]| length(x, p)))),
    Builtin::new("distance", measure::<2>, |x| expand_short(x, |x| x.in_float(|[p, q]| length(x, p - q)))),
    Builtin::new("normalize", direction, |x| x.in_float(|[p]| normalize(x, p))).unless(spir::joins_two_lanes),
    Builtin::new("fast_length", measure::<1>, |x| x.in_float(|[p]| fast_length(x, p))),
    Builtin::new("fast_distance", measure::<2>, |x| x.in_float(|[p, q]| fast_length(x, p - q))),
    Builtin::new("fast_normalize", direction, |x| x.in_float(|[p]| fast_normalize(x, p))),
];

fn point<const COUNT: usize>(signature: &Signature) -> Option<Numeric> {
    uniform::<COUNT>(signature).filter(|ty| ty.scalar.is_float() && ty.lanes <= 4)
}

fn measure<const COUNT: usize>(signature: &Signature) -> Option<SourceType> {
    point::<COUNT>(signature).map(|ty| SourceType::Numeric(ty.scalar.with_lanes(1)))
}

fn direction(signature: &Signature) -> Option<SourceType> {
    point::<1>(signature).map(SourceType::Numeric)
}

fn spatial(signature: &Signature) -> Option<SourceType> {
    point::<2>(signature).and_then(|ty| returns(ty, ty.lanes >= 3))
}

fn cross<'a>(a: Expr<'a>, b: Expr<'a>) -> Expr<'a> {
    let lanes = a.ty.lanes as usize;
    let turned = |vector: Expr<'a>| vector.swizzle([1, 2, 0, 3].into_iter().take(lanes));
    let product = a * turned(b) - turned(a) * b;
    product.shuffle(product.like(0), [1, 2, 0, 7].into_iter().take(lanes))
}

fn fast_length<'a>(x: Site<'a>, p: Expr<'a>) -> Expr<'a> {
    if p.ty.is_vector() { x.relaxed(|| (p * p).sum().sqrt()) } else { p.abs() }
}

fn fast_normalize<'a>(x: Site<'a>, p: Expr<'a>) -> Expr<'a> {
    if !p.ty.is_vector() {
        return normalize(x, p);
    }
    let squares = (p * p).sum().spread(p.ty.lanes);
    let factor = (x[0].ty.scalar == Float).then(|| x86::rough_rsqrt(squares)).flatten();
    let unit = x.relaxed(|| p * factor.unwrap_or_else(|| p.like(1.0 / squares.lane(0).sqrt())));
    squares.lt(p.ty.scalar.least_normal()).select(p, unit)
}

/// A sum of squares that may have overflowed, or lost precision to underflow. That is rare, so the
/// functions branch to a second attempt with the point scaled by a power of two.
struct Squares<'a>(Expr<'a>);

impl<'a> Squares<'a> {
    fn of(p: Expr<'a>) -> Self {
        Self((p * p).sum())
    }

    /// Below `2^-limit`, squares that were flushed to zero could matter.
    fn limit(&self) -> i32 {
        self.0.ty.scalar.max_exponent() - self.0.ty.scalar.precision() as i32 - 3
    }

    /// `usual`, unless the sum is too small, infinite or NaN.
    fn or_else(&self, usual: Expr<'a>, careful: impl FnOnce() -> Expr<'a>) -> Expr<'a> {
        let [low, high] = [2f64.powi(-self.limit()), f64::INFINITY].map(|end| self.0.like(end).as_unsigned());
        let is_unusual = (self.0.as_unsigned() - low).ge(high - low);
        usual.with(usual.builder.rarely(is_unusual.value, usual.value, || careful().value))
    }

    /// The power of two that brings the point into range, raised to `sign`.
    fn scale(&self, sign: i32) -> Expr<'a> {
        let (up, down) = (self.limit(), -(self.0.ty.scalar.max_exponent() + 5) / 2);
        self.0.lt(1).select(self.0.like(2f64.powi(sign * up)), 2f64.powi(sign * down))
    }
}

fn length<'a>(x: Site<'a>, p: Expr<'a>) -> Expr<'a> {
    if !p.ty.is_vector() || x[0].ty.scalar == Half {
        return fast_length(x, p);
    }
    let squares = Squares::of(p);
    squares.or_else(squares.0.sqrt(), || Squares::of(p * squares.scale(1)).0.sqrt() * squares.scale(-1))
}

fn normalize<'a>(x: Site<'a>, p: Expr<'a>) -> Expr<'a> {
    if !p.ty.is_vector() {
        return p.abs().gt(0).select(p.like(1).copysign(p), p);
    }
    let squares = Squares::of(p);
    // The second attempt is most of the code, so many calls share it.
    squares
        .or_else(p / squares.0.sqrt(), || expand(x, |x| x.in_float(|[p]| normalize_carefully(p))).promoted())
}

fn normalize_carefully(p: Expr) -> Expr {
    // Infinite components count as one, and then the others as zero.
    let (squares, is_infinite) = (Squares::of(p), p.is_infinite());
    let p = is_infinite.any().select(is_infinite.select(p.like(1).copysign(p), p * 0.0), p);
    let scale = is_infinite.any().select(squares.0.like(1), squares.scale(1));
    let length = Squares::of(p * scale).0.sqrt();
    // Scaling down comes last, so that small components keep their precision.
    length.eq(0).select(p, p * scale.at_least(1) / length * scale.at_most(1))
}
