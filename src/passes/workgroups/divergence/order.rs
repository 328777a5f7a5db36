//! The order in which vector code runs a function's blocks.
//!
//! It is topological if back edges are ignored. Each loop is contiguous, and so is each subtree of the dominator
//! tree, except that the blocks after a loop wait for its end. Partial linearisation needs all three.

use crate::llvm::FlowNode;

/// The headers of the loops that hold `block`, from the innermost outwards.
pub fn loops_around(nodes: &[FlowNode], block: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(nodes[block].innermost_loop, |&header| nodes[header].outer_loop)
}

pub fn is_in_loop(nodes: &[FlowNode], block: usize, header: usize) -> bool {
    loops_around(nodes, block).any(|around| around == header)
}

/// The loops that hold `from` but not `to`, from the innermost outwards.
pub fn loops_left(nodes: &[FlowNode], from: usize, to: usize) -> impl Iterator<Item = usize> {
    loops_around(nodes, from).take_while(move |&header| !is_in_loop(nodes, to, header))
}

/// The same graph with its blocks numbered in that order, and each block's former number.
pub fn renumber(nodes: &[FlowNode]) -> (Vec<FlowNode>, Vec<usize>) {
    let order = compact_order(nodes);
    let mut positions = vec![0; nodes.len()];
    for (position, &block) in order.iter().enumerate() {
        positions[block] = position;
    }
    let position_of = |block: usize| positions[block];
    let mut renumbered = Vec::new();
    for &block in &order {
        let node = &nodes[block];
        renumbered.push(FlowNode {
            successors: node.successors.iter().copied().map(position_of).collect(),
            dominator: node.dominator.map(position_of),
            innermost_loop: node.innermost_loop.map(position_of),
            outer_loop: node.outer_loop.map(position_of),
        });
    }
    (renumbered, order)
}

/// A preorder walk of the dominator tree. Siblings keep their reverse post-order.
fn compact_order(nodes: &[FlowNode]) -> Vec<usize> {
    let mut children = vec![Vec::new(); nodes.len()];
    let mut after_loop = vec![Vec::new(); nodes.len()];
    for (block, node) in nodes.iter().enumerate() {
        let Some(dominator) = node.dominator else { continue };
        match loops_left(nodes, dominator, block).last() {
            Some(header) => after_loop[header].push(block),
            None => children[dominator].push(block),
        }
    }
    let mut order = Vec::new();
    let mut pending = vec![0];
    while let Some(block) = pending.pop() {
        order.push(block);
        pending.extend(children[block].iter().chain(&after_loop[block]).rev());
    }
    order
}
