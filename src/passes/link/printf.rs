//! Makes a library's `printf` usable in place of the C library's. Each function returns whether it changed
//! the module.

use inkwell::module::Module;

use super::pocl_names::DEVICE_PRINTF;
use crate::llvm::ModuleExt;

/// The position of the format among the arguments of `__pocl_printf`.
const FORMAT_ARGUMENT: usize = 3;

/// After it has printed, PoCL's `printf` calls `__pocl_printf` with a null format. That call only keeps the
/// function in the module, for PoCL's compiler to use, and crashes if it runs.
pub fn remove_marker_calls(module: &Module) -> bool {
    let Some(pocl_printf) = module.symbol("__pocl_printf") else { return false };
    let calls: Vec<_> = pocl_printf.calls().collect();
    let mut changed = false;
    for call in calls {
        let has_null_format = call.arguments().get(FORMAT_ARGUMENT).is_some_and(|format| format.is_null());
        if has_null_format && !call.is_used() {
            call.erase();
            changed = true;
        }
    }
    changed
}

/// Renames `printf`, so that neither LLVM nor the system's linker takes it for the C library's.
pub fn rename_to_device_printf(module: &Module) -> bool {
    let Some(printf) = module.symbol("printf") else { return false };
    if let Some(device_printf) = module.symbol(DEVICE_PRINTF) {
        // The program's calls are already bound to a definition, and any that remain are the library's own
        // calls to the C library.
        if !device_printf.is_declaration() {
            return false;
        }
        device_printf.merge_into(printf);
    }
    printf.set_name(DEVICE_PRINTF);
    true
}
