//! Where control goes from a landing pad.

use std::collections::{HashMap, HashSet};

use crate::llvm::Function;
use crate::llvm::legacy::Block;

/// Each pad lists the clauses of all the selectors that it leads to, so a chain of pads grows with its square.
const MAX_SELECTORS: usize = 1000;
pub const TOO_MANY_SELECTORS: &str = "one of its blocks leads to more than 1,000 selectors";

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
    /// This and [`Self::from`] give none past [`MAX_SELECTORS`].
    pub fn new(function: Function<'c>, holders: impl Iterator<Item = Block<'c>>) -> Option<Self> {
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
                let ahead = next.entry(block).or_default();
                (ahead.len() < MAX_SELECTORS).then(|| ahead.push(holder))?;
            }
        }
        Some(Self { holders, next })
    }

    /// The holders that can run once control is in `pad`, the nearest first.
    pub fn from(&self, pad: Block<'c>) -> Option<Vec<Block<'c>>> {
        let mut found = explore([pad], |block| self.next.get(&block).cloned().unwrap_or_default());
        found.retain(|block| self.holders.contains(block));
        (found.len() <= MAX_SELECTORS).then_some(found)
    }
}
