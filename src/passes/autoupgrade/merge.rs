//! Links all of a file's module into the host's.
//!
//! LLVM's `IRMover` stops halfway at a conflict, and clang crashes on its warnings. So [`prepare`]
//! settles every conflict first, and changes only the file's module. [`merge`] then does the move.

use inkwell::module::Module;

use super::origin::Origin;
use super::symbol_resolution;
use crate::emit::module_flags::{self, DEBUG_INFO_VERSION, Flags};
use crate::llvm::{COMPILE_UNITS, Family, MODULE_FLAGS, ModuleExt, Mover, Node, Target, Type, legacy};
use crate::pass_api::{Result, Run};

/// The named metadata that lists the digests of the merged files, so that merging one again does nothing.
const MERGED_FILES: &str = "ocl.autoupgrade.files";

/// A file's module that no longer conflicts with the host's.
pub struct PreparedModule<'c> {
    module: Module<'c>,
    digest: String,
}

/// Whether the file with this digest has been merged into `module`.
pub fn has_file(module: &Module, digest: &str) -> bool {
    let mut digests = module.named_metadata(MERGED_FILES).into_iter().flat_map(Node::operands);
    digests.any(|listed| listed.as_string() == Some(digest.as_bytes()))
}

pub fn prepare<'c>(
    run: &Run<'_, 'c>,
    file: Module<'c>,
    origin: &Origin,
    digest: String,
) -> Result<PreparedModule<'c>> {
    check_same_pointers(run, &file, origin)?;
    warn_if_other_architecture(run, &file, origin);
    drop_duplicate_flags(run.module, &file).map_err(|cause| origin.in_file(&cause))?;
    symbol_resolution::drop_overridden_definitions(run, &file, origin)?;
    Ok(PreparedModule { module: file, digest })
}

pub fn merge<'c>(run: &Run<'_, 'c>, prepared: PreparedModule<'c>) -> Result<()> {
    let host = run.module;
    let PreparedModule { module: file, digest } = prepared;
    if host.triple().is_none() {
        host.set_triple(&file.get_triple());
    }
    if host.layout().is_none() {
        host.set_data_layout(&file.get_data_layout());
    }

    // The mover adds functions in the order in which they are referenced, so the file's order is restored.
    let definitions = file.functions().filter(|function| !function.is_declaration());
    let names_in_order: Vec<_> = definitions.map(|function| function.raw_name()).collect();
    Mover::new(host).absorb(file)?;
    for name in names_in_order {
        if let Some(function) = host.symbol(name).and_then(|symbol| symbol.as_function()) {
            function.move_to_end_of_module();
        }
    }

    let mut digests = host.named_metadata(MERGED_FILES);
    digests.push(Node::tuple(host.get_context(), &[legacy::string_node(host, &digest)]));
    host.set_named_metadata(MERGED_FILES, &digests);
    Ok(())
}

/// Code for another byte order or pointer size would silently compute wrong results.
fn check_same_pointers<'c>(run: &Run<'_, 'c>, file: &Module<'c>, origin: &Origin) -> Result<()> {
    if run.module.layout().is_none() || file.layout().is_none() {
        return Ok(());
    }
    let describe = |target: Target| {
        let byte_order = if target.is_little_endian() { "little" } else { "big" };
        let pointer_bits = target.size_of(Type::pointer(file.get_context(), 0)) * 8;
        format!("{byte_order}-endian with {pointer_bits}-bit pointers")
    };
    let of_host = describe(run.target);
    let of_file = describe(Target::of(file));
    if of_host != of_file {
        return Err(origin.in_file(&format!("it is {of_file}, but the module is {of_host}")).into());
    }
    Ok(())
}

fn warn_if_other_architecture(run: &Run, file: &Module, origin: &Origin) {
    let (Some(host_triple), Some(file_triple)) = (run.module.triple(), file.triple()) else { return };
    let file_target = Target::of(file);
    // SPIR is meant to be compiled for other targets.
    if file_target.architecture_name != run.target.architecture_name && file_target.family != Family::Spir {
        let message = format!("it is for {file_triple}, but the module is for {host_triple}");
        run.warn(&origin.in_file(&message), None);
    }
}

/// Removes from the file the module flags that the host has too, so that the host's values win. Fails if a
/// flag's behaviour demands that the two agree, and they do not.
fn drop_duplicate_flags<'c>(host: &Module<'c>, file: &Module<'c>) -> std::result::Result<(), String> {
    let host_flags = Flags::new(host.named_metadata(MODULE_FLAGS));
    let has_debug_info = !file.named_metadata(COMPILE_UNITS).is_empty();
    let mut kept = Vec::new();
    for flag in file.named_metadata(MODULE_FLAGS) {
        match host_flags.counterpart(flag) {
            Some(host_flag) => module_flags::check_agreement(host_flag, flag)?,
            // An outdated version would make later tools drop the host's own debug info.
            None if module_flags::key(flag) == DEBUG_INFO_VERSION.as_bytes() && !has_debug_info => {}
            None => kept.push(flag),
        }
    }
    file.set_named_metadata(MODULE_FLAGS, &kept);
    Ok(())
}
