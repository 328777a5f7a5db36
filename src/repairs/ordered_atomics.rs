//! If a function's only memory access is an acquire or a release, LLVM infers that it accesses just that
//! address. It then moves the callers' other accesses across the call, which breaks the ordering.

use inkwell::AtomicOrdering::AcquireRelease;

use crate::llvm::{Builder, Function, Opcode, Synchronization};

/// Puts a fence after each ordered atomic access. A fence has no address, so LLVM must assume that it affects
/// all memory. With the scope `singlethread`, it needs no machine instruction.
pub fn add_compiler_fences(functions: &[Function]) -> bool {
    let mut insertion_points = Vec::new();
    for instruction in functions.iter().copied().flat_map(Function::instructions) {
        if instruction.is_ordered_access()
            && let Some(next) = instruction.next_instruction()
            && next.opcode() != Some(Opcode::LLVMFence)
        {
            insertion_points.push(next);
        }
    }
    for &next in &insertion_points {
        Builder::before(next).fence(Synchronization { ordering: AcquireRelease, scope: "singlethread" });
    }
    !insertion_points.is_empty()
}
