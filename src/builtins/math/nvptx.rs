//! The functions of CUDA's libdevice that libclc for NVPTX calls but does not define.

use super::lowering::unary;
use super::overload::{plain, to_ints};
use super::{logarithm, trigonometry};
use crate::builtins::table::Builtin;
use crate::signature::{Scalar, Signature, SourceType};

pub const LIBDEVICE: &[Builtin] = &[
    Builtin::new("__nv_isinf", to_ints, |x| x[0].is_infinite().convert(Scalar::Int)),
    Builtin::new("__nv_log", plain::<1>, |x| unary(x, logarithm::log)),
    Builtin::new("__nv_rsqrt", plain::<1>, |x| 1 / x[0].sqrt()),
    Builtin::new("__nv_sinpi", plain::<1>, |x| unary(x, trigonometry::sinpi)),
    Builtin::new("__nv_sqrt", plain::<1>, |x| x[0].sqrt()),
];

/// The signature for a row of [`LIBDEVICE`]. The symbols are not mangled: as in C, a suffix gives the type.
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
