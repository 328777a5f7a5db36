//! The geometric functions. Halves are computed as floats, in which their squares neither overflow nor
//! underflow.
//!
//! `dot` and `cross` are their plain formulas: the specification bounds only their absolute error, in terms
//! of the largest component. The others rest on a [`SumOfSquares`].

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
    Builtin::new("dot", to_scalar::<2>, |x| x.in_float(|[a, b]| x.relaxed(|| (a * b).sum()))),
    Builtin::new("cross", three_dimensional, |x| x.in_float(|[a, b]| x.relaxed(|| cross(a, b)))),
    Builtin::new("length", to_scalar::<1>, |x| expand_short(x, |x| x.in_float(|[p]| length(x, p)))),
    Builtin::new("distance", to_scalar::<2>, |x| expand_short(x, |x| x.in_float(|[p, q]| length(x, p - q)))),
    Builtin::new("normalize", to_vector, |x| x.in_float(|[p]| normalize(x, p))).unless(spir::joins_two_lanes),
    Builtin::new("fast_length", to_scalar::<1>, |x| x.in_float(|[p]| fast_length(x, p))),
    Builtin::new("fast_distance", to_scalar::<2>, |x| x.in_float(|[p, q]| fast_length(x, p - q))),
    Builtin::new("fast_normalize", to_vector, |x| x.in_float(|[p]| fast_normalize(x, p))),
];

/// The type of `COUNT` parameters that all have the same one, of up to four floats.
fn point_type<const COUNT: usize>(signature: &Signature) -> Option<Numeric> {
    uniform::<COUNT>(signature).filter(|ty| ty.scalar.is_float() && ty.lanes <= 4)
}

fn to_scalar<const COUNT: usize>(signature: &Signature) -> Option<SourceType> {
    let ty = point_type::<COUNT>(signature)?;
    Some(SourceType::Numeric(ty.scalar.with_lanes(1)))
}

fn to_vector(signature: &Signature) -> Option<SourceType> {
    point_type::<1>(signature).map(SourceType::Numeric)
}

fn three_dimensional(signature: &Signature) -> Option<SourceType> {
    let ty = point_type::<2>(signature)?;
    returns(ty, ty.lanes >= 3)
}

/// `(a * b.yzx - a.yzx * b).yzx`, which is the usual formula with one shuffle fewer. A fourth lane is zero.
fn cross<'a>(a: Expr<'a>, b: Expr<'a>) -> Expr<'a> {
    const YZXW: [u32; 4] = [1, 2, 0, 3];
    const YZX_AND_LAST_OF_SECOND: [u32; 4] = [1, 2, 0, 7];
    let lanes = a.ty.lanes as usize;
    let rotate = |vector: Expr<'a>| vector.swizzle(YZXW.into_iter().take(lanes));
    let zxy = a * rotate(b) - rotate(a) * b;
    zxy.shuffle(zxy.like(0), YZX_AND_LAST_OF_SECOND.into_iter().take(lanes))
}

/// The root of the sum of squares, with no care for overflow or underflow.
fn fast_length<'a>(site: Site<'a>, p: Expr<'a>) -> Expr<'a> {
    if p.ty.is_vector() { site.relaxed(|| (p * p).sum().sqrt()) } else { p.abs() }
}

/// `p` times the reciprocal of its length, for a sum of squares that does not overflow. The limit is
/// 8,192 ULP, or 10 good bits, so x86's estimate of 11 bits serves.
fn fast_normalize<'a>(site: Site<'a>, p: Expr<'a>) -> Expr<'a> {
    if !p.ty.is_vector() {
        return normalize(site, p);
    }
    let sum_of_squares = (p * p).sum().spread(p.ty.lanes);
    let may_estimate = site[0].ty.scalar == Float && site.has_cpu_vectors();
    let estimate = if may_estimate { x86::estimate_rsqrt(sum_of_squares) } else { None };
    let unit_vector = site.relaxed(|| match estimate {
        Some(estimate) => p * estimate,
        None => p * (1.0 / sum_of_squares.lane(0).sqrt()),
    });
    // The specification allows `p` itself where the sum is below the least normal number.
    sum_of_squares.lt(p.ty.scalar.least_normal()).select(p, unit_vector)
}

/// The sum of the squares of a point's components.
///
/// The terms are positive, and each passes through at most three roundings. A square root halves that error
/// and adds one rounding. But the sum may overflow, or lose its terms to underflow. That is rare, so the
/// functions branch to a second attempt, with the point scaled by a power of two. Code that will be widened
/// has no branch: it always scales, but as a rule by 1, which gives the same bits.
struct SumOfSquares<'a> {
    sum: Expr<'a>,
}

impl<'a> SumOfSquares<'a> {
    fn of(p: Expr<'a>) -> Self {
        Self { sum: (p * p).sum() }
    }

    /// The exponent of the least sum that is accurate: -100 for `float`. From there up, even four squares
    /// that were flushed to zero amount to no more than one rounding.
    fn least_accurate_exponent(&self) -> i32 {
        let scalar = self.sum.ty.scalar;
        let least_normal_exponent = 1 - scalar.max_exponent();
        least_normal_exponent + 2 + scalar.precision() as i32
    }

    /// Whether the sum is too small, infinite or NaN.
    fn is_inaccurate(&self) -> Expr<'a> {
        let least = self.sum.like(2f64.powi(self.least_accurate_exponent())).as_unsigned();
        let infinity = self.sum.like(f64::INFINITY).as_unsigned();
        // One unsigned comparison of the bits tests both ends of the range.
        (self.sum.as_unsigned() - least).ge(infinity - least)
    }

    /// `usual`, unless the sum is inaccurate. Then a branch computes `second_attempt`.
    fn if_accurate(&self, usual: Expr<'a>, second_attempt: impl FnOnce() -> Expr<'a>) -> Expr<'a> {
        usual.with(usual.builder.rarely(self.is_inaccurate().value, usual.value, || second_attempt().value))
    }

    /// The exponents of the factors for a point whose sum is too small, and too large. With the first, the
    /// square of the least subnormal number is accurate. With the second, four squares of the greatest number
    /// do not overflow.
    fn scale_exponents(&self) -> (i32, i32) {
        (-self.least_accurate_exponent(), -(self.sum.ty.scalar.max_exponent() + 5) / 2)
    }

    /// The power of two that brings the point into range.
    fn scale(&self) -> Expr<'a> {
        let (if_small, if_large) = self.scale_exponents();
        self.power_of_two(if_small, if_large)
    }

    fn inverse_scale(&self) -> Expr<'a> {
        let (if_small, if_large) = self.scale_exponents();
        self.power_of_two(-if_small, -if_large)
    }

    fn power_of_two(&self, if_small: i32, if_large: i32) -> Expr<'a> {
        self.sum.lt(1).select(self.sum.like(2f64.powi(if_small)), 2f64.powi(if_large))
    }
}

/// The root of the [`SumOfSquares`], for any point. It overflows or underflows only if the true length does.
fn length<'a>(site: Site<'a>, p: Expr<'a>) -> Expr<'a> {
    if !p.ty.is_vector() || site[0].ty.scalar == Half {
        return fast_length(site, p);
    }
    let squares = SumOfSquares::of(p);
    let scaled_length = |scale: Expr<'a>| SumOfSquares::of(p * scale).sum.sqrt();
    squares.if_accurate(squares.sum.sqrt(), || scaled_length(squares.scale()) * squares.inverse_scale())
}

/// `p` divided by its length, for any point. The division adds one rounding to the error of [`length`].
fn normalize<'a>(site: Site<'a>, p: Expr<'a>) -> Expr<'a> {
    if !p.ty.is_vector() {
        return p.abs().gt(0).select(p.like(1).copysign(p), p);
    }
    let squares = SumOfSquares::of(p);
    squares.if_accurate(p / squares.sum.sqrt(), || {
        // The second attempt is most of the code, so many calls share it.
        let result = expand(site, |site| site.in_float(|[p]| normalize_with_scaling(p)));
        result.promoted()
    })
}

/// The second attempt of [`normalize`], which has the edge cases too. A point of all zeros stays as it is.
fn normalize_with_scaling<'a>(p: Expr<'a>) -> Expr<'a> {
    let squares = SumOfSquares::of(p);
    // Infinite components count as one, and then the others as zero.
    let is_infinite = p.is_infinite();
    let has_infinity = is_infinite.any();
    let ones_and_zeros = is_infinite.select(p.like(1).copysign(p), p * 0.0);
    let p = has_infinity.select(ones_and_zeros, p);
    let scale = is_infinite.any().select(squares.sum.like(1), squares.scale());

    let scaled_length = SumOfSquares::of(p * scale).sum.sqrt();
    let is_zero = scaled_length.eq(0);
    // Scaling up comes before the division, and scaling down after it, so that small components keep their
    // bits.
    let unit_vector = p * scale.at_least(1) / scaled_length * scale.at_most(1);
    is_zero.select(p, unit_vector)
}
