//! Where control goes from a landing pad.

use std::collections::{HashMap, HashSet};

use crate::llvm::Function;
use crate::llvm::legacy::Block;

/// `starts` and all that `next` leads to from them, each once, the nearest first.
fn explore<'c, Next: IntoIterator<Item = Block<'c>>>(
    starts: impl IntoIterator<Item = Block<'c>>,
    next: impl Fn(Block<'c>) -> Next,
) -> Vec<Block<'c>> {
    let mut seen = HashSet::new();
    let mut found: Vec<_> = starts.into_iter().filter(|&block| seen.insert(block)).collect();
    let mut index = 0;
    while let Some(&block) = found.get(index) {
        found.extend(next(block).into_iter().filter(|&block| seen.insert(block)));
        index += 1;
    }
    found
}

/// Along edges of any kind.
pub fn reachable<'c>(starts: impl IntoIterator<Item = Block<'c>>) -> HashSet<Block<'c>> {
    HashSet::from_iter(explore(starts, |block| {
        block.normal_successors().into_iter().chain(block.unwind_target())
    }))
}

/// The blocks that hold selectors, and how control reaches them without another exception.
pub struct Selectors<'c> {
    holders: HashSet<Block<'c>>,
    /// For any block, the holders that can come after it with no other between.
    next: HashMap<Block<'c>, Vec<Block<'c>>>,
}

impl<'c> Selectors<'c> {
    pub fn new(function: Function<'c>, holders: impl Iterator<Item = Block<'c>>) -> Self {
        let mut predecessors = HashMap::<_, Vec<_>>::new();
        for block in Block::all_of(function) {
            block
                .normal_successors()
                .into_iter()
                .for_each(|next| predecessors.entry(next).or_default().push(block));
        }
        let before = |block| predecessors.get(&block).cloned().unwrap_or_default();

        // Backwards from each holder, because many pads may share the way to one.
        let (holders, mut next) = (HashSet::from_iter(holders), HashMap::<_, Vec<_>>::new());
        for holder in Block::all_of(function).filter(|block| holders.contains(block)) {
            for block in
                explore(
                    before(holder),
                    |block| if holders.contains(&block) { Vec::new() } else { before(block) },
                )
            {
                next.entry(block).or_default().push(holder);
            }
        }
        Self { holders, next }
    }

    /// The holders that can run once control is in `pad`, the nearest first.
    pub fn from(&self, pad: Block<'c>) -> Vec<Block<'c>> {
        let mut found = explore([pad], |block| self.next.get(&block).cloned().unwrap_or_default());
        found.retain(|block| self.holders.contains(block));
        found
    }
}
