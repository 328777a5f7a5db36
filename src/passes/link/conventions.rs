//! Makes the calls of a linked module agree with their callees. Each function returns whether it changed
//! the module.

use inkwell::module::Module;

use crate::llvm::{Convention, ModuleExt};

/// Only SPIR's back ends accept `spir_func`. On other targets it stands for the C calling convention.
pub fn replace_spir_convention(module: &Module) -> bool {
    let mut changed = false;
    for function in module.functions() {
        if function.convention() == Convention::SPIR_FUNC {
            function.set_convention(Convention::C);
            changed = true;
        }
        for call in function.calls_made() {
            if call.convention() == Convention::SPIR_FUNC {
                call.set_convention(Convention::C);
                changed = true;
            }
        }
    }
    changed
}

/// Gives each direct call its callee's calling convention. A mismatch is undefined behaviour, and the
/// optimiser deletes the call.
pub fn match_calls_to_callees(module: &Module) -> bool {
    let mut changed = false;
    for symbol in module.symbols().filter(|symbol| !symbol.is_reserved()) {
        let Some(callee) = symbol.resolved().as_function() else { continue };
        let convention = callee.convention();
        // The verifier demands a debug location on each inlinable call between functions with debug info.
        let calls_need_location = !callee.is_declaration() && callee.debug_name().is_some();
        for call in symbol.calls() {
            // Most kernel conventions are not valid on a call.
            if call.convention() != convention && !convention.is_kernel() {
                call.set_convention(convention);
                changed = true;
            }
            if calls_need_location {
                changed |= call.ensure_debug_location();
            }
        }
    }
    changed
}
