//! Collects the extra instructions that the rewriting of one instruction needs before it.

use std::mem;

use super::node::{AppendNodes, Node, nodes};

/// One preamble serves a whole function, so that the names it makes are unique there.
#[derive(Default)]
pub struct Preamble<'s> {
    code: Vec<Node<'s>>,
    /// Whether the code will also run when the instruction itself does not, and so must not trap.
    pub is_speculative: bool,
    added_count: usize,
}

impl<'s> Preamble<'s> {
    /// Appends `instruction`, and returns the name of its result. A number in place of a name would shift
    /// the numbers of all later values.
    pub fn add(&mut self, instruction: Vec<Node<'s>>) -> Node<'s> {
        self.added_count += 1;
        let name = Node::token(format!("%.upgraded.{}", self.added_count));
        self.code.extend(nodes![name, "=", instruction]);
        name
    }

    /// How many instructions have been added in this function.
    pub fn added_count(&self) -> usize {
        self.added_count
    }

    /// Removes and returns the instructions added since the last call.
    pub fn take(&mut self) -> Vec<Node<'s>> {
        mem::take(&mut self.code)
    }
}
