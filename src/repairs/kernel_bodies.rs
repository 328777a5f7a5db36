//! From LLVM 21 on, clang inlines a kernel's body into the kernel, and also exports the body for kernels in
//! other files to call. Optimising and compiling both copies doubles the time.

use inkwell::module::{Linkage, Module};

use crate::device::kernels::{CLANG_BODY_PREFIX, kernels};
use crate::llvm::ModuleExt;

/// Where the two are called alike, the body's name becomes an alias of the kernel, and the body internal, so
/// that it goes once it is inlined. Returns whether the module changed.
pub fn compile_kernel_bodies_once(module: &Module) -> bool {
    let mut changed = false;
    for kernel in kernels(module) {
        let name = format!("{CLANG_BODY_PREFIX}{}", kernel.name());
        let Some(body) = module.symbol(&name).and_then(|symbol| symbol.as_function()) else { continue };
        let are_exported = [kernel, body].iter().all(|it| it.global().get_linkage() == Linkage::External);
        if are_exported && body.has_flag("alwaysinline") && kernel.has_interface_of(body) {
            let alias = module.new_alias(kernel.symbol(), body.symbol());
            body.set_name(format!("{name}.inlined"));
            body.internalize();
            alias.set_name(name);
            changed = true;
        }
    }
    changed
}
