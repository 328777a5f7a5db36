//! Drops what no kernel reaches, before any time goes into expanding and optimising it.

use crate::builtins::catalogue;
use crate::device::kernels::kernels;
use crate::emit::visibility;
use crate::llvm::{Function, ModuleExt, Symbol};
use crate::pass_api::Run;
use crate::signature::split_symbol;

/// Leaves only the kernels and the `aux` symbols visible. Returns whether the module has kernels: one without is a
/// library, and stays as it is.
pub fn internalize(run: &Run) -> bool {
    let module = run.module;
    let mut visible = Vec::from_iter(kernels(module).into_iter().map(Function::symbol));
    if visible.is_empty() {
        return false;
    }
    visible.extend(run.plan.exports.iter().filter_map(|name| module.symbol(name)));
    visible.extend(module.symbols().filter(|symbol| symbol.is_externally_initialized()));
    let builtins =
        Vec::from_iter(module.definitions().map(Function::symbol).filter(may_be_called_by_lowering));
    run.analyses.forget(module);
    visibility::keep_only(module, &visible, &builtins);
    true
}

/// The program's own `barrier` or `lgamma` wins, also for the calls that are not there yet.
fn may_be_called_by_lowering(definition: &Symbol) -> bool {
    let symbol = definition.name();
    catalogue::belongs_to_runtime(split_symbol(&symbol).0) || catalogue::is_libm(&symbol)
}
