//! Clang turns `restrict` into `noalias`, which promises that nothing else modifies the memory during the
//! call. But the other work-items have the same pointer, and `noalias` lets LLVM move accesses across the
//! barriers and fences that order theirs.

use inkwell::module::Module;

use super::synchronization::synchronizing_functions;
use crate::device::kernels;
use crate::device::pointer_uses::{Access, AccessCheck};
use crate::llvm::{AttributeKind, Function};

/// Removes `noalias` from the parameters of functions that synchronize. It stays on a kernel's buffer that
/// is only read. That does not extend to other functions: while one work-item reads the buffer in such a
/// function, another may be writing it outside.
pub fn drop_false_noalias<'c>(module: &Module<'c>, functions: &[Function<'c>]) -> bool {
    let noalias = AttributeKind::named("noalias");
    let sret = AttributeKind::named("sret");
    let mut restricted = Vec::new();
    for &function in functions {
        for (index, parameter) in (0..).zip(function.parameters()) {
            // An `sret` parameter points to private memory, for which `noalias` is true.
            if function.has_parameter_attribute(index, noalias)
                && !function.has_parameter_attribute(index, sret)
            {
                restricted.push((function, index, parameter));
            }
        }
    }
    if restricted.is_empty() {
        return false;
    }

    let synchronizing = synchronizing_functions(module);
    let mut is_only_read = AccessCheck::at_most(Access::Read);
    let mut changed = false;
    for (function, index, parameter) in restricted {
        if !synchronizing.contains(&function) {
            continue;
        }
        let is_never_written = is_whole_work_item(function) && is_only_read.holds_for(parameter);
        if !is_never_written {
            function.remove_parameter_attribute(index, noalias);
            changed = true;
        }
    }
    changed
}

/// Whether one call of `function` is all that a work-item runs: it is a kernel or a kernel's body, and no
/// other kernel calls it.
fn is_whole_work_item(function: Function) -> bool {
    if kernels::is_kernel_body(function) {
        return function.calls().all(|call| kernels::is_body_of(function, call.caller()));
    }
    let is_kernel = kernels::parameters(function).is_some();
    is_kernel && function.calls().next().is_none()
}
