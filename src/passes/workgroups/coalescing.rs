//! Finds the values that can share their place in private memory.
//!
//! A sum that goes round a loop with two barriers crosses one as a phi, and the other as that phi's operand.
//! In one place, they need no copy. As in a register allocator, neither may be live where the other is defined.

use std::collections::{HashMap, HashSet};

use super::region_copy::position_of_use;
use crate::llvm::{Block, FlowGraph, Opcode, Value};

/// These keep the time linear: the values that share a place, and the blocks in which each may be live.
const MAX_CLASS_SIZE: usize = 6;
const MAX_LIVE_BLOCKS: usize = 200;

/// Maps each value that shares a place to the first of its class. Only those that `may_be_saved` are considered.
pub fn classes<'c>(
    graph: &FlowGraph<'c>,
    may_be_saved: impl Fn(Value<'c>) -> bool,
) -> HashMap<Value<'c>, Value<'c>> {
    let mut liveness = Liveness::new(graph);
    let mut leaders = HashMap::new();
    let mut members: HashMap<Value, Vec<Value>> = HashMap::new();
    for phi in graph.blocks.iter().flat_map(|block| block.phis()).filter(|&phi| may_be_saved(phi)) {
        for operand in phi.operands().filter(|&operand| may_be_saved(operand)) {
            let [first, second] = [phi, operand].map(|value| leaders.get(&value).copied().unwrap_or(value));
            let [kept, joining] = [first, second].map(|it| members.get(&it).cloned().unwrap_or(vec![it]));
            if first == second
                || kept.len() + joining.len() > MAX_CLASS_SIZE
                || kept.iter().any(|&one| joining.iter().any(|&other| liveness.interfere(one, other)))
            {
                continue;
            }
            leaders.extend(joining.iter().map(|&value| (value, first)));
            members.insert(first, [kept, joining].concat());
        }
    }
    leaders
}

struct Liveness<'c> {
    predecessors: HashMap<Block<'c>, Vec<Block<'c>>>,
    /// Each instruction's position in its block. All phis have 0.
    positions: HashMap<Value<'c>, usize>,
    /// For each value so far, the blocks at whose end it is live. None if they are too many.
    live_out: HashMap<Value<'c>, Option<HashSet<Block<'c>>>>,
}

impl<'c> Liveness<'c> {
    fn new(graph: &FlowGraph<'c>) -> Self {
        let (mut predecessors, mut positions) = (HashMap::<_, Vec<_>>::new(), HashMap::new());
        for &block in &graph.blocks {
            block.successors().for_each(|successor| predecessors.entry(successor).or_default().push(block));
            for (position, instruction) in block.instructions().enumerate() {
                positions.insert(instruction, if is_phi(instruction) { 0 } else { position + 1 });
            }
        }
        Self { predecessors, positions, live_out: HashMap::new() }
    }

    fn interfere(&mut self, one: Value<'c>, other: Value<'c>) -> bool {
        self.is_live_after(one, other) || self.is_live_after(other, one)
    }

    fn is_live_after(&mut self, value: Value<'c>, instruction: Value<'c>) -> bool {
        let block = instruction.block().expect("it is an instruction");
        let is_later = |other: Value<'c>| {
            other.block() == Some(block) && self.positions[&other] > self.positions[&instruction]
        };
        if is_later(value) {
            return false;
        }
        if value.users().any(is_later) {
            return true;
        }
        let live_out = self.live_out.entry(value).or_insert_with(|| find_live_out(value, &self.predecessors));
        live_out.as_ref().is_none_or(|blocks| blocks.contains(&block))
    }
}

fn is_phi(instruction: Value) -> bool {
    instruction.opcode() == Some(Opcode::LLVMPHI)
}

/// Walks back from each use to the definition.
fn find_live_out<'c>(
    value: Value<'c>,
    predecessors: &HashMap<Block<'c>, Vec<Block<'c>>>,
) -> Option<HashSet<Block<'c>>> {
    let (mut live_out, mut reached) = (HashSet::new(), Vec::new());
    for user in value.users() {
        for (index, _) in user.operands().enumerate().filter(|&(_, operand)| operand == value) {
            let block = position_of_use(user, index).block()?;
            reached.push(block);
            if is_phi(user) {
                live_out.insert(block);
            }
        }
    }
    while let Some(block) = reached.pop() {
        if Some(block) != value.block() {
            reached.extend(predecessors.get(&block)?.iter().filter(|&&before| live_out.insert(before)));
        }
        if live_out.len() > MAX_LIVE_BLOCKS {
            return None;
        }
    }
    Some(live_out)
}
