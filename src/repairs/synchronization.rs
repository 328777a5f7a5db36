//! Where a work-item may see the writes of others, or show them its own.

use std::collections::HashSet;

use inkwell::module::Module;

use crate::builtins::catalogue;
use crate::device::call_graph::CallGraph;
use crate::llvm::{Call, Function, Memory, ModuleExt, Opcode, Value};
use crate::signature::split_symbol;

/// The definitions that may run a barrier, a fence or an ordered atomic operation, at any depth of calls.
pub fn synchronizing_functions<'c>(module: &Module<'c>) -> HashSet<Function<'c>> {
    let declarations = module.functions().filter(|function| function.is_declaration());
    let quiet: HashSet<_> = declarations.filter(|&declaration| never_synchronizes(declaration)).collect();
    let is_unseen_callee = |call: Call<'c>| match call.target() {
        Some(callee) => callee.is_declaration() && !quiet.contains(&callee),
        None => true,
    };
    let synchronizes = |instruction: Value<'c>| {
        instruction.opcode() == Some(Opcode::LLVMFence)
            || instruction.is_ordered_access()
            || instruction.as_call().is_some_and(is_unseen_callee)
    };
    let direct: Vec<_> =
        module.definitions().filter(|function| function.instructions().any(synchronizes)).collect();
    if direct.is_empty() { HashSet::new() } else { CallGraph::of(module).with_callers(direct) }
}

fn never_synchronizes(declaration: Function) -> bool {
    let symbol = declaration.name();
    let name = split_symbol(&symbol).0;
    if catalogue::is_builtin(name) {
        return !catalogue::may_synchronize(name);
    }
    // `llvm.memcpy` and its kin lack `nosync` only because they may be volatile.
    declaration.has_flag("nosync")
        || declaration.memory() != Memory::ReadWrite
        || symbol.starts_with("llvm.mem")
        || matches!(&*symbol, "llvm.trap" | "llvm.ubsantrap")
}
