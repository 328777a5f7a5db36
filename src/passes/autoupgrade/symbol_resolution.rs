//! Decides, as a linker would, between a symbol of a file and the host's symbol of the same name.

use inkwell::module::{Linkage, Module};

use super::origin::Origin;
use crate::llvm::{ModuleExt, Symbol, SymbolKind, Target, Type};
use crate::pass_api::{Error, Result, Run};

/// Turns the file's definitions that lose to the host's into declarations. If any pair of symbols cannot
/// be linked, reports all such pairs and changes nothing.
pub fn drop_overridden_definitions<'c>(run: &Run<'_, 'c>, file: &Module<'c>, origin: &Origin) -> Result<()> {
    let mut errors = Vec::new();
    let mut overridden = Vec::new();
    for in_file in file.symbols().filter(|symbol| !symbol.is_local()) {
        let Some(in_host) = run.module.symbol(in_file.raw_name()) else { continue };
        if in_host.is_local() {
            continue;
        }
        match is_overridden(in_file, in_host, run.target) {
            Ok(true) => overridden.push(in_file),
            Ok(false) => {}
            Err(cause) => {
                let message = format!("{} {cause}", in_file.name());
                errors.push(Error::from(origin.at_symbol(in_file, &message)));
            }
        }
    }
    Error::all(errors)?;
    for definition in overridden {
        definition.undefine();
    }
    Ok(())
}

/// Whether the host's symbol wins over a definition in the file. An error follows the symbol's name.
fn is_overridden(
    in_file: Symbol,
    in_host: Symbol,
    target: Target,
) -> std::result::Result<bool, &'static str> {
    if is_function(in_file) != is_function(in_host) {
        return Err("is a function in one of the file and the module, and a variable in the other");
    }
    if is_appending(in_file) || is_appending(in_host) {
        if !can_append(in_file, in_host) {
            return Err("cannot be appended to the module's, which is of another kind");
        }
        return Ok(false);
    }
    match (Strength::of(in_file, target), Strength::of(in_host, target)) {
        (Strength::Strong, Strength::Strong) => Err("is already defined in the module"),
        (Strength::Declaration, _) => Ok(false),
        (file_strength, host_strength) => Ok(host_strength >= file_strength),
    }
}

/// Of two symbols, the one that comes later here wins.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Strength {
    Declaration,
    AvailableExternally,
    LinkOnce,
    Weak,
    /// Of two common variables, the larger wins.
    Common {
        size: u64,
    },
    Strong,
}

impl Strength {
    fn of(symbol: Symbol, target: Target) -> Self {
        if symbol.is_declaration() {
            return Self::Declaration;
        }
        match symbol.global().get_linkage() {
            Linkage::AvailableExternally => Self::AvailableExternally,
            Linkage::LinkOnceAny | Linkage::LinkOnceODR => Self::LinkOnce,
            Linkage::WeakAny | Linkage::WeakODR => Self::Weak,
            Linkage::Common => Self::Common { size: target.size_of(symbol.value_type()) },
            _ => Self::Strong,
        }
    }
}

/// An alias counts as what it points to.
fn is_function(symbol: Symbol) -> bool {
    symbol.resolved().kind() == SymbolKind::Function
}

fn is_appending(symbol: Symbol) -> bool {
    symbol.global().get_linkage() == Linkage::Appending
}

/// `IRMover` joins two arrays with `appending` linkage only if they differ in nothing but their length.
fn can_append(first: Symbol, second: Symbol) -> bool {
    let (first_global, second_global) = (first.global(), second.global());
    is_appending(first)
        && is_appending(second)
        && first_global.get_section() == second_global.get_section()
        && first_global.get_alignment() == second_global.get_alignment()
        && first_global.is_constant() == second_global.is_constant()
        && first_global.get_visibility() == second_global.get_visibility()
        && first_global.get_unnamed_address() == second_global.get_unnamed_address()
        && first.ty().address_space() == second.ty().address_space()
        && element_type(first).is_like(element_type(second))
}

fn element_type(array: Symbol) -> Type {
    array.value_type().parts()[0]
}
