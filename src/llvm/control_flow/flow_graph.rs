//! A function's control flow, dominator tree and loops, as plain numbers.

use std::collections::HashMap;

use crate::llvm::ffi::{self, BlockFacts, MutableSlice};
use crate::llvm::handle::OrNull;
use crate::llvm::{Block, Function};

/// A snapshot of the reachable blocks. They are numbered in reverse post-order, so the entry is 0, and each
/// block comes after its dominators. A loop goes by the number of its header.
pub struct FlowGraph<'c> {
    pub blocks: Vec<Block<'c>>,
    numbers: HashMap<Block<'c>, usize>,
    pub nodes: Vec<FlowNode>,
    /// For each block, its interval in a preorder walk of the dominator tree.
    subtrees: Vec<std::ops::Range<usize>>,
}

#[derive(Clone, Default, Debug)]
pub struct FlowNode {
    pub successors: Vec<usize>,
    pub dominator: Option<usize>,
    pub innermost_loop: Option<usize>,
    /// The loop around `innermost_loop`.
    pub outer_loop: Option<usize>,
}

impl<'c> FlowGraph<'c> {
    pub fn of(function: Function<'c>) -> Self {
        assert!(!function.is_declaration(), "{} has no body", function.name());
        let mut facts = vec![BlockFacts::default(); function.blocks().count()];
        ffi::ocl_describe_blocks(function, MutableSlice::new(&mut facts));

        let blocks: Vec<_> = facts.iter().map_while(|facts| facts.block.get()).collect();
        let numbers: HashMap<_, _> = blocks.iter().copied().zip(0..).collect();
        let number = |block: OrNull<Block<'c>>| block.get().map(|block| numbers[&block]);
        let mut nodes = Vec::new();
        for (block, facts) in blocks.iter().zip(facts) {
            nodes.push(FlowNode {
                successors: block.successors().map(|next| numbers[&next]).collect(),
                dominator: number(facts.dominator),
                innermost_loop: number(facts.loop_header),
                outer_loop: number(facts.outer_loop_header),
            });
        }
        let subtrees = dominator_subtrees(&nodes);
        Self { blocks, numbers, nodes, subtrees }
    }

    /// None for a block that is unreachable, or in another function.
    pub fn number(&self, block: Block<'c>) -> Option<usize> {
        self.numbers.get(&block).copied()
    }

    /// Whether every path to `later` passes through `earlier`. A block dominates itself.
    pub fn dominates(&self, earlier: usize, later: usize) -> bool {
        self.subtrees[earlier].contains(&self.subtrees[later].start)
    }
}

fn dominator_subtrees(nodes: &[FlowNode]) -> Vec<std::ops::Range<usize>> {
    let mut sizes = vec![1; nodes.len()];
    for (number, node) in nodes.iter().enumerate().rev() {
        if let Some(parent) = node.dominator {
            sizes[parent] += sizes[number];
        }
    }
    let mut subtrees = Vec::new();
    let mut next_child_start = vec![0; nodes.len()];
    for (number, node) in nodes.iter().enumerate() {
        let start = node.dominator.map_or(0, |parent| next_child_start[parent]);
        if let Some(parent) = node.dominator {
            next_child_start[parent] += sizes[number];
        }
        next_child_start[number] = start + 1;
        subtrees.push(start..start + sizes[number]);
    }
    subtrees
}
