//! What libclc for NVPTX gets wrong or leaves out.

use std::f64::consts::{LN_2, LOG2_10, LOG2_E, LOG10_2};

use super::overload::{plain, to_ints};
use super::trigonometry::Angle;
use super::{logarithm, unary};
use crate::builtins::site::Site;
use crate::builtins::table::Builtin;
use crate::emit::expr::Expr;
use crate::llvm::Family;
use crate::signature::{Scalar, Signature, SourceType};

/// The functions of CUDA's library that it calls but does not define.
pub const LIBDEVICE: &[Builtin] = &[
    Builtin::new("__nv_isinf", to_ints, |x| x[0].is_infinite().convert(Scalar::Int)),
    Builtin::new("__nv_log", plain::<1>, |x| unary(x, logarithm::log)),
    Builtin::new("__nv_rsqrt", plain::<1>, |x| 1 / x[0].sqrt()),
    Builtin::new("__nv_sinpi", plain::<1>, |x| unary(x, |x, mode| Angle::half_turns(x, mode).sinpi())),
    Builtin::new("__nv_sqrt", plain::<1>, |x| x[0].sqrt()),
];

/// Their names are C's, and not mangled.
pub fn libdevice_signature(symbol: &str) -> Option<Signature> {
    let (name, scalar) = match symbol {
        "__nv_isinfd" => ("__nv_isinf", Scalar::Double),
        "__nv_log" | "__nv_rsqrt" | "__nv_sinpi" | "__nv_sqrt" => (symbol, Scalar::Double),
        "__nv_isinff" | "__nv_logf" | "__nv_rsqrtf" | "__nv_sinpif" | "__nv_sqrtf" => {
            (symbol.strip_suffix('f')?, Scalar::Float)
        }
        _ => return None,
    };
    Some(Signature { name: name.to_owned(), parameters: vec![SourceType::Numeric(scalar.with_lanes(1))] })
}

/// A `native_` function from the hardware's estimates. Those of libclc are intrinsics that the back end rejects.
pub fn native(site: Site) -> Option<Expr> {
    let name = site.name().strip_prefix("native_").filter(|_| site.family() == Family::Nvptx)?;
    let x = site[0];
    Some(match name {
        "sin" | "cos" => estimate(name, x),
        "tan" => estimate("sin", x) / estimate("cos", x),
        "exp" => estimate("ex2", x * LOG2_E),
        "exp2" => estimate("ex2", x),
        "exp10" => estimate("ex2", x * LOG2_10),
        "log" => estimate("lg2", x) * LN_2,
        "log2" => estimate("lg2", x),
        "log10" => estimate("lg2", x) * LOG10_2,
        "powr" => estimate("ex2", site[1] * estimate("lg2", x)),
        _ => return None,
    })
}

fn estimate<'a>(instruction: &str, x: Expr<'a>) -> Expr<'a> {
    Expr::gather(x.lanes().map(|lane| lane.with(x.builder.nvptx_estimate(instruction, lane.value))))
}
