//! Works out which landing pads a function needs, and their clauses, without changing the function.
//!
//! A `landingpad` must list every clause that a selector after it tests for. So a pad that branches into
//! another, as after inlining, gets the clauses of both:
//!
//! ```text
//! inner:  selector(..., @A); br %outer       landingpad catch @A catch @B
//! outer:  selector(..., @B)                  landingpad catch @B
//! ```

use std::collections::{HashMap, HashSet};

use super::flow::{self, SelectorGraph};
use super::selector;
use crate::llvm::legacy::{self, Block, Clause};
use crate::llvm::{Call, Function, Value};
use crate::passes::autoupgrade::intrinsics::{EH_EXCEPTION, EH_SELECTOR, LegacyIntrinsics};

/// The changes to one function.
pub struct Plan<'c> {
    pub function: Function<'c>,
    /// None if neither the function nor any of its selectors names one.
    pub personality: Option<Value<'c>>,
    pub pads: Vec<Pad<'c>>,
}

/// A block that `invoke`s unwind to, but that has no `landingpad`.
pub struct Pad<'c> {
    pub block: Block<'c>,
    /// The blocks that those `invoke`s end.
    pub invoke_blocks: Vec<Block<'c>>,
    /// None if the pad leads to no selector.
    pub clauses: Option<Vec<Clause<'c>>>,
}

/// Why a function cannot be upgraded, and the call at which to report that.
pub struct PlanError<'c> {
    pub call: Call<'c>,
    pub cause: &'static str,
}

/// The clauses of the calls to `llvm.eh.selector`, for each block that has such a call.
type ClausesByBlock<'c> = HashMap<Block<'c>, Vec<Clause<'c>>>;

impl<'c> Plan<'c> {
    /// Returns none if the function does not use old exception handling.
    pub fn for_function(
        function: Function<'c>,
        intrinsics: &LegacyIntrinsics<'c>,
    ) -> Result<Option<Self>, PlanError<'c>> {
        let pads = pads_without_landingpad(function);
        let calls = exception_and_selector_calls(function, intrinsics);
        if pads.is_empty() && calls.is_empty() {
            return Ok(None);
        }

        let reachable_from_entry = flow::reachable(Block::all_of(function).take(1));
        let reachable_from_pads = flow::reachable(pads.iter().map(|pad| pad.block));
        let mut plan = Self { function, personality: legacy::personality(function), pads };
        let mut clauses = ClausesByBlock::new();
        for &call in &calls {
            let block = Block::holding(call);
            if reachable_from_entry.contains(&block) && !reachable_from_pads.contains(&block) {
                let cause = "it calls llvm.eh.exception or llvm.eh.selector where no unwind edge leads";
                return Err(PlanError { call, cause });
            }
            if intrinsics.name_of_callee(call) == Some(EH_SELECTOR) {
                plan.add_selector(call, clauses.entry(block).or_default())
                    .map_err(|cause| PlanError { call, cause })?;
            }
        }
        // This fails only if there are too many selectors, so `calls` is not empty then.
        plan.give_clauses_to_pads(&clauses).map_err(|cause| PlanError { call: calls[0], cause })?;
        Ok(Some(plan))
    }

    /// Takes the personality from a call to `llvm.eh.selector`, and appends its clauses to `clauses`.
    fn add_selector(&mut self, call: Call<'c>, clauses: &mut Vec<Clause<'c>>) -> Result<(), &'static str> {
        let personality = selector::personality(call)?;
        if self.personality.is_some_and(|earlier| earlier != personality) {
            return Err("it has two different personalities");
        }
        self.personality = Some(personality);
        clauses.extend(selector::clauses(call)?);
        Ok(())
    }

    /// Gives each pad the clauses of all the selectors that it leads to: each clause once, the nearest first.
    fn give_clauses_to_pads(&mut self, clauses_by_block: &ClausesByBlock<'c>) -> Result<(), &'static str> {
        let graph = SelectorGraph::new(self.function, clauses_by_block.keys().copied().collect())?;
        for pad in &mut self.pads {
            let selector_blocks = graph.reachable_from(pad.block)?;
            if selector_blocks.is_empty() {
                continue;
            }
            let mut seen = HashSet::new();
            let mut clauses = Vec::new();
            for clause in selector_blocks.iter().flat_map(|block| &clauses_by_block[block]) {
                if seen.insert(clause) {
                    clauses.push(clause.clone());
                }
            }
            pad.clauses = Some(clauses);
        }
        Ok(())
    }
}

/// In the order of the first `invoke` that unwinds to each.
fn pads_without_landingpad(function: Function) -> Vec<Pad> {
    let mut pads = Vec::new();
    // The index in `pads` of each unwind destination, or none if that has a `landingpad` already.
    let mut indices: HashMap<Block, Option<usize>> = HashMap::new();
    for invoke_block in Block::all_of(function) {
        let Some(destination) = invoke_block.unwind_target() else { continue };
        let index = *indices.entry(destination).or_insert_with(|| {
            if destination.is_pad() {
                return None;
            }
            pads.push(Pad { block: destination, invoke_blocks: Vec::new(), clauses: None });
            Some(pads.len() - 1)
        });
        if let Some(index) = index {
            pads[index].invoke_blocks.push(invoke_block);
        }
    }
    pads
}

fn exception_and_selector_calls<'c>(
    function: Function<'c>,
    intrinsics: &LegacyIntrinsics<'c>,
) -> Vec<Call<'c>> {
    // Most modules have no legacy intrinsics, and then their instructions need not be visited.
    if intrinsics.is_empty() {
        return Vec::new();
    }
    let is_wanted =
        |&call: &Call<'c>| matches!(intrinsics.name_of_callee(call), Some(EH_EXCEPTION | EH_SELECTOR));
    function.calls_made().filter(is_wanted).collect()
}
