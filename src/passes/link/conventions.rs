//! Makes the names and calling conventions of a linked module agree. Each function returns
//! whether it changed anything.

use inkwell::module::Module;

use crate::device::kernels::kernels;
use crate::llvm::{Convention, Function, ModuleExt};

/// SPIR-V kernels cannot call each other, so its translator moves each kernel's body, with its
/// debug info, into an unnamed function.
pub fn name_unnamed_functions(module: &Module) -> bool {
    let is_unnamed = |function: &Function| function.raw_name().is_empty() && !function.is_declaration();
    if !module.functions().any(|function| is_unnamed(&function)) {
        return false;
    }
    for kernel in kernels(module) {
        for body in kernel.calls_made().filter_map(|call| call.target()).filter(is_unnamed) {
            body.set_name([b"_spirv_wrapped_".as_slice(), &kernel.raw_name()].concat());
            // Inlining into a function with no debug info would lose the body's.
            if kernel.debug_name().is_none() && body.debug_name() == Some(&kernel.raw_name()) {
                kernel.copy_debug_info_from(body);
            }
        }
    }
    module.functions().filter(is_unnamed).for_each(|function| function.set_name("__anonymous_function"));
    true
}

/// Only SPIR's back ends take `spir_func`; elsewhere it stands for the C convention.
pub fn replace_spir_convention(module: &Module) -> bool {
    let mut changed = false;
    for function in module.functions() {
        if function.convention() == Convention::SPIR_FUNC {
            function.set_convention(Convention::C);
            changed = true;
        }
        for call in function.calls_made().filter(|call| call.convention() == Convention::SPIR_FUNC) {
            call.set_convention(Convention::C);
            changed = true;
        }
    }
    changed
}

/// A call under another convention than its callee's is undefined, and the optimiser deletes it.
pub fn match_calls_to_callees(module: &Module) -> bool {
    let mut changed = false;
    for symbol in module.symbols().filter(|symbol| !symbol.is_reserved()) {
        let Some(callee) = symbol.resolved().as_function() else { continue };
        for call in symbol.calls() {
            if call.convention() != callee.convention() && !callee.convention().is_kernel() {
                call.set_convention(callee.convention());
                changed = true;
            }
            changed |=
                !callee.is_declaration() && callee.debug_name().is_some() && call.ensure_debug_location();
        }
    }
    changed
}
