//! Leaves a module with only its entry points visible, and only what those need.
//!
//! Kernels of several files can then be linked into one program, even if their helpers share names.

use std::collections::HashSet;

use inkwell::module::Module;

use crate::llvm::{Function, ModuleExt, Symbol};

/// `roots`, LLVM's own lists, and what those refer to at any depth.
pub fn reached_from<'c>(
    module: &Module<'c>,
    roots: impl IntoIterator<Item = Symbol<'c>>,
) -> HashSet<Symbol<'c>> {
    let is_list = |symbol: &Symbol| symbol.is_reserved() && !symbol.is_declaration();
    let mut pending = Vec::from_iter(module.symbols().filter(is_list).chain(roots));
    let mut reached: HashSet<_> = pending.iter().copied().collect();
    while let Some(symbol) = pending.pop() {
        pending.extend(symbol.references().into_iter().filter(|&reference| reached.insert(reference)));
    }
    reached
}

/// Erases what `roots` do not reach, and internalises all other definitions.
pub fn keep_only<'c>(module: &Module<'c>, roots: &[Symbol<'c>]) {
    let reached = reached_from(module, roots.iter().copied());
    let visible: HashSet<_> = roots.iter().collect();
    let mut unreached = Vec::new();
    for symbol in Vec::from_iter(module.symbols()) {
        if !reached.contains(&symbol) {
            // They may refer to each other, so all lose their contents before any goes.
            unreached.push(if symbol.is_declaration() { symbol } else { symbol.undefine() });
        } else if symbol.is_defined_here() && !visible.contains(&symbol) && is_internalizable(symbol) {
            symbol.internalize();
        }
    }
    unreached.into_iter().for_each(Symbol::erase);
}

/// Runtimes find their instrumentation, such as `__llvm_profile_raw_version`, by name.
fn is_internalizable(symbol: Symbol) -> bool {
    !symbol.is_local() && !symbol.is_reserved() && !symbol.name().starts_with("__llvm_")
}

/// Whether the module needs `name` for something else, even after [`keep_only`].
pub fn is_taken<'c>(module: &Module<'c>, name: &str, exports: &[Symbol<'c>]) -> bool {
    let is_imported = |holder: Symbol| !holder.is_defined_here() && holder.is_used();
    module.symbol(name).is_some_and(|holder| is_imported(holder) || exports.contains(&holder))
}

/// Gives `function` its C name, which an internal symbol must yield.
pub fn publish(function: Function, name: &str) {
    if let Some(holder) = function.module().symbol(name) {
        holder.set_name(format!("{name}.internal"));
    }
    function.set_name(name);
}
