//! On a CPU, `local` and `global` variables are plain global variables, which all work-items share. LLVM
//! reasons about one thread. If only one function uses a variable, GlobalOpt may turn it into an `alloca`
//! there, and each work-item then has its own. Under LTO this happens to external variables too.

use std::collections::HashSet;

use inkwell::module::{Linkage, Module};

use crate::device::kernels::is_work_group_variable;
use crate::device::pointer_uses::{Access, AccessCheck};
use crate::llvm::{ModuleExt, Symbol, SymbolKind, keep_from_optimiser};

/// Adds the variables that work-items may write to `llvm.compiler.used`, which tells LLVM that they have
/// uses that it cannot see.
pub fn keep_variables_shared<'c>(module: &Module<'c>, symbols: &[Symbol<'c>]) -> bool {
    let mut already_listed = HashSet::new();
    for name in ["llvm.used", "llvm.compiler.used"] {
        if let Some(list) = module.symbol(name) {
            already_listed.extend(list.references());
        }
    }

    let mut is_only_read = AccessCheck::at_most(Access::Read);
    let mut shared = Vec::new();
    for &symbol in symbols {
        if !is_mutable_source_variable(symbol) || already_listed.contains(&symbol) {
            continue;
        }
        // A `global` variable that nothing writes is left out, so that LLVM can still fold its loads.
        if is_work_group_variable(symbol) || !is_only_read.holds_for(symbol.value()) {
            shared.push(symbol);
        }
    }
    if shared.is_empty() {
        return false;
    }
    keep_from_optimiser(module, &shared);
    true
}

/// Variables with private linkage or no name are the compiler's own, such as a sanitizer's records.
fn is_mutable_source_variable(symbol: Symbol) -> bool {
    symbol.kind() == SymbolKind::Variable
        && !symbol.global().is_constant()
        && symbol.global().get_linkage() != Linkage::Private
        && !symbol.is_reserved()
        && !symbol.raw_name().is_empty()
        && symbol.is_used()
}
