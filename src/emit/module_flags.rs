//! Merges module flags as the LangRef says. LLVM's mover would too, but it stops halfway at a
//! conflict, and clang crashes on its warnings.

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

/// The operands of a module flag: `!{i32 BEHAVIOUR, !"KEY", VALUE}`.
#[derive(Clone, Copy)]
struct Flag<'c> {
    behaviour: u64,
    key: Node<'c>,
    value: Node<'c>,
}

impl<'c> Flag<'c> {
    /// `None` if `node` is malformed.
    fn parse(node: Node<'c>) -> Option<Self> {
        let [behaviour, key, value] = node.operands()[..] else { return None };
        Some(Self { behaviour: behaviour.as_int()?, key, value })
    }
}

/// The text of a flag's key. It is empty for a malformed flag.
pub fn key<'c>(flag: Node<'c>) -> &'c [u8] {
    Flag::parse(flag).and_then(|flag| flag.key.as_string()).unwrap_or_default()
}

/// Appends those of `nodes` that `list` does not have yet.
pub fn append_new<'c>(list: &mut Vec<Node<'c>>, nodes: Vec<Node<'c>>) {
    let mut seen: HashSet<_> = list.iter().copied().collect();
    for node in nodes {
        if seen.insert(node) {
            list.push(node);
        }
    }
}

/// A module's flags, indexed by their keys.
pub struct Flags<'c> {
    pub nodes: Vec<Node<'c>>,
    /// Each flag's position in `nodes`, by its [`lookup_key`].
    positions: HashMap<Node<'c>, usize>,
}

/// A flag's key. Several `Require` flags may have the same key, so each of those is looked up as a whole.
fn lookup_key(node: Node) -> Node {
    match Flag::parse(node) {
        Some(flag) if flag.behaviour != REQUIRE => flag.key,
        _ => node,
    }
}

impl<'c> Flags<'c> {
    pub fn new(nodes: Vec<Node<'c>>) -> Self {
        let mut positions = HashMap::new();
        for (position, &node) in nodes.iter().enumerate() {
            positions.insert(lookup_key(node), position);
        }
        Self { nodes, positions }
    }

    /// The flag here that has the same key as another module's `flag`.
    pub fn counterpart(&self, flag: Node<'c>) -> Option<Node<'c>> {
        self.positions.get(&lookup_key(flag)).map(|&position| self.nodes[position])
    }

    /// Merges in another module's `flag`.
    pub fn merge(&mut self, context: ContextRef<'c>, flag: Node<'c>) -> Result<(), String> {
        let key = lookup_key(flag);
        if let Some(&position) = self.positions.get(&key) {
            self.nodes[position] = combine(context, self.nodes[position], flag)?;
            return Ok(());
        }
        // A module that lacks a `Min` flag counts as having the value 0, so the result lacks it too.
        if Flag::parse(flag).is_some_and(|flag| flag.behaviour != MIN) {
            self.positions.insert(key, self.nodes.len());
            self.nodes.push(flag);
        }
        Ok(())
    }
}

/// The flag that results from two with the same key.
fn combine<'c>(
    context: ContextRef<'c>,
    our_node: Node<'c>,
    their_node: Node<'c>,
) -> Result<Node<'c>, String> {
    let (Some(ours), Some(theirs)) = (Flag::parse(our_node), Flag::parse(their_node)) else {
        return Ok(our_node);
    };
    // Our flag, with another value.
    let with_value = |value| Node::tuple(context, &[our_node.operands()[0], ours.key, value]);
    let their_number = theirs.value.as_int();
    let our_number = ours.value.as_int();

    let combined = match (ours.behaviour, theirs.behaviour) {
        (APPEND, APPEND) => {
            let list = [ours.value.operands(), theirs.value.operands()].concat();
            with_value(Node::tuple(context, &list))
        }
        _ if ours.value == theirs.value => our_node,
        (OVERRIDE, OVERRIDE) => return Err(conflict(their_node)),
        (OVERRIDE, _) => our_node,
        (_, OVERRIDE) => their_node,
        (ERROR, _) | (_, ERROR) => return Err(conflict(their_node)),
        (APPEND_UNIQUE, APPEND_UNIQUE) => {
            let mut list = ours.value.operands();
            append_new(&mut list, theirs.value.operands());
            with_value(Node::tuple(context, &list))
        }
        (MAX, _) | (_, MAX) if their_number > our_number => with_value(theirs.value),
        (MIN, _) | (_, MIN) if their_number.is_some() && their_number < our_number => {
            with_value(theirs.value)
        }
        _ => our_node,
    };
    Ok(combined)
}

/// Fails if two flags with the same key both have the behaviour `Error`, and different values.
pub fn check_agreement(our_node: Node, their_node: Node) -> Result<(), String> {
    if let (Some(ours), Some(theirs)) = (Flag::parse(our_node), Flag::parse(their_node))
        && ours.behaviour == ERROR
        && theirs.behaviour == ERROR
        && ours.value != theirs.value
    {
        return Err(conflict(their_node));
    }
    Ok(())
}

fn conflict(flag: Node) -> String {
    format!("its module flag '{}' conflicts with the module's", String::from_utf8_lossy(key(flag)))
}
