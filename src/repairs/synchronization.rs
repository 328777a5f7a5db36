//! Finds the functions that synchronize: those in which a work-item may come to see the writes of others,
//! or make its own visible to them.

use std::collections::HashSet;

use inkwell::module::Module;

use crate::builtins::catalogue;
use crate::device::call_graph::CallGraph;
use crate::llvm::{Function, Memory, ModuleExt, Opcode, Value};
use crate::signature::split_symbol;

/// The definitions that may run a barrier, a fence or an ordered atomic operation, at any depth of calls.
pub fn synchronizing_functions<'c>(module: &Module<'c>) -> HashSet<Function<'c>> {
    let mut nosync_declarations = HashSet::new();
    for function in module.functions() {
        if function.is_declaration() && never_synchronizes(function) {
            nosync_declarations.insert(function);
        }
    }
    let mut directly_synchronizing = Vec::new();
    for function in module.definitions() {
        if function.instructions().any(|instruction| may_synchronize(instruction, &nosync_declarations)) {
            directly_synchronizing.push(function);
        }
    }
    // This spares most modules the call graph.
    if directly_synchronizing.is_empty() {
        return HashSet::new();
    }
    CallGraph::of(module).with_callers(directly_synchronizing)
}

/// Calls to definitions do not count here, because the call graph accounts for them.
fn may_synchronize<'c>(instruction: Value<'c>, nosync_declarations: &HashSet<Function<'c>>) -> bool {
    if instruction.opcode() == Some(Opcode::LLVMFence) || instruction.is_ordered_access() {
        return true;
    }
    let Some(call) = instruction.as_call() else { return false };
    match call.target() {
        Some(callee) => callee.is_declaration() && !nosync_declarations.contains(&callee),
        // An indirect call may do anything.
        None => true,
    }
}

fn never_synchronizes(declaration: Function) -> bool {
    let symbol = declaration.name();
    let (name, _) = split_symbol(&symbol);
    if catalogue::is_builtin(name) {
        return !catalogue::may_synchronize(name);
    }
    // `llvm.memcpy` and the like lack `nosync` only because they may be volatile.
    declaration.has_flag("nosync")
        || declaration.memory() != Memory::ReadWrite
        || symbol.starts_with("llvm.mem")
        || matches!(symbol.as_str(), "llvm.trap" | "llvm.ubsantrap")
}
