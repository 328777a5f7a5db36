//! From LLVM 21 on, clang inlines a kernel's body into the kernel, and also exports the body for kernels in
//! other files to call. Optimising and compiling both copies doubles the time.

use inkwell::module::{Linkage, Module};

use crate::device::kernels::{CLANG_BODY_PREFIX, kernels};
use crate::llvm::{Function, ModuleExt};

/// Where a kernel and its body have the same ABI, the body's name becomes an alias of the kernel. The body
/// becomes internal, so LLVM deletes it after inlining. Returns whether the module changed.
pub fn compile_kernel_bodies_once(module: &Module) -> bool {
    let mut changed = false;
    for kernel in kernels(module) {
        let name = format!("{CLANG_BODY_PREFIX}{}", kernel.name());
        let Some(body) = module.symbol(&name).and_then(|symbol| symbol.as_function()) else { continue };
        if is_external(kernel)
            && is_external(body)
            && body.has_flag("alwaysinline")
            && kernel.has_interface_of(body)
        {
            let alias = module.new_alias(kernel.symbol(), body.symbol());
            body.set_name(format!("{name}.inlined"));
            body.internalize();
            alias.set_name(name);
            changed = true;
        }
    }
    changed
}

fn is_external(function: Function) -> bool {
    function.global().get_linkage() == Linkage::External
}
