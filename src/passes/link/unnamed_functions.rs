//! Names the unnamed functions of a module that came from SPIR-V.
//!
//! SPIR-V kernels cannot call each other, so the translator moves each kernel's body, with its debug info,
//! into an unnamed function that the kernel calls.

use inkwell::module::Module;

use crate::device::kernels::{SPIRV_BODY_PREFIX, kernels};
use crate::llvm::{Function, ModuleExt};

/// Returns whether the module changed.
pub fn assign_names(module: &Module) -> bool {
    if !module.functions().any(is_unnamed_definition) {
        return false;
    }
    for kernel in kernels(module) {
        name_body_of(kernel);
    }
    for function in module.functions() {
        if is_unnamed_definition(function) {
            function.set_name("__anonymous_function");
        }
    }
    true
}

fn name_body_of(kernel: Function) {
    let kernel_name = kernel.raw_name();
    for call in kernel.calls_made() {
        let Some(body) = call.target() else { continue };
        if !is_unnamed_definition(body) {
            continue;
        }
        body.set_name([SPIRV_BODY_PREFIX.as_bytes(), &kernel_name].concat());
        // Inlining the body into a kernel that has no debug info would lose the body's.
        if kernel.debug_name().is_none() && body.debug_name() == Some(&kernel_name) {
            kernel.copy_debug_info_from(body);
        }
    }
}

fn is_unnamed_definition(function: Function) -> bool {
    !function.is_declaration() && function.raw_name().is_empty()
}
