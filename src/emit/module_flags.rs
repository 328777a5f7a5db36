//! Merges module flags as the LangRef says. LLVM's mover would too, but it stops halfway at a
//! conflict, and clang crashes on its warnings.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};

use inkwell::context::ContextRef;

use crate::llvm::Node;

pub const DEBUG_INFO_VERSION: &str = "Debug Info Version";

// A flag's behaviours, as the LangRef numbers them.
const ERROR: u64 = 1;
const REQUIRE: u64 = 3;
const OVERRIDE: u64 = 4;
const APPEND: u64 = 5;
const APPEND_UNIQUE: u64 = 6;
const MAX: u64 = 7;
const MIN: u64 = 8;

/// Adds the nodes that `ours` lacks.
pub fn append_new<'c>(ours: &mut Vec<Node<'c>>, theirs: Vec<Node<'c>>) {
    let mut seen: HashSet<_> = ours.iter().copied().collect();
    ours.extend(theirs.into_iter().filter(|&node| seen.insert(node)));
}

/// A flag's behaviour, key and value.
fn parts(flag: Node) -> Option<(u64, Node, Node)> {
    let [behaviour, key, value] = flag.operands()[..] else { return None };
    Some((behaviour.as_int()?, key, value))
}

pub fn key<'c>(flag: Node<'c>) -> &'c [u8] {
    parts(flag).and_then(|(_, key, _)| key.as_string()).unwrap_or_default()
}

/// A module's flags, found by their keys.
pub struct Flags<'c> {
    pub nodes: Vec<Node<'c>>,
    /// The position of each key. Requirements may share one, and so go by their whole node.
    positions: HashMap<Node<'c>, usize>,
}

fn identity(flag: Node) -> Node {
    parts(flag).filter(|&(behaviour, _, _)| behaviour != REQUIRE).map_or(flag, |(_, key, _)| key)
}

impl<'c> Flags<'c> {
    pub fn new(nodes: Vec<Node<'c>>) -> Self {
        let positions =
            nodes.iter().enumerate().map(|(position, &flag)| (identity(flag), position)).collect();
        Self { nodes, positions }
    }

    /// The flag that says something about the same matter as another module's `flag`.
    pub fn counterpart(&self, flag: Node<'c>) -> Option<Node<'c>> {
        self.positions.get(&identity(flag)).map(|&position| self.nodes[position])
    }

    /// Merges in another module's `flag`.
    pub fn merge(&mut self, context: ContextRef<'c>, flag: Node<'c>) -> Result<(), String> {
        match self.positions.entry(identity(flag)) {
            Entry::Occupied(entry) => {
                let ours = &mut self.nodes[*entry.get()];
                *ours = combine(context, *ours, flag)?;
            }
            // To lack a flag that takes the minimum is to have it at 0.
            Entry::Vacant(entry) if parts(flag).is_some_and(|(behaviour, _, _)| behaviour != MIN) => {
                entry.insert(self.nodes.len());
                self.nodes.push(flag);
            }
            Entry::Vacant(_) => {}
        }
        Ok(())
    }
}

/// The one flag that stands for two of the same key.
fn combine<'c>(context: ContextRef<'c>, ours: Node<'c>, flag: Node<'c>) -> Result<Node<'c>, String> {
    let Some(((our_behaviour, key, our_value), (behaviour, _, value))) = parts(ours).zip(parts(flag)) else {
        return Ok(ours);
    };
    let with_value = |value| Node::tuple(context, &[ours.operands()[0], key, value]);
    let with_list = |list: &[Node<'c>]| with_value(Node::tuple(context, list));
    Ok(match (our_behaviour, behaviour) {
        (APPEND, APPEND) => with_list(&[our_value.operands(), value.operands()].concat()),
        _ if our_value == value => ours,
        (OVERRIDE, OVERRIDE) => return Err(conflict(flag)),
        (OVERRIDE, _) => ours,
        (_, OVERRIDE) => flag,
        (ERROR, _) | (_, ERROR) => return Err(conflict(flag)),
        (APPEND_UNIQUE, APPEND_UNIQUE) => {
            let mut list = our_value.operands();
            append_new(&mut list, value.operands());
            with_list(&list)
        }
        (MAX, _) | (_, MAX) if value.as_int() > our_value.as_int() => with_value(value),
        (MIN, _) | (_, MIN) if value.as_int().is_some() && value.as_int() < our_value.as_int() => {
            with_value(value)
        }
        _ => ours,
    })
}

/// Fails if two flags of one key both demand the same value, and differ.
pub fn check_agreement(ours: Node, theirs: Node) -> Result<(), String> {
    match parts(ours).zip(parts(theirs)) {
        Some(((ERROR, _, our_value), (ERROR, _, value))) if our_value != value => Err(conflict(theirs)),
        _ => Ok(()),
    }
}

fn conflict(flag: Node) -> String {
    format!("its module flag '{}' conflicts with the module's", String::from_utf8_lossy(key(flag)))
}
