//! A function's control flow, dominator tree and loops, as plain numbers.

use std::collections::HashMap;
use std::ptr::null_mut;

use inkwell::llvm_sys::prelude::LLVMBasicBlockRef;

use crate::llvm::{Block, Function, Value};

// analysis.cpp
unsafe extern "C" {
    fn ocl_describe_blocks(function: Value, out: *mut BlockFacts) -> usize;
}

/// The twin of `BlockFacts` in `analysis.cpp`: the block, its immediate dominator, the header of its
/// innermost loop, and that of the loop around that. All but the first may be null.
type BlockFacts = [LLVMBasicBlockRef; 4];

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
        let mut facts: Vec<BlockFacts> = vec![[null_mut(); 4]; function.blocks().count()];
        // SAFETY: the function has a body, and `facts` has room for each of its blocks.
        let reachable = unsafe { ocl_describe_blocks(function.value(), facts.as_mut_ptr()) };
        facts.truncate(reachable);

        let blocks: Vec<_> = facts.iter().map(|[block, ..]| Block::wrap(*block)).collect();
        let numbers: HashMap<_, _> = blocks.iter().copied().zip(0..).collect();
        let number = |raw: LLVMBasicBlockRef| (!raw.is_null()).then(|| numbers[&Block::wrap(raw)]);
        let mut nodes = Vec::new();
        for (block, [_, dominator, innermost_loop, outer_loop]) in blocks.iter().zip(facts) {
            nodes.push(FlowNode {
                successors: block.successors().map(|next| numbers[&next]).collect(),
                dominator: number(dominator),
                innermost_loop: number(innermost_loop),
                outer_loop: number(outer_loop),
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
