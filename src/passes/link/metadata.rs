//! Merges a library's module flags and other named metadata with the program's.

use std::collections::HashSet;

use inkwell::module::Module;

use crate::llvm::{MODULE_FLAGS, ModuleExt, Node};

// A flag's behaviours, as the LangRef numbers them.
const ERROR: u64 = 1;
const REQUIRE: u64 = 3;
const OVERRIDE: u64 = 4;
const APPEND: u64 = 5;
const APPEND_UNIQUE: u64 = 6;
const MAX: u64 = 7;
const MIN: u64 = 8;

/// The named metadata that the program will have, where that differs from what it has.
#[derive(Default)]
pub struct Merged<'c>(Vec<(String, Vec<Node<'c>>)>);

impl<'c> Merged<'c> {
    /// Takes the named metadata out of a library's `header`.
    pub fn add(&mut self, program: &Module<'c>, header: &Module<'c>) -> Result<(), String> {
        for name in header.named_metadata_names() {
            let theirs = header.named_metadata(&name);
            header.set_named_metadata(&name, &[]);
            let position = self.0.iter().position(|list| list.0 == name).unwrap_or_else(|| {
                self.0.push((name.clone(), program.named_metadata(&name)));
                self.0.len() - 1
            });
            let ours = &mut self.0[position].1;
            if name == MODULE_FLAGS {
                theirs.into_iter().try_for_each(|flag| merge_flag(program, ours, flag))?;
            } else if ours.is_empty() || !name.starts_with("opencl.") {
                // A second language version would only confuse the readers of `opencl.*`.
                append_new(ours, theirs);
            }
        }
        Ok(())
    }

    pub fn apply_to(&self, program: &Module<'c>) {
        self.0.iter().for_each(|(name, nodes)| program.set_named_metadata(name, nodes));
    }
}

fn append_new<'c>(ours: &mut Vec<Node<'c>>, theirs: Vec<Node<'c>>) {
    let mut seen: HashSet<_> = ours.iter().copied().collect();
    ours.extend(theirs.into_iter().filter(|&node| seen.insert(node)));
}

/// A flag's behaviour, key and value.
fn parts(flag: Node) -> Option<(u64, Node, Node)> {
    let [behaviour, key, value] = flag.operands()[..] else { return None };
    Some((behaviour.as_int()?, key, value))
}

fn merge_flag<'c>(program: &Module<'c>, flags: &mut Vec<Node<'c>>, flag: Node<'c>) -> Result<(), String> {
    let Some((behaviour, key, value)) = parts(flag) else { return Ok(()) };
    let name = String::from_utf8_lossy(key.as_string().unwrap_or_default());
    // Library code is generated along with the program, so the program says how it is loaded.
    if matches!(&*name, "PIC Level" | "PIE Level" | "direct-access-external-data") {
        return Ok(());
    }
    let is_counterpart =
        |&(ours, our_key, _): &(u64, Node, Node)| our_key == key && ours != REQUIRE && behaviour != REQUIRE;
    let counterpart = flags.iter_mut().find_map(|ours| Some((parts(*ours).filter(is_counterpart)?, ours)));
    let Some(((our_behaviour, _, our_value), ours)) = counterpart else {
        // To lack a flag that takes the minimum is to have it at 0.
        append_new(flags, Vec::from_iter((behaviour != MIN).then_some(flag)));
        return Ok(());
    };
    let with_value = |value| Node::tuple(program.get_context(), &[ours.operands()[0], key, value]);
    let with_list = |list: &[Node<'c>]| with_value(Node::tuple(program.get_context(), list));
    *ours = match (our_behaviour, behaviour) {
        (APPEND, APPEND) => with_list(&[our_value.operands(), value.operands()].concat()),
        _ if our_value == value => *ours,
        (OVERRIDE, OVERRIDE) => return Err(conflict(&name)),
        (OVERRIDE, _) => *ours,
        (_, OVERRIDE) => flag,
        (ERROR, _) | (_, ERROR) => return Err(conflict(&name)),
        (APPEND_UNIQUE, APPEND_UNIQUE) => {
            let mut list = our_value.operands();
            append_new(&mut list, value.operands());
            with_list(&list)
        }
        (MAX, _) | (_, MAX) if value.as_int() > our_value.as_int() => with_value(value),
        (MIN, _) | (_, MIN) if value.as_int().is_some() && value.as_int() < our_value.as_int() => {
            with_value(value)
        }
        _ => *ours,
    };
    Ok(())
}

fn conflict(name: &str) -> String {
    format!("its module flag '{name}' conflicts with the module's")
}
