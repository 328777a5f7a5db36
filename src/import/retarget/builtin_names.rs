//! A builtin's name spells the address spaces of its pointers, and a GPU's library knows only its own numbers.

use inkwell::module::Module;

use super::spaces::mappings;
use crate::builtins::catalogue;
use crate::llvm::{Family, ModuleExt};
use crate::signature::{Signature, SourceType, Space};

pub fn remangle(module: &Module, family: Family) {
    let mut renamed = Vec::new();
    for declaration in module.functions().filter(|function| function.is_declaration()) {
        if let Some(name) = name_on_gpu(&declaration.name(), family) {
            // Another declaration may be about to take the old name.
            declaration.set_name("");
            renamed.push((declaration, name));
        }
    }
    for (declaration, name) in renamed {
        match module.symbol(&name) {
            Some(existing) if existing.ty() == declaration.ty() => declaration.merge_into(existing),
            _ => declaration.set_name(name),
        }
    }
}

/// None if the name stays.
fn name_on_gpu(symbol: &str, family: Family) -> Option<String> {
    let original = Signature::demangle(symbol)?;
    // The lowering of an asynchronous copy reads in the name which of its pointers is `local`.
    if !catalogue::is_builtin(&original.name) || original.name.starts_with("async_") {
        return None;
    }
    let mut signature = original.clone();
    for parameter in &mut signature.parameters {
        if let SourceType::Pointer(pointer) = parameter
            && let Space::Numbered(number) = pointer.space
        {
            pointer.space = Space::with_number(mappings(family).get(number as usize)?.of_pointers);
        }
    }
    (signature != original).then(|| signature.mangle())
}
