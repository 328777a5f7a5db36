//! A library's `printf`, in place of the C library's. Each function returns whether it changed anything.

use inkwell::module::Module;

use crate::llvm::{Call, ModuleExt};

pub const DEVICE_PRINTF: &str = "_cl_printf";

/// After it has printed, PoCL's `printf` calls `__pocl_printf` with a null format. That call only keeps the
/// function in the module, for PoCL's compiler to use, and crashes if it runs.
pub fn remove_marker_call(module: &Module) -> bool {
    let Some(buffered) = module.symbol("__pocl_printf") else { return false };
    let is_marker =
        |call: &Call| !call.is_used() && call.arguments().get(3).is_some_and(|format| format.is_null());
    let markers: Vec<_> = buffered.calls().filter(is_marker).collect();
    markers.iter().for_each(|marker| marker.erase());
    !markers.is_empty()
}

pub fn rename(module: &Module) -> bool {
    let Some(printf) = module.symbol("printf") else { return false };
    match module.symbol(DEVICE_PRINTF) {
        // The calls that are left come from that definition, and mean the C library's.
        Some(renamed) if !renamed.is_declaration() => return false,
        Some(renamed) => renamed.merge_into(printf),
        None => {}
    }
    printf.set_name(DEVICE_PRINTF);
    true
}
