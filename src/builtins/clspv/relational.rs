//! The relational functions. SPIR-V cannot extend a `bool`, so a `select` makes the integer.

use crate::builtins::relational::{predicate, signed_integers, test, three_alike};
use crate::builtins::site::Site;
use crate::builtins::table::Builtin;
use crate::emit::expr::Expr;
use crate::signature::Scalar::*;
use crate::signature::split_symbol;

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("isequal isnotequal isgreater isgreaterequal isless islessequal", test::<2>, compare),
    Builtin::new("isinf isnan", test::<1>, |x| call_spirv_test(x, x[0])),
    Builtin::new("all any", signed_integers, all_or_any),
    Builtin::new("signbit", test::<1>, shift_down_sign_bit),
    Builtin::new("bitselect", three_alike, bitselect),
];

/// A condition as the call's result. True is 1 in a scalar, and -1 in a vector.
fn to_result<'a>(site: Site<'a>, condition: Expr<'a>) -> Expr<'a> {
    let ty = site.result_type();
    condition.select(site.constant(ty, if ty.is_vector() { -1 } else { 1 }), 0)
}

fn compare(site: Site) -> Expr {
    to_result(site, site.relaxed(|| site[0].compare_floats(predicate(site.name()), site[1])))
}

/// For a scalar, both are its sign bit.
fn all_or_any(site: Site) -> Expr {
    let operand = site[0];
    if operand.ty.is_vector() {
        call_spirv_test(site, operand.sign_bit())
    } else if operand.ty.scalar == Int {
        shift_down_sign_bit(site)
    } else {
        to_result(site, operand.sign_bit())
    }
}

/// Calls the pseudo-intrinsic for SPIR-V's instruction of the builtin's name. Its own name ends in the
/// builtin's mangled parameter, as in `__spirv_allDv2_i`.
fn call_spirv_test<'a>(site: Site<'a>, operand: Expr<'a>) -> Expr<'a> {
    let symbol = site.signature.mangle();
    let (name, mangled_parameter) = split_symbol(&symbol);
    let name = format!("__spirv_{name}{mangled_parameter}");
    to_result(site, site.call_pure_pseudo(&name, Bool.with_lanes(site.result_type().lanes), operand))
}

/// A vector's shift is arithmetic and gives -1. A scalar's is logical and gives 1.
fn shift_down_sign_bit(site: Site) -> Expr {
    let bits = if site[0].ty.is_vector() { site[0].as_signed() } else { site[0].as_unsigned() };
    (bits >> (bits.bits() - 1)).convert(site.result_type().scalar)
}

fn bitselect(site: Site) -> Expr {
    let (if_clear, if_set, mask) = (site[0].as_unsigned(), site[1].as_unsigned(), site[2].as_unsigned());
    ((!mask & if_clear) | (mask & if_set)).bitcast(site[0].ty.scalar)
}
