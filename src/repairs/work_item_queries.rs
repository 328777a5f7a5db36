//! Clang declares `get_global_id` and the other work-item functions `memory(none)`, but a CPU's runtime
//! answers them from memory. Under LTO, LLVM sees the runtime's loop over work-items, and would delete the
//! stores that set up each work-item as dead.

use std::collections::{HashMap, HashSet};

use inkwell::module::Module;

use crate::builtins::catalogue;
use crate::llvm::{Call, Memory, ModuleExt};
use crate::signature::split_symbol;

/// Marks the calls `memory(read)`. LLVM can then no longer merge them or hoist them out of loops, so this
/// does both itself.
pub fn mark_as_reading_memory(module: &Module) -> bool {
    let mut pure_calls = HashSet::new();
    for function in module.functions() {
        let symbol = function.name();
        let (name, _) = split_symbol(&symbol);
        if !catalogue::belongs_to_runtime(name) {
            continue;
        }
        pure_calls.extend(function.calls().filter(|call| call.memory() == Memory::None));
        if function.is_declaration() && function.memory() == Memory::None {
            function.set_memory(Memory::Read);
        }
    }
    if pure_calls.is_empty() {
        return false;
    }

    for function in module.definitions() {
        let calls: Vec<_> = function.calls_made().filter(|call| pure_calls.contains(call)).collect();
        for &call in &calls {
            call.set_memory(Memory::Read);
            add_range_if_size(call);
        }
        hoist_and_merge(&calls);
    }
    true
}

/// Moves those of one function's `calls` whose arguments are constant to its entry block, and keeps one of
/// each set of identical calls.
fn hoist_and_merge(calls: &[Call]) {
    let mut hoisted = HashMap::new();
    // Last to first, so that the calls keep their order as each moves to the front.
    for call in calls.iter().rev() {
        let arguments = call.arguments();
        if !arguments.iter().all(|argument| argument.as_const_int().is_some()) {
            continue;
        }
        let call = call.without_unwinding();
        call.move_to_entry();
        if let Some(later_duplicate) = hoisted.insert((call.callee(), call.ty(), arguments), call) {
            later_duplicate.replace_all_uses_with(call.value());
            later_duplicate.erase();
        }
    }
}

/// Tells LLVM that a size is not zero. Kernels often divide by one, and the division's guard then folds away.
fn add_range_if_size(call: Call) {
    let symbol = call.callee().name();
    let (name, _) = split_symbol(&symbol);
    let end = match name {
        // A local size is also positive when it is converted to `int`.
        "get_local_size" | "get_enqueued_local_size" => 1 << 31,
        // This end wraps round to zero, so the range has every value but zero.
        "get_global_size" | "get_num_groups" => 1 << 64,
        _ => return,
    };
    if call.ty().is_int() && call.ty().element_bits() >= 32 {
        call.set_range(1..end);
    }
}
