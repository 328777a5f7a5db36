//! Upgrades the global variables, aliases and named metadata that old versions of LLVM gave a meaning.
//!
//! Each function here returns whether it changed the module.

use inkwell::module::Module;

use super::exceptions::CATCH_ALL_VARIABLES;
use crate::emit::module_flags;
use crate::emit::subset::STRUCTOR_LISTS;
use crate::llvm::{MODULE_FLAGS, ModuleExt, Symbol, SymbolKind, legacy};

pub fn upgrade(module: &Module) -> bool {
    let mut changed = upgrade_structor_lists(module);
    changed |= erase_catch_all_variables(module);
    changed |= erase_debug_descriptors(module);
    changed |= resolve_weak_references(module);
    changed |= attach_type_metadata(module);
    changed |= move_linker_options(module);
    changed
}

/// The entries of `llvm.global_ctors` and `llvm.global_dtors` had two fields, and now need a third.
fn upgrade_structor_lists(module: &Module) -> bool {
    let mut changed = false;
    for name in STRUCTOR_LISTS {
        if let Some(list) = module.symbol(name) {
            changed |= legacy::upgrade_structors(list);
        }
    }
    changed
}

/// The calls to `llvm.eh.selector` that used these variables have been lowered by now.
fn erase_catch_all_variables(module: &Module) -> bool {
    let mut changed = false;
    for name in CATCH_ALL_VARIABLES {
        if let Some(variable) = module.symbol(name)
            && !variable.is_used()
        {
            variable.erase();
            changed = true;
        }
    }
    changed
}

/// Until LLVM 2.6, debug info was held in variables named `llvm.dbg.*`.
fn erase_debug_descriptors(module: &Module) -> bool {
    // A module lists its variables before its other symbols.
    let variables = module.symbols().take_while(|symbol| symbol.kind() == SymbolKind::Variable);
    let descriptors: Vec<_> =
        variables.filter(|variable| variable.raw_name().starts_with(b"llvm.dbg.")).collect();
    for &descriptor in &descriptors {
        // Descriptors refer to each other.
        descriptor.replace_all_uses_with(descriptor.ty().zero());
        descriptor.erase();
    }
    !descriptors.is_empty()
}

/// llvm-gcc wrote `weakref` as an alias of a declaration, which the verifier now rejects. Such an alias is
/// only a second name, so its users can refer to the declaration itself.
fn resolve_weak_references(module: &Module) -> bool {
    let is_weak_reference = |&symbol: &Symbol| legacy::is_alias(symbol) && symbol.resolved().is_declaration();
    let aliases: Vec<_> = module.symbols().filter(is_weak_reference).collect();
    for &alias in &aliases {
        let aliasee = alias.operand(0).expect("an alias has an aliasee");
        alias.replace_all_uses_with(aliasee);
        alias.erase();
    }
    !aliases.is_empty()
}

/// `llvm.bitset.test` found the members of a set in one list. Its successor, `llvm.type.test`, finds them
/// by an attachment on each.
///
/// ```text
/// !llvm.bitsets = !{!0}                   @g = global i32 0, !type !0
/// !0 = !{!"set", ptr @g, i32 4}           !0 = !{i32 4, !"set"}
/// ```
fn attach_type_metadata(module: &Module) -> bool {
    const BIT_SETS: &str = "llvm.bitsets";
    let members = module.named_metadata(BIT_SETS);
    if members.is_empty() {
        return false;
    }
    for member in members {
        if let [set, object, offset] = member.operands()[..]
            && let Some(global) = object.as_constant().and_then(|constant| constant.as_symbol())
        {
            legacy::add_attachment(global, "type", &[offset, set]);
        }
    }
    module.set_named_metadata(BIT_SETS, &[]);
    true
}

/// Until LLVM 4, the options for the linker were a module flag. They are now named metadata.
fn move_linker_options(module: &Module) -> bool {
    const LINKER_OPTIONS: &str = "llvm.linker.options";
    let mut flags = module.named_metadata(MODULE_FLAGS);
    let Some(index) = flags.iter().position(|&flag| module_flags::key(flag) == b"Linker Options") else {
        return false;
    };
    let old_flag = flags.remove(index);

    // LLVM's bitcode reader has copied the options already, but it leaves the flag behind.
    if module.named_metadata(LINKER_OPTIONS).is_empty() {
        // A flag's operands are its behaviour, its key and its value.
        let mut options = old_flag.operands().get(2).map(|value| value.operands()).unwrap_or_default();
        // Named metadata can list only nodes, and not strings or constants.
        options.retain(|option| !option.operands().is_empty());
        module.set_named_metadata(LINKER_OPTIONS, &options);
    }
    module.set_named_metadata(MODULE_FLAGS, &flags);
    true
}
