//! The relational functions. SPIR-V cannot extend a `bool`, so a `select` makes the integer.

use crate::builtins::overload::uniform;
use crate::builtins::relational::{predicate, signs, test};
use crate::builtins::site::Site;
use crate::builtins::table::Builtin;
use crate::emit::expr::Expr;
use crate::signature::Scalar::*;
use crate::signature::{SourceType, split_symbol};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("isequal isnotequal isgreater isgreaterequal isless islessequal", test::<2>, |x| {
        truth(x, x.relaxed(|| x[0].compare_floats(predicate(x.name()), x[1])))
    }),
    Builtin::new("isinf isnan", test::<1>, |x| ask_back_end(x, x[0])),
    Builtin::new("all any", signs, |x| match x[0].ty {
        ty if ty.is_vector() => ask_back_end(x, x[0].sign_bit()),
        ty if ty.scalar == Int => top_bit(x),
        _ => truth(x, x[0].sign_bit()),
    }),
    Builtin::new("signbit", test::<1>, top_bit),
    Builtin::new(
        "bitselect",
        |signature| uniform::<3>(signature).map(SourceType::Numeric),
        |x| {
            let [if_clear, if_set, mask] = [0, 1, 2].map(|index| x[index].as_unsigned());
            ((!mask & if_clear) | (mask & if_set)).bitcast(x[0].ty.scalar)
        },
    ),
];

fn truth<'a>(x: Site<'a>, holds: Expr<'a>) -> Expr<'a> {
    let ty = x.result_type();
    holds.select(x.constant(ty, if ty.is_vector() { -1 } else { 1 }), 0)
}

/// The pseudo-intrinsic's name ends in the builtin's mangled parameter, as in `__spirv_allDv2_i`.
fn ask_back_end<'a>(x: Site<'a>, operand: Expr<'a>) -> Expr<'a> {
    let name = format!("__spirv_{}{}", x.name(), split_symbol(&x.signature.mangle()).1);
    truth(x, x.compute_pseudo(&name, Bool.with_lanes(x.result_type().lanes), operand))
}

fn top_bit(x: Site) -> Expr {
    let bits = if x[0].ty.is_vector() { x[0].as_signed() } else { x[0].as_unsigned() };
    (bits >> (bits.bits() - 1)).convert(x.result_type().scalar)
}
