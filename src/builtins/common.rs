//! The "common functions" chapter, as the specification's own formulas. `min`, `max` and `clamp` take
//! integers too.

use std::f64::consts::PI;

use super::overload::{bounded, floats, numbers, returns};
use super::site::Site;
use super::table::Builtin;
use crate::emit::expr::Expr;
use crate::signature::{Signature, SourceType};

pub const BUILTINS: &[Builtin] = &[
    // Unlike `fmin` and `fmax`, these two are comparisons, and say nothing about NaN.
    Builtin::new("min", bounded::<2>, |x| second_if(x, Expr::lt)),
    Builtin::new("max", bounded::<2>, |x| second_if(x, Expr::gt)),
    Builtin::new("clamp", bounded::<3>, clamp),
    Builtin::new("degrees", floats::<1>, |x| x.in_float(|[angle]| x.relaxed(|| angle * (180.0 / PI)))),
    Builtin::new("radians", floats::<1>, |x| x.in_float(|[angle]| x.relaxed(|| angle * (PI / 180.0)))),
    Builtin::new("mix", interpolation, |x| {
        x.in_float(|[from, to, share]| x.relaxed(|| (to - from).mul_add(share, from)))
    }),
    Builtin::new("step", edges::<2>, step),
    Builtin::new("smoothstep", edges::<3>, smoothstep),
    Builtin::new("sign", floats::<1>, sign),
];

/// Two floats of one type, then a third of that type or of its element's.
fn interpolation(signature: &Signature) -> Option<SourceType> {
    let [from, to, share] = numbers(signature)?;
    returns(from, from.scalar.is_float() && to == from && [from, from.scalar.with_lanes(1)].contains(&share))
}

/// Edges, then a float. They all have its type, or all its element's.
pub fn edges<const COUNT: usize>(signature: &Signature) -> Option<SourceType> {
    let types = numbers::<COUNT>(signature)?;
    let (&value, edges) = types.split_last()?;
    let all_are = |ty| edges.iter().all(|&edge| edge == ty);
    returns(value, value.scalar.is_float() && (all_are(value) || all_are(value.scalar.with_lanes(1))))
}

/// The second argument where `compare(second, first)` holds, and the first elsewhere.
fn second_if<'a>(site: Site<'a>, compare: fn(Expr<'a>, Expr<'a>) -> Expr<'a>) -> Expr<'a> {
    let first = site[0];
    let second = first.like(site[1]);
    compare(second.promoted(), first.promoted()).select(second, first)
}

fn clamp(site: Site) -> Expr {
    if site[0].ty.scalar.is_integer() {
        return site[0].max(site[1]).min(site[2]);
    }
    site.in_float(|[value, low, high]| site.relaxed(|| value.max(low).min(high)))
}

fn step(site: Site) -> Expr {
    let (edge, value) = (site[0], site[1]);
    value.promoted().lt(edge.promoted()).select(value.like(0), 1)
}

/// Hermite interpolation: `t² (3 - 2t)`, where `t` goes from 0 to 1 between the edges.
fn smoothstep(site: Site) -> Expr {
    site.in_float(|[low, high, value]| {
        site.relaxed(|| {
            let t = ((value - low) / (high - low)).at_least(0).at_most(1);
            t * t * t.mul_add(-2, 3)
        })
    })
}

/// 1 or -1. A zero stays as it is, and NaN gives +0.
fn sign(site: Site) -> Expr {
    let x = site[0];
    let comparable = x.promoted();
    let one_or_zero = comparable.ne(0).select(x.like(1), 0).copysign(x);
    (!comparable.is_nan()).select(one_or_zero, 0)
}
