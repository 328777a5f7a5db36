//! Clang gives kernels the `spir_kernel` convention on a CPU too. Some back ends reject it, and the others
//! take it for C's. But a call from C is then undefined, and is deleted once LTO shows LLVM both sides.

use inkwell::module::Module;

use crate::device::kernels::SPIR_KERNELS;
use crate::llvm::{Convention, ModuleExt, add_to_list};

/// Gives kernels the C convention, and lists them in `!opencl.kernels` so that they can still be found.
pub fn make_kernels_callable(module: &Module) -> bool {
    let mut changed = false;
    for kernel in module.functions().filter(|function| function.convention() == Convention::SPIR_KERNEL) {
        kernel.set_convention(Convention::C);
        for call in kernel.calls() {
            call.set_convention(Convention::C);
        }
        if !kernel.is_declaration() {
            add_to_list(module, SPIR_KERNELS, kernel.symbol());
        }
        changed = true;
    }
    changed
}
