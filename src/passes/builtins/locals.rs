//! Keeps `local` variables shared on a CPU.
//!
//! There they are plain internal globals. The optimiser moves one that a single function uses onto
//! that function's stack, where each work-item has its own.

use crate::llvm::{Family, ModuleExt, Symbol, SymbolKind, keep_from_optimiser};
use crate::passes::Run;

/// Returns whether the module changed.
pub fn keep_shared(run: &Run) -> bool {
    if run.target.family != Family::Cpu {
        return false;
    }
    let exposed: Vec<_> =
        run.module.symbols().filter(|&symbol| is_local_memory(symbol) && is_exposed(symbol)).collect();
    if !exposed.is_empty() {
        keep_from_optimiser(run.module, &exposed);
    }
    !exposed.is_empty()
}

/// No other variable of OpenCL C starts out undefined.
fn is_local_memory(symbol: Symbol) -> bool {
    symbol.kind() == SymbolKind::Variable
        && symbol.is_local()
        && !symbol.global().is_constant()
        && symbol.operand(0).is_some_and(|initializer| initializer.is_undefined())
}

fn is_exposed(symbol: Symbol) -> bool {
    symbol.is_used() && !symbol.final_users().any(|user| user.as_symbol().is_some_and(Symbol::is_reserved))
}
