//! Clang declares `get_global_id` and its kin `memory(none)`, but a CPU's runtime answers them from
//! memory. Once LTO shows LLVM the runtime's loop over work-items, the stores that set up each one look dead.

use std::collections::{HashMap, HashSet};

use inkwell::module::Module;

use crate::builtins::catalogue;
use crate::llvm::{Call, Function, Memory, ModuleExt};
use crate::signature::split_symbol;

/// Marks the calls `memory(read)`. LLVM can then no longer merge them or take them out of loops, so each
/// function asks each question once, on entry.
pub fn admit_reads(module: &Module) -> bool {
    let is_query = |function: &Function| catalogue::belongs_to_runtime(split_symbol(&function.name()).0);
    let mut claims_purity = HashSet::new();
    for query in module.functions().filter(is_query) {
        claims_purity.extend(query.calls().filter(|call| call.memory() == Memory::None));
        if query.is_declaration() && query.memory() == Memory::None {
            query.set_memory(Memory::Read);
        }
    }
    if claims_purity.is_empty() {
        return false;
    }

    for function in module.definitions() {
        let mut answers = HashMap::new();
        let calls: Vec<_> = function.calls_made().filter(|call| claims_purity.contains(call)).collect();
        // Last to first, so that they keep their order as each moves to the front.
        for call in calls.into_iter().rev() {
            call.set_memory(Memory::Read);
            state_range(call);
            let arguments = call.arguments();
            if !arguments.iter().all(|argument| argument.as_const_int().is_some()) {
                continue;
            }
            let call = call.without_unwinding();
            call.move_to_entry();
            if let Some(later) = answers.insert((call.callee(), call.ty(), arguments), call) {
                later.replace_all_uses_with(call.value());
                later.erase();
            }
        }
    }
    true
}

/// Kernels often divide by a size, which then needs no guard.
fn state_range(call: Call) {
    let end = match split_symbol(&call.callee().name()).0 {
        // It stays positive as an `int`.
        "get_local_size" | "get_enqueued_local_size" => 1 << 31,
        // This wraps round to zero.
        "get_global_size" | "get_num_groups" => 1 << 64,
        _ => return,
    };
    if call.ty().is_int() && call.ty().element_bits() >= 32 {
        call.set_range(1..end);
    }
}
