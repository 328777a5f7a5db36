//! PoCL's libraries put a prefix on the name of each builtin, to keep it apart from the C library's
//! function: `sin(float)` is defined as `_cl_sin(float)`.

use crate::builtins::catalogue;
use crate::signature::split_symbol;

pub const POCL_PREFIX: &str = "_cl_";
pub const DEVICE_PRINTF: &str = "_cl_printf";

/// PoCL's symbol for a builtin, such as `_Z7_cl_sinf` for `_Z3sinf`. None if `symbol` is not a mangled builtin.
pub fn prefixed_symbol(symbol: &str) -> Option<String> {
    let (name, parameters) = split_symbol(symbol);
    if parameters.is_empty() || !catalogue::is_builtin(name) {
        return None;
    }
    let length = POCL_PREFIX.len() + name.len();
    Some(format!("_Z{length}{POCL_PREFIX}{name}{parameters}"))
}

/// The name that a program's source uses for `symbol`: `sin` for both `_Z3sinf` and `_Z7_cl_sinf`.
pub fn source_name(symbol: &str) -> &str {
    let (name, _) = split_symbol(symbol);
    name.strip_prefix(POCL_PREFIX).unwrap_or(name)
}
