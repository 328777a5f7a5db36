//! Copies some of a module's symbols into a new module, with the metadata and list entries that concern them.

use std::collections::{HashMap, HashSet};

use inkwell::module::Module;

use crate::llvm::{COMPILE_UNITS, Copier, ModuleExt, Node, Symbol, Value};

/// The lists of constructors and destructors, which LLVM calls structors.
pub const STRUCTOR_LISTS: [&str; 2] = ["llvm.global_ctors", "llvm.global_dtors"];

/// Which symbols must be in a module with which others. A symbol depends on those that it refers to, and on
/// the functions whose `!associated` metadata names it.
pub struct Dependencies<'c> {
    /// On AMDGPU, `!associated` is all that ties an enqueued kernel to its handle, which is a variable.
    associated_functions: HashMap<Symbol<'c>, Vec<Symbol<'c>>>,
}

impl<'c> Dependencies<'c> {
    pub fn of(module: &Module<'c>) -> Self {
        let mut associated_functions: HashMap<_, Vec<_>> = HashMap::new();
        for function in module.functions() {
            let Some(node) = function.attachment("associated") else { continue };
            for symbol in symbol_operands(node) {
                associated_functions.entry(symbol).or_default().push(function.symbol());
            }
        }
        Self { associated_functions }
    }

    pub fn has_associated_function(&self, symbol: Symbol<'c>) -> bool {
        self.associated_functions.contains_key(&symbol)
    }

    /// `roots` and all that they depend on, at any depth.
    pub fn closure(&self, roots: impl IntoIterator<Item = Symbol<'c>>) -> HashSet<Symbol<'c>> {
        self.closure_stopping_at(roots, |_| false)
    }

    /// Like [`Self::closure`], but a symbol that `is_leaf` selects is included without its dependencies.
    pub fn closure_stopping_at(
        &self,
        roots: impl IntoIterator<Item = Symbol<'c>>,
        is_leaf: impl Fn(Symbol<'c>) -> bool,
    ) -> HashSet<Symbol<'c>> {
        let mut reached = HashSet::new();
        let mut worklist: Vec<_> = roots.into_iter().collect();
        while let Some(symbol) = worklist.pop() {
            if !reached.insert(symbol) || is_leaf(symbol) {
                continue;
            }
            worklist.extend(symbol.references());
            if let Some(functions) = self.associated_functions.get(&symbol) {
                worklist.extend(functions);
            }
        }
        reached
    }
}

/// Whether `symbol` is one of LLVM's intrinsic global variables, such as `llvm.used` or `llvm.global_ctors`.
/// Each is a list of symbols.
pub fn is_list(symbol: Symbol) -> bool {
    !symbol.is_declaration() && symbol.is_reserved()
}

/// An element of the initializer of such a list.
pub struct ListEntry<'c> {
    pub list: Symbol<'c>,
    pub value: Value<'c>,
    /// The symbol that the entry is about, then any others, such as an annotation's text.
    pub symbols: Vec<Symbol<'c>>,
}

impl ListEntry<'_> {
    pub fn is_structor(&self) -> bool {
        STRUCTOR_LISTS.contains(&self.list.name().as_str())
    }

    pub fn is_about(&self, symbols: &HashSet<Symbol>) -> bool {
        self.symbols.first().is_some_and(|subject| symbols.contains(subject))
    }
}

/// The entries of all of the module's lists, with those of each list together.
pub fn list_entries<'c>(module: &Module<'c>) -> Vec<ListEntry<'c>> {
    let mut entries = Vec::new();
    for list in module.symbols().filter(|&symbol| is_list(symbol)) {
        // A variable's one operand is its initializer.
        for value in list.operands().flat_map(Value::operands) {
            entries.push(ListEntry { list, value, symbols: value.symbols_within() });
        }
    }
    entries
}

/// Every symbol that `entries` refer to.
pub fn symbols_in<'c>(entries: &[ListEntry<'c>]) -> impl Iterator<Item = Symbol<'c>> {
    entries.iter().flat_map(|entry| entry.symbols.iter().copied())
}

/// The symbols among the operands of a metadata node, such as the kernel in a node of `nvvm.annotations`.
pub fn symbol_operands(node: Node) -> impl Iterator<Item = Symbol> {
    node.operands().into_iter().filter_map(|operand| operand.as_constant()?.as_symbol())
}

/// Copies the named metadata, without duplicates, and without the nodes that refer to a symbol that
/// `is_copied` rejects. The compile units are left to the [`Copier`].
pub fn copy_named_metadata<'c>(copier: &Copier<'_, 'c>, is_copied: impl Fn(Symbol<'c>) -> bool) {
    for name in copier.from.named_metadata_names() {
        if name == COMPILE_UNITS {
            continue;
        }
        let mut seen = HashSet::new();
        let mut copies = Vec::new();
        for node in copier.from.named_metadata(&name) {
            if seen.insert(node) && symbol_operands(node).all(&is_copied) {
                copies.push(copier.metadata(node));
            }
        }
        copier.to.set_named_metadata(&name, &copies);
    }
}

/// A new module with `symbols` and `entries`.
///
/// A definition that `needs_definition` rejects is only declared. `symbols` must include all that the
/// copied definitions and `entries` refer to. `on_copied` is given each definition and its copy.
pub fn copy<'c>(
    module: &Module<'c>,
    symbols: &HashSet<Symbol<'c>>,
    needs_definition: impl Fn(Symbol<'c>) -> bool,
    entries: &[ListEntry<'c>],
    mut on_copied: impl FnMut(Symbol<'c>, Symbol<'c>),
) -> Module<'c> {
    let subset = module.get_context().create_module("");
    subset.set_source_file_name(&module.get_source_file_name().to_string_lossy());
    let copier = Copier::new(module, &subset);
    let is_defined_in_subset = |symbol: Symbol<'c>| {
        symbols.contains(&symbol) && !symbol.is_declaration() && needs_definition(symbol)
    };

    // Every symbol must exist before any body or initializer refers to it.
    let mut definitions = Vec::new();
    for symbol in module.symbols().filter(|symbol| symbols.contains(symbol)) {
        if is_defined_in_subset(symbol) {
            definitions.push((symbol, copier.reserve(symbol)));
        } else {
            copier.declare(symbol);
        }
    }
    // Functions go first, because an initializer may hold a `blockaddress`.
    definitions.sort_by_key(|(symbol, _)| symbol.as_function().is_none());
    for (symbol, copy) in definitions {
        copier.define(symbol);
        on_copied(symbol, copy);
    }

    for entries_of_list in entries.chunk_by(|first, second| first.list == second.list) {
        let values: Vec<_> = entries_of_list.iter().map(|entry| entry.value).collect();
        copier.list(entries_of_list[0].list, &values);
    }
    copy_named_metadata(&copier, is_defined_in_subset);
    copier.finish();
    subset
}
