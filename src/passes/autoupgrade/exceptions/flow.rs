//! Reachability in the control flow graph: which selectors can run after a pad is entered.

use std::collections::{HashMap, HashSet};

use crate::llvm::Function;
use crate::llvm::legacy::Block;

/// Each pad lists the clauses of all the selectors that it leads to. Without a limit, the output for a
/// chain of pads would grow with the square of its length.
const MAX_SELECTORS: usize = 1000;
const TOO_MANY_SELECTORS: &str = "one of its blocks leads to more than 1,000 selectors";

/// The blocks that are reachable from `starts` along normal and unwind edges, `starts` included.
pub fn reachable<'c>(starts: impl IntoIterator<Item = Block<'c>>) -> HashSet<Block<'c>> {
    let successors = |block: Block<'c>| block.normal_successors().into_iter().chain(block.unwind_target());
    breadth_first(starts, successors).into_iter().collect()
}

/// The control flow graph, reduced to the paths that lead to calls of `llvm.eh.selector`. It has no unwind
/// edges, because a selector past one of those is about another exception.
pub struct SelectorGraph<'c> {
    selector_blocks: HashSet<Block<'c>>,
    /// For any block, the selector blocks that can follow it with no other selector block in between.
    next_selectors: HashMap<Block<'c>, Vec<Block<'c>>>,
}

impl<'c> SelectorGraph<'c> {
    /// Searches backwards from each selector. Many pads may share the path to one selector, so a search
    /// forwards from each pad would walk that path many times.
    pub fn new(function: Function<'c>, selector_blocks: HashSet<Block<'c>>) -> Result<Self, &'static str> {
        let predecessors = normal_predecessors(function);
        let predecessors_of = |block| predecessors.get(&block).cloned().unwrap_or_default();
        let step_backwards =
            |block| if selector_blocks.contains(&block) { Vec::new() } else { predecessors_of(block) };

        let mut next_selectors: HashMap<Block, Vec<Block>> = HashMap::new();
        // In the function's order, so that the order of the clauses is deterministic.
        for selector_block in Block::all_of(function).filter(|block| selector_blocks.contains(block)) {
            for earlier_block in breadth_first(predecessors_of(selector_block), step_backwards) {
                let next = next_selectors.entry(earlier_block).or_default();
                if next.len() == MAX_SELECTORS {
                    return Err(TOO_MANY_SELECTORS);
                }
                next.push(selector_block);
            }
        }
        Ok(Self { selector_blocks, next_selectors })
    }

    /// The selector blocks that can run once control is in `pad`, the nearest first.
    pub fn reachable_from(&self, pad: Block<'c>) -> Result<Vec<Block<'c>>, &'static str> {
        let mut found =
            breadth_first([pad], |block| self.next_selectors.get(&block).cloned().unwrap_or_default());
        // The search starts at the pad, which need not have a selector itself.
        found.retain(|block| self.selector_blocks.contains(block));
        if found.len() > MAX_SELECTORS { Err(TOO_MANY_SELECTORS) } else { Ok(found) }
    }
}

fn normal_predecessors(function: Function) -> HashMap<Block, Vec<Block>> {
    let mut predecessors: HashMap<Block, Vec<Block>> = HashMap::new();
    for block in Block::all_of(function) {
        for successor in block.normal_successors() {
            predecessors.entry(successor).or_default().push(block);
        }
    }
    predecessors
}

/// Returns `starts` and all that `neighbours` leads to from them, each once, the nearest first.
fn breadth_first<'c, Neighbours: IntoIterator<Item = Block<'c>>>(
    starts: impl IntoIterator<Item = Block<'c>>,
    neighbours: impl Fn(Block<'c>) -> Neighbours,
) -> Vec<Block<'c>> {
    let mut seen = HashSet::new();
    let mut queue: Vec<_> = starts.into_iter().filter(|&block| seen.insert(block)).collect();
    let mut next_index = 0;
    while let Some(&block) = queue.get(next_index) {
        next_index += 1;
        for neighbour in neighbours(block) {
            if seen.insert(neighbour) {
                queue.push(neighbour);
            }
        }
    }
    queue
}
