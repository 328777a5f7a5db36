//! LLVM reasons about one thread, which it takes to be alone with whatever no pointer has left. But all
//! work-items run the same code on the same variables and arguments.

use std::collections::HashSet;

use inkwell::AtomicOrdering::AcquireRelease;
use inkwell::module::{Linkage, Module};

use super::synchronization::synchronizing_functions;
use crate::device::kernels::{self, is_work_group_variable};
use crate::device::pointer_uses::{Access, AccessCheck};
use crate::llvm::{
    AttributeKind, Builder, Function, ModuleExt, Opcode, Symbol, SymbolKind, Synchronization, Value,
    keep_from_optimiser,
};

/// On a CPU, `local` and `global` variables are plain globals. If one function alone uses one, the
/// optimiser moves it to that function's stack, where each work-item has its own. LTO does the same to
/// external ones. A place in `llvm.compiler.used` stands for the uses of the other work-items.
pub fn keep_variables_shared(module: &Module) -> bool {
    let lists = ["llvm.used", "llvm.compiler.used"].into_iter().filter_map(|list| module.symbol(list));
    let listed: HashSet<_> = lists.flat_map(Symbol::references).collect();
    let mut only_read = AccessCheck::at_most(Access::Read);
    let mut shared = Vec::new();
    for variable in module.symbols().filter(|&symbol| is_source_variable(symbol) && !listed.contains(&symbol))
    {
        // One that nothing writes stays free to be folded.
        if is_work_group_variable(variable) || !only_read.holds_for(variable.value()) {
            shared.push(variable);
        }
    }
    if !shared.is_empty() {
        keep_from_optimiser(module, &shared);
    }
    !shared.is_empty()
}

/// Private variables are the compiler's own, such as a sanitizer's records.
fn is_source_variable(symbol: Symbol) -> bool {
    symbol.kind() == SymbolKind::Variable
        && !symbol.global().is_constant()
        && symbol.global().get_linkage() != Linkage::Private
        && !symbol.is_reserved()
        && !symbol.raw_name().is_empty()
        && symbol.is_used()
}

/// `restrict` becomes `noalias`, which lets LLVM move accesses across barriers and fences, as though no
/// other work-item had the pointer. It stays in a function that never synchronises, and on a kernel's
/// buffer that no work-item writes. A helper's buffer may be written by work-items that are outside it.
pub fn drop_false_noalias(module: &Module) -> bool {
    let [noalias, sret] = ["noalias", "sret"].map(AttributeKind::named);
    let mut restricted = Vec::new();
    for function in module.definitions() {
        for (index, parameter) in (0..).zip(function.parameters()) {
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
    let mut only_read = AccessCheck::at_most(Access::Read);
    let mut changed = false;
    for (function, index, parameter) in restricted {
        if synchronizing.contains(&function) && !(spans_work_item(function) && only_read.holds_for(parameter))
        {
            function.remove_parameter_attribute(index, noalias);
            changed = true;
        }
    }
    changed
}

/// Whether a call of `function` is all that a work-item runs: it is a kernel or a kernel's body, and no
/// other kernel calls it.
fn spans_work_item(function: Function) -> bool {
    if kernels::is_kernel_body(function) {
        function.calls().all(|call| kernels::is_body_of(function, call.caller()))
    } else {
        kernels::parameters(function).is_some() && function.calls().next().is_none()
    }
}

/// LLVM infers that a function whose only access is an acquire or a release touches just that address,
/// and then moves its callers' other accesses across it. A fence has no address. One for a single thread
/// asks nothing of the hardware.
pub fn widen_effects_of_atomics(module: &Module) -> bool {
    let is_fence = |instruction: Value| instruction.opcode() == Some(Opcode::LLVMFence);
    let instructions = module.definitions().flat_map(Function::instructions);
    let ordered = instructions.filter(|instruction| instruction.is_ordered_access());
    let unfenced: Vec<_> =
        ordered.filter_map(Value::next_instruction).filter(|&next| !is_fence(next)).collect();
    for &next in &unfenced {
        Builder::before(next).fence(Synchronization { ordering: AcquireRelease, scope: "singlethread" });
    }
    !unfenced.is_empty()
}
