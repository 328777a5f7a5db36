//! The common functions, some of which integers share.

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
    Builtin::new("mix", blend, |x| {
        x.in_float(|[from, to, share]| x.relaxed(|| (to - from).mul_add(share, from)))
    }),
    Builtin::new("step", edges::<2>, |x| x[1].promoted().lt(x[0].promoted()).select(x[1].like(0), 1)),
    Builtin::new("smoothstep", edges::<3>, smoothstep),
    Builtin::new("sign", floats::<1>, |x| {
        let value = x[0].promoted();
        let unit = value.ne(0).select(x[0].like(1), 0).copysign(x[0]);
        (!value.is_nan()).select(unit, 0)
    }),
];

fn blend(signature: &Signature) -> Option<SourceType> {
    let [from, to, share] = numbers(signature)?;
    returns(from, from.scalar.is_float() && to == from && [from, from.scalar.with_lanes(1)].contains(&share))
}

/// Edges, then a float. They all have its type, or all its element's.
pub fn edges<const COUNT: usize>(signature: &Signature) -> Option<SourceType> {
    let parameters = signature.parameters.iter().rev().cloned().collect();
    let result = bounded::<COUNT>(&Signature { name: String::new(), parameters })?.as_numeric()?;
    returns(result, result.scalar.is_float())
}

fn second_if<'a>(x: Site<'a>, beats: fn(Expr<'a>, Expr<'a>) -> Expr<'a>) -> Expr<'a> {
    let second = x[0].like(x[1]);
    beats(second.promoted(), x[0].promoted()).select(second, x[0])
}

fn clamp(x: Site) -> Expr {
    if x[0].ty.scalar.is_integer() {
        return x[0].max(x[1]).min(x[2]);
    }
    x.in_float(|[value, low, high]| x.relaxed(|| value.max(low).min(high)))
}

fn smoothstep(x: Site) -> Expr {
    x.in_float(|[low, high, value]| {
        x.relaxed(|| {
            let t = ((value - low) / (high - low)).at_least(0).at_most(1);
            t * t * t.mul_add(-2, 3)
        })
    })
}
