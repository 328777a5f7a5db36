//! Merges the libraries' module flags and other named metadata with the program's.

use std::collections::HashMap;

use inkwell::context::ContextRef;
use inkwell::module::Module;

use crate::emit::module_flags::{self, Flags, append_new};
use crate::llvm::{MODULE_FLAGS, ModuleExt, Node};

/// The flags of the relocation model. A library's code is compiled as part of the program, so the library's
/// own are ignored.
const RELOCATION_FLAGS: [&[u8]; 3] = [b"PIC Level", b"PIE Level", b"direct-access-external-data"];

/// The named metadata that the program will have after the link, for each name that a library has too.
#[derive(Default)]
pub struct MergedMetadata<'c> {
    /// Each name with its nodes, in the order in which the names were first seen.
    lists: Vec<(String, Vec<Node<'c>>)>,
    /// Each name's position in `lists`.
    positions: HashMap<String, usize>,
}

impl<'c> MergedMetadata<'c> {
    /// Merges in the named metadata of a library's header, and removes it there so that LLVM's mover does
    /// not merge it again. Fails if module flags conflict.
    pub fn take_from_header(&mut self, program: &Module<'c>, header: &Module<'c>) -> Result<(), String> {
        for name in header.named_metadata_names() {
            let library_nodes = header.named_metadata(&name);
            header.set_named_metadata(&name, &[]);

            let merged = self.nodes_for(program, &name);
            if name == MODULE_FLAGS {
                *merged = merge_flags(program.get_context(), std::mem::take(merged), library_nodes)?;
            } else if merged.is_empty() || !name.starts_with("opencl.") {
                // The readers of `opencl.*` expect one node, such as one language version, so the first stays.
                append_new(merged, library_nodes);
            }
        }
        Ok(())
    }

    pub fn apply_to(&self, program: &Module<'c>) {
        for (name, nodes) in &self.lists {
            program.set_named_metadata(name, nodes);
        }
    }

    /// The merged nodes under `name`, which begin as the program's.
    fn nodes_for(&mut self, program: &Module<'c>, name: &str) -> &mut Vec<Node<'c>> {
        let end = self.lists.len();
        let position = *self.positions.entry(name.to_owned()).or_insert(end);
        if position == end {
            self.lists.push((name.to_owned(), program.named_metadata(name)));
        }
        let (_, nodes) = &mut self.lists[position];
        nodes
    }
}

fn merge_flags<'c>(
    context: ContextRef<'c>,
    program_flags: Vec<Node<'c>>,
    library_flags: Vec<Node<'c>>,
) -> Result<Vec<Node<'c>>, String> {
    let mut merged = Flags::new(program_flags);
    for flag in library_flags {
        if !RELOCATION_FLAGS.contains(&module_flags::key(flag)) {
            merged.merge(context, flag)?;
        }
    }
    Ok(merged.nodes)
}
