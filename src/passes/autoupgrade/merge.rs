//! Adds all of a file's module to the host's.
//!
//! LLVM's mover stops halfway at a conflict, and clang crashes on its warnings. So [`prepare`]
//! settles every conflict first, touching only the file's module.

use inkwell::module::{Linkage, Module};

use super::file::Origin;
use crate::emit::module_flags::{self, DEBUG_INFO_VERSION, Flags};
use crate::llvm::{
    COMPILE_UNITS, Family, MODULE_FLAGS, ModuleExt, Mover, Node, Symbol, SymbolKind, Target, Type, legacy,
};
use crate::pass_api::{Error, Result, Run};

/// Lists the digests of the files that a module has, so that adding one again does nothing.
const FILES: &str = "ocl.autoupgrade.files";

pub struct Addition<'c> {
    module: Module<'c>,
    digest: String,
}

pub fn has_file(module: &Module, digest: &str) -> bool {
    let mut digests = module.named_metadata(FILES).into_iter().flat_map(Node::operands);
    digests.any(|listed| listed.as_string() == Some(digest.as_bytes()))
}

pub fn prepare<'c>(
    run: &Run<'_, 'c>,
    module: Module<'c>,
    origin: &Origin,
    digest: String,
) -> Result<Addition<'c>> {
    compare_targets(run, &module, origin)?;
    drop_known_flags(run.module, &module).map_err(|cause| origin.whole(&cause))?;

    let (mut errors, mut superseded) = (Vec::new(), Vec::new());
    for theirs in module.symbols().filter(|symbol| !symbol.is_local()) {
        let Some(ours) = run.module.symbol(theirs.raw_name()).filter(|symbol| !symbol.is_local()) else {
            continue;
        };
        match is_superseded(theirs, ours, run.target) {
            Ok(is_superseded) => superseded.extend(is_superseded.then_some(theirs)),
            Err(cause) => errors
                .push(Error::from(origin.about(&theirs.raw_name(), &format!("{} {cause}", theirs.name())))),
        }
    }
    Error::all(errors)?;
    for definition in superseded {
        definition.undefine();
    }
    Ok(Addition { module, digest })
}

fn compare_targets<'c>(run: &Run<'_, 'c>, file: &Module<'c>, origin: &Origin) -> Result<()> {
    let (ours, theirs) = (run.target, Target::of(file));
    let pointers = |target: Target| {
        let order = if target.is_little_endian() { "little" } else { "big" };
        format!(
            "{order}-endian with {}-bit pointers",
            target.size_of(Type::pointer(file.get_context(), 0)) * 8
        )
    };
    if run.module.layout().and(file.layout()).is_some() && pointers(ours) != pointers(theirs) {
        return Err(origin
            .whole(&format!("it is {}, but the module is {}", pointers(theirs), pointers(ours)))
            .into());
    }
    // SPIR is meant to be compiled for other targets.
    if let Some((our_triple, their_triple)) = run.module.triple().zip(file.triple())
        && ours.architecture_name != theirs.architecture_name
        && theirs.family != Family::Spir
    {
        run.warn(
            &origin.whole(&format!("it is for {their_triple}, but the module is for {our_triple}")),
            None,
        );
    }
    Ok(())
}

/// The module's own flags stand, unless both sides demand that they agree.
fn drop_known_flags<'c>(module: &Module<'c>, file: &Module<'c>) -> std::result::Result<(), String> {
    let known = Flags::new(module.named_metadata(MODULE_FLAGS));
    let has_debug_info = !file.named_metadata(COMPILE_UNITS).is_empty();
    let mut new = Vec::new();
    for flag in file.named_metadata(MODULE_FLAGS) {
        let key = module_flags::key(flag);
        match known.counterpart(flag) {
            Some(ours) => module_flags::check_agreement(ours, flag)?,
            // An outdated version would have later tools drop the module's own debug info.
            None if key == DEBUG_INFO_VERSION.as_bytes() && !has_debug_info => {}
            None => new.push(flag),
        }
    }
    file.set_named_metadata(MODULE_FLAGS, &new);
    Ok(())
}

/// Whether the module's symbol wins over the file's definition of it, as it would in a linker.
fn is_superseded(theirs: Symbol, ours: Symbol, target: Target) -> std::result::Result<bool, &'static str> {
    let strength = |symbol: Symbol| match symbol.global().get_linkage() {
        _ if symbol.is_declaration() => (0, 0),
        Linkage::AvailableExternally => (1, 0),
        Linkage::LinkOnceAny | Linkage::LinkOnceODR => (2, 0),
        Linkage::WeakAny | Linkage::WeakODR => (3, 0),
        Linkage::Common => (4, target.size_of(symbol.value_type())),
        _ => (5, 0),
    };
    let is_function = |symbol: Symbol| symbol.resolved().kind() == SymbolKind::Function;
    let is_list = |symbol: Symbol| symbol.global().get_linkage() == Linkage::Appending;
    if is_function(theirs) != is_function(ours) {
        Err("is a function in one of the file and the module, and a variable in the other")
    } else if is_list(theirs) || is_list(ours) {
        let shape = |list: Symbol| {
            let global = list.global();
            let placement = (
                global.get_section().map(ToOwned::to_owned),
                global.get_alignment(),
                list.ty().address_space(),
            );
            (placement, global.is_constant(), global.get_visibility(), global.get_unnamed_address())
        };
        let are_alike = is_list(theirs) && is_list(ours) && shape(theirs) == shape(ours);
        if are_alike && theirs.value_type().parts()[0].is_like(ours.value_type().parts()[0]) {
            Ok(false)
        } else {
            Err("cannot be appended to the module's, which is of another kind")
        }
    } else if strength(theirs).min(strength(ours)).0 == 5 {
        Err("is already defined in the module")
    } else {
        Ok(!theirs.is_declaration() && strength(ours) >= strength(theirs))
    }
}

pub fn merge<'c>(run: &Run<'_, 'c>, Addition { module: file, digest }: Addition<'c>) -> Result<()> {
    let module = run.module;
    if module.triple().is_none() {
        module.set_triple(&file.get_triple());
    }
    if module.layout().is_none() {
        module.set_data_layout(&file.get_data_layout());
    }
    let definitions = file.functions().filter(|function| !function.is_declaration());
    let order: Vec<_> = definitions.map(|function| function.raw_name()).collect();
    Mover::new(module).absorb(file)?;
    // The mover adds functions as it comes across them.
    order
        .iter()
        .filter_map(|name| module.symbol(name)?.as_function())
        .for_each(|function| function.move_to_end_of_module());

    let mut files = module.named_metadata(FILES);
    files.push(Node::tuple(module.get_context(), &[legacy::string_node(module, &digest)]));
    module.set_named_metadata(FILES, &files);
    Ok(())
}
