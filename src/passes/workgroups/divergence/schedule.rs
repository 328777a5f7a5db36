//! Partial linearisation (Moll and Hack, PLDI 2018): the control flow that takes a batch of work-items through
//! a function, when some branches send them different ways.
//!
//! Each block has a mask of the lanes that have arrived at it. A branch adds lanes to its successors' masks, and
//! the batch goes on at the first block that may have any. The others stay *pending*. Where nothing is pending, a
//! uniform branch thus remains what it was.
//!
//! ```text
//!   A: br varying, B, C       A: mask(B) = c, mask(C) = !c; br B     pending: C
//!   B: br D                   B: mask(D) = mask(B); br C             pending: D
//!   C: br D                   C: mask(D) |= mask(C); br D
//! ```
//!
//! A block whose mask may be empty tests it first, so each block that runs has an active lane. Blocks are
//! numbered in their [order](super::order). The number after the last stands for the end of the function. Loops
//! are in LLVM's simplified form: one preheader, one latch, and dedicated exits.

use std::collections::BTreeSet;

use super::order::{is_in_loop, loops_left};
use crate::llvm::FlowNode;

/// With more pending blocks than this, the analysis would not be linear, nor the vector code quick.
const MAX_PENDING: usize = 256;

/// How vector code runs one block.
#[derive(Clone, Default, Debug)]
pub struct Step {
    /// An earlier block that is sure to have had the same lanes.
    pub same_mask_as: Option<usize>,
    /// Where the batch goes if no lane has arrived. None if one always has.
    pub skip_to: Option<usize>,
    /// Lanes may arrive over several edges, or in several iterations, before the block runs.
    pub merges: bool,
    /// The branch may send the lanes different ways.
    pub is_divergent: bool,
    /// One for each successor.
    pub edges: Vec<Edge>,
    /// The blocks at which other lanes may be waiting while this one runs.
    pub pending: BTreeSet<usize>,
}

#[derive(Clone, Copy, Debug)]
pub struct Edge {
    pub target: usize,
    /// Other lanes may have arrived at the target already.
    pub merges: bool,
    /// Where the batch goes after this edge. For a divergent branch all forward edges agree, and a back edge is
    /// taken if any lane wants it.
    pub next: usize,
}

/// None if the flow is irreducible, or too much is pending.
pub fn schedule(nodes: &[FlowNode], is_divergent: &[bool]) -> Option<Vec<Step>> {
    let mut exits = vec![BTreeSet::new(); nodes.len()];
    for (block, node) in nodes.iter().enumerate() {
        for &target in &node.successors {
            if target <= block && !is_in_loop(nodes, block, target) {
                return None;
            }
            for header in loops_left(nodes, block, target) {
                exits[header].insert(target);
            }
        }
    }
    let same_masks = find_same_masks(nodes);

    // Lanes leave a divergent loop in different iterations, so its exits are pending from its header on. That
    // shows only at the latch, and then the walk starts again.
    let mut is_loop_divergent = vec![false; nodes.len()];
    loop {
        let mut walk = Walk {
            steps: vec![Step::default(); nodes.len() + 1],
            may_be_empty: vec![false; nodes.len() + 1],
        };
        let mut found_divergent_loop = false;
        for (block, node) in nodes.iter().enumerate() {
            if is_loop_divergent[block] {
                walk.leave_pending(block, &exits[block]);
            }
            walk.steps[block].same_mask_as = same_masks[block];
            walk.visit(block, node, is_divergent[block]);

            let step = &walk.steps[block];
            if step.pending.len() > MAX_PENDING {
                return None;
            }
            for &header in node.successors.iter().filter(|&&target| target <= block) {
                let lanes_have_left = step.is_divergent || !step.pending.is_disjoint(&exits[header]);
                found_divergent_loop |= lanes_have_left && !is_loop_divergent[header];
                is_loop_divergent[header] |= lanes_have_left;
            }
        }
        if !found_divergent_loop {
            walk.steps.pop();
            return Some(walk.steps);
        }
    }
}

/// Both lists have an element for the end of the function too.
struct Walk {
    steps: Vec<Step>,
    may_be_empty: Vec<bool>,
}

impl Walk {
    fn visit(&mut self, block: usize, node: &FlowNode, is_divergent: bool) {
        let end = self.steps.len() - 1;
        let pending = self.steps[block].pending.clone();
        if self.may_be_empty[block] && self.steps[block].same_mask_as.is_none() {
            self.steps[block].skip_to = Some(self.go_to_first(pending.clone()));
        }

        let targets = if node.successors.is_empty() { &vec![end] } else { &node.successors };
        for &target in targets {
            let is_repeated = self.steps[block].edges.iter().any(|edge| edge.target == target);
            let merges = pending.contains(&target) || is_divergent && is_repeated;
            self.steps[target].merges |= merges;
            let next = if target <= block {
                target
            } else {
                let mut waiting = pending.clone();
                waiting.insert(target);
                if is_divergent {
                    self.may_be_empty[target] = true;
                    waiting.extend(targets.iter().filter(|&&other| other > block));
                }
                self.go_to_first(waiting)
            };
            self.steps[block].edges.push(Edge { target, merges, next });
        }
        self.steps[block].is_divergent = is_divergent;
    }

    /// Returns the first of `blocks`, and leaves the others pending there.
    fn go_to_first(&mut self, mut blocks: BTreeSet<usize>) -> usize {
        let first = blocks.pop_first().unwrap_or(self.steps.len() - 1);
        self.leave_pending(first, &blocks);
        first
    }

    fn leave_pending(&mut self, at: usize, blocks: &BTreeSet<usize>) {
        for &block in blocks {
            self.steps[at].pending.insert(block);
            self.may_be_empty[block] = true;
        }
    }
}

/// A block has the lanes of its dominator in the same loop if no edge between the two leads past it.
fn find_same_masks(nodes: &[FlowNode]) -> Vec<Option<usize>> {
    let mut same_masks = vec![None; nodes.len()];
    // The blocks so far whose farthest successor is beyond that of every later one, with that successor.
    let mut far_reaching: Vec<(usize, usize)> = Vec::new();
    for (block, node) in nodes.iter().enumerate() {
        if node.innermost_loop != Some(block)
            && let Some(mut dominator) = node.dominator
        {
            while let Some(header) = loops_left(nodes, dominator, block).last() {
                dominator = nodes[header].dominator.expect("a loop has a preheader");
            }
            let since_dominator = far_reaching.partition_point(|&(from, _)| from < dominator);
            if far_reaching[since_dominator].1 <= block {
                same_masks[block] = Some(dominator);
            }
        }
        let farthest = node.successors.iter().copied().max().unwrap_or(nodes.len());
        while far_reaching.last().is_some_and(|&(_, target)| target <= farthest) {
            far_reaching.pop();
        }
        far_reaching.push((block, farthest));
    }
    same_masks
}
