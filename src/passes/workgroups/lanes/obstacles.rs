//! What keeps a region scalar, whatever that costs.

use std::collections::{HashMap, HashSet};

use super::batch::leaves;
use crate::llvm::Opcode::*;
use crate::llvm::{Type, Value};
use crate::pass_api::Run;
use crate::passes::workgroups::divergence::analysis::Divergence;
use crate::passes::workgroups::divergence::shape::Shape;

/// Each scalar of a value takes a vector, so a whole array would take too many.
const MAX_VALUE_BYTES: u64 = 1024;

/// Whether each value fits in a few vectors.
pub fn has_vector_types(run: &Run, divergence: &Divergence) -> bool {
    let is_element = |leaf: Type| leaf.is_int() || leaf.is_float() || leaf.address_space().is_some();
    let fits = |ty: Type| {
        !ty.is_sized() || run.target.size_of(ty) <= MAX_VALUE_BYTES && leaves(ty).into_iter().all(is_element)
    };
    let mut instructions = divergence.blocks.iter().flat_map(|block| block.instructions());
    instructions.all(|instruction| {
        instruction.opcode() != Some(LLVMAlloca)
            && instruction.operands().chain([instruction]).all(|value| fits(value.ty()))
    })
}

/// Whether a loop may wait for another work-item, as it does to take a lock. In one batch, the lane that has the
/// lock would in turn wait for the others to leave the loop.
pub fn may_wait(divergence: &Divergence) -> bool {
    let numbers: HashMap<_, _> = divergence.blocks.iter().copied().zip(0..).collect();
    let loop_of = |value: Value| divergence.nodes[*numbers.get(&value.block()?)?].innermost_loop;
    let instructions = Vec::from_iter(divergence.blocks.iter().flat_map(|block| block.instructions()));
    // A loop that tries an exchange again with the value that it has just seen lets some lane succeed each time.
    let is_retried = |exchange: &&Value| {
        exchange.opcode() == Some(LLVMAtomicCmpXchg)
            && exchange.operand(1).and_then(loop_of) == loop_of(**exchange)
    };
    let retrying: HashSet<_> =
        instructions.iter().filter(is_retried).map(|&exchange| loop_of(exchange)).collect();
    let polls = |read: &Value| {
        (read.is_atomic_update() || read.is_atomic_or_volatile()) && !retrying.contains(&loop_of(*read))
    };
    let mut pending = Vec::from_iter(instructions.into_iter().filter(polls));
    let mut seen = HashSet::new();
    while let Some(value) = pending.pop() {
        if loop_of(value).is_none() {
            continue;
        }
        if value.opcode() == Some(LLVMBr) {
            return true;
        }
        pending.extend(value.users().filter(|&user| seen.insert(user)));
    }
    false
}

/// Whether all work-items store values of their own to one address. That is a race, but programs that use one
/// `local` variable as a temporary get away with it as long as each work-item runs alone.
pub fn has_plain_race(divergence: &Divergence) -> bool {
    let races = |store: Value| {
        let [value, address] =
            [0, 1].map(|index| store.operand(index).map(|operand| divergence.shape(operand)));
        store.opcode() == Some(LLVMStore) && address == Some(Shape::Uniform) && value != Some(Shape::Uniform)
    };
    let mut run_by_all =
        divergence.blocks.iter().zip(&divergence.steps).filter(|(_, step)| step.pending.is_empty());
    run_by_all.any(|(block, _)| block.instructions().any(races))
}
