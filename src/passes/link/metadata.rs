//! Merges a library's module flags and other named metadata with the program's.

use std::collections::HashMap;

use inkwell::module::Module;

use crate::emit::module_flags::{self, Flags, append_new};
use crate::llvm::{MODULE_FLAGS, ModuleExt, Node};

/// Library code is generated along with the program, so the program says how it is loaded.
const PROGRAM_FLAGS: [&[u8]; 3] = [b"PIC Level", b"PIE Level", b"direct-access-external-data"];

/// The named metadata that the program will have, where that differs from what it has.
#[derive(Default)]
pub struct Merged<'c> {
    /// In the order in which they were met.
    lists: Vec<(String, Vec<Node<'c>>)>,
    positions: HashMap<String, usize>,
}

impl<'c> Merged<'c> {
    /// Takes the named metadata out of a library's `header`.
    pub fn add(&mut self, program: &Module<'c>, header: &Module<'c>) -> Result<(), String> {
        for name in header.named_metadata_names() {
            let theirs = header.named_metadata(&name);
            header.set_named_metadata(&name, &[]);
            let position = *self.positions.entry(name.clone()).or_insert_with(|| {
                self.lists.push((name.clone(), program.named_metadata(&name)));
                self.lists.len() - 1
            });
            let ours = &mut self.lists[position].1;
            if name == MODULE_FLAGS {
                let mut flags = Flags::new(std::mem::take(ours));
                for flag in
                    theirs.into_iter().filter(|&flag| !PROGRAM_FLAGS.contains(&module_flags::key(flag)))
                {
                    flags.merge(program.get_context(), flag)?;
                }
                *ours = flags.nodes;
            } else if ours.is_empty() || !name.starts_with("opencl.") {
                // A second language version would only confuse the readers of `opencl.*`.
                append_new(ours, theirs);
            }
        }
        Ok(())
    }

    pub fn apply_to(&self, program: &Module<'c>) {
        self.lists.iter().for_each(|(name, nodes)| program.set_named_metadata(name, nodes));
    }
}
