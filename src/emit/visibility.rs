//! Leaves a module with only some symbols visible, and only what those need.

use std::collections::HashSet;

use inkwell::module::Module;

use crate::llvm::{ModuleExt, Symbol};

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

/// Erases what neither `visible` nor `hidden` reaches, and internalises all definitions but the `visible` ones.
pub fn keep_only<'c>(module: &Module<'c>, visible: &[Symbol<'c>], hidden: &[Symbol<'c>]) {
    let reached = reached_from(module, visible.iter().chain(hidden).copied());
    let visible: HashSet<_> = visible.iter().collect();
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
