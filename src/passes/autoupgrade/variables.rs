//! The variables, aliases and named metadata that old versions of LLVM gave a meaning.

use inkwell::module::Module;

use super::exceptions::CATCH_ALL;
use crate::emit::module_flags;
use crate::emit::subset::STRUCTOR_LISTS;
use crate::llvm::{MODULE_FLAGS, ModuleExt, Node, Symbol, SymbolKind, legacy};

/// Returns whether the module changed.
pub fn upgrade(module: &Module) -> bool {
    let structors = STRUCTOR_LISTS.into_iter().filter_map(|name| module.symbol(name));
    let mut changed = structors.filter(|&list| legacy::upgrade_structors(list)).count() > 0;

    for unused in CATCH_ALL.iter().filter_map(|name| module.symbol(name)).filter(|symbol| !symbol.is_used()) {
        unused.erase();
        changed = true;
    }
    changed
        | drop_debug_descriptors(module)
        | resolve_weak_references(module)
        | attach_bit_sets(module)
        | move_linker_options(module)
}

/// Until LLVM 2.6 debug info was held in variables, which refer to each other.
fn drop_debug_descriptors(module: &Module) -> bool {
    let variables = module.symbols().take_while(|symbol| symbol.kind() == SymbolKind::Variable);
    let descriptors: Vec<_> =
        variables.filter(|symbol| symbol.raw_name().starts_with(b"llvm.dbg.")).collect();
    for &descriptor in &descriptors {
        descriptor.replace_all_uses_with(descriptor.ty().zero());
        descriptor.erase();
    }
    !descriptors.is_empty()
}

/// An alias of a declaration, which is how llvm-gcc wrote `weakref`, only gave it a second name.
fn resolve_weak_references(module: &Module) -> bool {
    let is_reference = |symbol: &Symbol| legacy::is_alias(*symbol) && symbol.resolved().is_declaration();
    let references: Vec<_> = module.symbols().filter(is_reference).collect();
    for &alias in &references {
        alias.replace_all_uses_with(alias.operand(0).expect("an alias has a target"));
        alias.erase();
    }
    !references.is_empty()
}

/// `llvm.type.test` finds a set's members by their `!type`, where `llvm.bitset.test` had one list.
fn attach_bit_sets(module: &Module) -> bool {
    const LIST: &str = "llvm.bitsets";
    let members = module.named_metadata(LIST);
    for member in &members {
        if let [set, object, offset] = member.operands()[..]
            && let Some(object) = object.as_constant().and_then(|object| object.as_symbol())
        {
            legacy::add_attachment(object, "type", &[offset, set]);
        }
    }
    if !members.is_empty() {
        module.set_named_metadata(LIST, &[]);
    }
    !members.is_empty()
}

/// Until LLVM 4 they were a module flag.
fn move_linker_options(module: &Module) -> bool {
    const LIST: &str = "llvm.linker.options";
    let mut flags = module.named_metadata(MODULE_FLAGS);
    let is_old = |&flag: &Node| module_flags::key(flag) == b"Linker Options";
    let Some(flag) = flags.iter().position(is_old).map(|index| flags.remove(index)) else { return false };
    // The bitcode reader copies them, and leaves the flag.
    if module.named_metadata(LIST).is_empty() {
        let options = flag.operands().get(2).map(|list| list.operands()).unwrap_or_default();
        let is_node = |option: &Node| !option.operands().is_empty();
        module.set_named_metadata(LIST, &options.into_iter().filter(is_node).collect::<Vec<_>>());
    }
    module.set_named_metadata(MODULE_FLAGS, &flags);
    true
}
