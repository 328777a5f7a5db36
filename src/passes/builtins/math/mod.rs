//! The math functions.

use super::expr::Expr;
use super::overload::floats;
use super::site::{Platform, Site};
use super::table::Builtin;
use crate::llvm::ModuleExt;
use crate::signature::{Scalar, Signature};

pub const FAMILIES: &[&[Builtin]] = &[BUILTINS];

const BUILTINS: &[Builtin] = &[
    Builtin::new("fabs", floats::<1>, |x| x[0].abs()),
    Builtin::new("floor", floats::<1>, |x| x[0].intrinsic("llvm.floor", &[])),
    Builtin::new("sqrt", floats::<1>, |x| x.relaxed(|| x[0].sqrt())),
    Builtin::new("fma", floats::<3>, |x| x[0].intrinsic("llvm.fma", &[x[1], x[2]])),
    Builtin::new("mad", floats::<3>, |x| x.relaxed(|| x[0].mul_add(x[1], x[2]))),
    Builtin::new("atan cos erf exp log sin tanh", floats::<1>, call_libm).unless(math_is_kept),
    Builtin::new("pow", floats::<2>, call_libm).unless(math_is_kept),
];

fn math_is_kept(_: &Signature, platform: Platform) -> Option<&'static str> {
    (!platform.uses_libm()).then_some("math is kept for a library or the back end")
}

/// `half` is computed as `float`.
fn call_libm(x: Site) -> Expr {
    let scalar = x[0].ty.scalar;
    let (suffix, wide) = if scalar == Scalar::Double { ("", scalar) } else { ("f", Scalar::Float) };
    let (name, module) = (format!("{}{suffix}", x.name()), x.builder.module());
    let ty = wide.with_lanes(1).ir_type(x.builder.context());
    let callee = module.symbol(&name).and_then(|symbol| symbol.as_function());
    let callee =
        callee.unwrap_or_else(|| module.new_function(&name, ty.function(&vec![ty; x.arguments.len()])));
    Expr::gather((0..x[0].ty.lanes).map(|lane| {
        let operands: Vec<_> = x.numbers().map(|argument| argument.lane(lane).convert(wide).value).collect();
        Expr::new(x.builder, x.builder.call(callee, &operands).value(), wide.with_lanes(1)).convert(scalar)
    }))
}
