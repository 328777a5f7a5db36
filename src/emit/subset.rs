//! Part of a module as a module of its own, with the metadata and list entries that concern it.

use std::collections::{HashMap, HashSet};

use inkwell::module::Module;

use crate::llvm::{COMPILE_UNITS, Copier, Function, ModuleExt, Node, Symbol, Value};

pub const STRUCTOR_LISTS: [&str; 2] = ["llvm.global_ctors", "llvm.global_dtors"];

/// What each symbol of a module cannot do without.
pub struct Needs<'c> {
    /// The functions that `!associated` ties to a symbol, as AMDGPU does an enqueued kernel to its handle.
    companions: HashMap<Symbol<'c>, Vec<Function<'c>>>,
}

impl<'c> Needs<'c> {
    pub fn of(module: &Module<'c>) -> Self {
        let mut companions = HashMap::<_, Vec<_>>::new();
        for function in module.functions() {
            for subject in function.attachment("associated").into_iter().flat_map(subjects) {
                companions.entry(subject).or_default().push(function);
            }
        }
        Self { companions }
    }

    pub fn has_companion(&self, symbol: Symbol<'c>) -> bool {
        self.companions.contains_key(&symbol)
    }

    /// `roots` and all that they need, at any depth. Only the symbols that `enter` accepts are looked into.
    pub fn reach(
        &self,
        roots: impl IntoIterator<Item = Symbol<'c>>,
        enter: impl Fn(Symbol<'c>) -> bool,
    ) -> HashSet<Symbol<'c>> {
        let (mut reached, mut pending) = (HashSet::new(), Vec::from_iter(roots));
        while let Some(symbol) = pending.pop() {
            if reached.insert(symbol) && enter(symbol) {
                pending.extend(symbol.references());
                pending.extend(
                    self.companions.get(&symbol).into_iter().flatten().map(|function| function.symbol()),
                );
            }
        }
        reached
    }
}

/// An entry in one of LLVM's lists of symbols, such as `llvm.used` or `llvm.global_ctors`.
pub struct Entry<'c> {
    pub list: Symbol<'c>,
    pub value: Value<'c>,
    /// The symbol that the entry is about, then any others, such as an annotation's text.
    pub symbols: Vec<Symbol<'c>>,
}

impl Entry<'_> {
    pub fn is_structor(&self) -> bool {
        STRUCTOR_LISTS.contains(&&*self.list.name())
    }

    pub fn is_about(&self, symbols: &HashSet<Symbol>) -> bool {
        self.symbols.first().is_some_and(|subject| symbols.contains(subject))
    }
}

pub fn list_entries<'c>(module: &Module<'c>) -> Vec<Entry<'c>> {
    let lists = module.symbols().filter(|symbol| symbol.is_reserved() && !symbol.is_declaration());
    let entries = |list: Symbol<'c>| {
        list.operands().flat_map(Value::operands).map(move |value| Entry {
            list,
            value,
            symbols: value.symbols_within(),
        })
    };
    lists.flat_map(entries).collect()
}

/// The symbols that a node of named metadata is about, as in `nvvm.annotations` and `opencl.kernels`.
pub fn subjects(node: Node) -> impl Iterator<Item = Symbol> {
    node.operands().into_iter().filter_map(|operand| operand.as_constant()?.as_symbol())
}

/// Copies the named metadata that is about nothing, or only about symbols that are `described`.
pub fn copy_named_metadata<'c>(copier: &Copier<'_, 'c>, described: impl Fn(Symbol<'c>) -> bool) {
    for name in copier.from.named_metadata_names().iter().filter(|&name| name != COMPILE_UNITS) {
        let mut seen = HashSet::new();
        let nodes = copier
            .from
            .named_metadata(name)
            .into_iter()
            .filter(|&node| seen.insert(node) && subjects(node).all(&described));
        copier.to.set_named_metadata(name, &nodes.map(|node| copier.metadata(node)).collect::<Vec<_>>());
    }
}

/// A module with `symbols` in it, which must include all that the `defined` ones and `entries`
/// mention. `adjust` sees each defined symbol beside its copy.
pub fn copy<'c>(
    module: &Module<'c>,
    symbols: &HashSet<Symbol<'c>>,
    defined: impl Fn(Symbol<'c>) -> bool,
    entries: &[Entry<'c>],
    mut adjust: impl FnMut(Symbol<'c>, Symbol<'c>),
) -> Module<'c> {
    let subset = module.get_context().create_module("");
    subset.set_source_file_name(&module.get_source_file_name().to_string_lossy());
    let copier = Copier::new(module, &subset);
    let is_defined =
        |symbol: Symbol<'c>| symbols.contains(&symbol) && !symbol.is_declaration() && defined(symbol);
    let mut definitions = Vec::new();
    for symbol in module.symbols().filter(|symbol| symbols.contains(symbol)) {
        if is_defined(symbol) {
            definitions.push((symbol, copier.reserve(symbol)));
        } else {
            copier.declare(symbol);
        }
    }
    // Functions first, because an initializer may hold the address of a label.
    definitions.sort_by_key(|(symbol, _)| symbol.as_function().is_none());
    for (symbol, copy) in definitions {
        copier.define(symbol);
        adjust(symbol, copy);
    }
    for list in entries.chunk_by(|a, b| a.list == b.list) {
        copier.list(list[0].list, &list.iter().map(|entry| entry.value).collect::<Vec<_>>());
    }
    copy_named_metadata(&copier, is_defined);
    copier.finish();
    subset
}
