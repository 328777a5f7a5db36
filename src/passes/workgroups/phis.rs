//! Rewrites the phis that would hide an index's stride, and so turn a wide access into a gather.

use std::collections::HashSet;

use super::barriers::{Agreement, Barriers};
use super::divergence::order::loops_around;
use crate::llvm::Opcode::*;
use crate::llvm::{Block, Builder, FlowGraph, Function, Target, Value};

/// How far a search follows operands or users, which keeps the time linear.
const MAX_DEPTH: u32 = 6;

/// LLVM's partial redundancy elimination computes an expression on each path to a join, and adds a phi. After a
/// divergent branch that phi would be varying, so the expression is computed again in its place.
pub fn merge_equal_incoming(work_item: Function) {
    for block in FlowGraph::of(work_item).blocks {
        for phi in Vec::from_iter(block.phis()) {
            let is_index = phi.ty().is_int() || phi.ty().address_space().is_some();
            let incoming = Vec::from_iter(phi.operands());
            if is_index && incoming.len() > 1 && are_equal(&incoming, MAX_DEPTH) {
                phi.replace_all_uses_with(recompute(&Builder::before(block.first_non_phi()), &incoming));
                phi.erase();
            }
        }
    }
}

fn are_identical(values: &[Value]) -> bool {
    values.iter().all(|&value| value == values[0])
}

fn operands_at<'c>(instructions: &[Value<'c>], index: usize) -> Vec<Value<'c>> {
    instructions.iter().filter_map(|instruction| instruction.operand(index)).collect()
}

/// Whether the same arithmetic computes each of `values` from the same leaves.
fn are_equal(values: &[Value], depth: u32) -> bool {
    if are_identical(values) {
        return true;
    }
    let first = values[0];
    let is_alike = |&value: &Value| {
        is_index_arithmetic(value)
            && (value.opcode(), value.ty()) == (first.opcode(), first.ty())
            && value.operands().count() == first.operands().count()
            && (value.opcode() != Some(LLVMGetElementPtr) || value.indexed_type() == first.indexed_type())
    };
    depth > 0
        && values.iter().all(is_alike)
        && (0..first.operands().count()).all(|index| are_equal(&operands_at(values, index), depth - 1))
}

fn is_index_arithmetic(value: Value) -> bool {
    let is_cast = matches!(value.opcode(), Some(LLVMSExt | LLVMZExt | LLVMTrunc | LLVMGetElementPtr));
    let is_arithmetic = matches!(value.opcode(), Some(LLVMAdd | LLVMSub | LLVMMul | LLVMShl));
    let is_bitwise = matches!(value.opcode(), Some(LLVMAShr | LLVMLShr | LLVMAnd | LLVMOr | LLVMXor));
    value.block().is_some() && (is_cast || is_arithmetic || is_bitwise)
}

/// `values` [`are_equal`]. A leaf dominates all of them, and so the join too.
fn recompute<'c>(builder: &Builder<'c>, values: &[Value<'c>]) -> Value<'c> {
    if are_identical(values) {
        return values[0];
    }
    let operands =
        (0..values[0].operands().count()).map(|index| recompute(builder, &operands_at(values, index)));
    let copy = builder.copy_of(values[0], &Vec::from_iter(operands));
    // They may differ in their flags.
    copy.drop_poison_flags();
    copy
}

/// In `for (int i = id; i < n; i += get_global_size(0))`, LLVM keeps `i` in 64 bits and sign-extends its low half
/// in each iteration. Only that half of the sum is used, so the sum can do without the extension.
pub fn drop_extensions_in_steps(work_item: Function) {
    for phi in Vec::from_iter(work_item.blocks().flat_map(Block::phis)) {
        for sum in phi.operands().filter(|value| value.block().is_some() && value.opcode() == Some(LLVMAdd)) {
            let Some(position) = sum.operands().position(|operand| extends_low_half_of(operand, phi)) else {
                continue;
            };
            let ignores_high_half = |user| user == phi || uses_only_low_half(user);
            if phi.users().all(uses_only_low_half) && sum.users().all(ignores_high_half) {
                sum.set_operand(position, phi);
                for changed in sum.users().chain(phi.users()).chain([sum]) {
                    changed.drop_poison_flags();
                }
            }
        }
    }
}

fn has_constant(instruction: Value, constant: u64) -> bool {
    instruction.operand(1).and_then(Value::as_const_int) == Some(constant)
}

fn uses_only_low_half(user: Value) -> bool {
    match user.opcode() {
        Some(LLVMTrunc) => user.ty().bits() <= 32,
        Some(LLVMShl) => user.ty().bits() == 64 && has_constant(user, 32),
        Some(LLVMAnd) => has_constant(user, u32::MAX.into()),
        _ => false,
    }
}

fn extends_low_half_of<'c>(value: Value<'c>, whole: Value<'c>) -> bool {
    let is_of_whole = |part: Value<'c>| part.operand(0) == Some(whole) && uses_only_low_half(part);
    match (value.opcode(), value.operand(0)) {
        (Some(LLVMAnd), _) => is_of_whole(value),
        (Some(LLVMAShr), Some(shifted)) => {
            has_constant(value, 32) && shifted.opcode() == Some(LLVMShl) && is_of_whole(shifted)
        }
        _ => false,
    }
}

/// An index or a pointer that advances round a loop with a barrier would be saved for each work-item, and come
/// back without a stride. As its start plus the distance so far, it is computed again from the work-item's ids
/// and one value for the group.
pub fn split_inductions<'c>(work_item: Function<'c>, barriers: &Barriers<'c>, target: Target) {
    let graph = FlowGraph::of(work_item);
    let barrier_blocks = barriers.region_after.keys().filter_map(|&block| graph.number(block));
    let headers: HashSet<_> = barrier_blocks.flat_map(|block| loops_around(&graph.nodes, block)).collect();
    if headers.is_empty() {
        return;
    }
    let agreement = barriers.agreement(work_item, target);
    let mut inductions = Vec::new();
    for (_, header) in graph.blocks.iter().enumerate().filter(|(number, _)| headers.contains(number)) {
        inductions.extend(header.phis().filter_map(|phi| Induction::of(phi, &graph, &agreement)));
    }
    for induction in inductions {
        induction.split(target);
    }
}

/// A varying phi, to which each iteration adds something uniform.
struct Induction<'c> {
    phi: Value<'c>,
    /// The position of the operand that comes from before the loop.
    start: usize,
    /// The instructions from the phi to its next value, each with the position of the one before.
    steps: Vec<(Value<'c>, usize)>,
}

impl<'c> Induction<'c> {
    fn of(phi: Value<'c>, graph: &FlowGraph<'c>, agreement: &Agreement<'c>) -> Option<Self> {
        if phi.operands().count() != 2 || phi.ty().lanes().is_some() || agreement.is_uniform(phi) {
            return None;
        }
        let start = usize::from(graph.number(phi.incoming_block(0))? >= graph.number(phi.block()?)?);
        let (mut value, mut steps) = (phi.operand(1 - start)?, Vec::new());
        while value != phi {
            let varying = Vec::from_iter(
                value.operands().enumerate().filter(|&(_, operand)| !agreement.is_uniform(operand)),
            );
            let position = match (value.opcode()?, &varying[..]) {
                (LLVMAdd, &[(position, _)]) | (LLVMSub | LLVMGetElementPtr, &[(position @ 0, _)]) => position,
                _ => return None,
            };
            if steps.len() > 4 * MAX_DEPTH as usize {
                return None;
            }
            steps.insert(0, (value, position));
            value = value.operand(position)?;
        }
        Some(Self { phi, start, steps })
    }

    /// A pointer's distance is itself a pointer that starts at null, so that the steps can be copied as they are.
    fn split(&self, target: Target) {
        let (phi, zero) = (self.phi, self.phi.ty().zero());
        let distance = Builder::before(phi).phi_like(phi, &[zero, zero]);
        let mut next = distance;
        for &(step, position) in &self.steps {
            let mut operands = Vec::from_iter(step.operands());
            operands[position] = next;
            next = Builder::before(step).copy_of(step, &operands);
            next.drop_poison_flags();
        }
        distance.set_operand(1 - self.start, next);

        let builder = Builder::before(phi.block().expect("it is an instruction").first_non_phi());
        let start = phi.operand(self.start).expect("it has two operands");
        phi.replace_all_uses_with(if phi.ty().is_int() {
            builder.binary(LLVMAdd, start, distance)
        } else {
            let bytes = builder.cast(LLVMPtrToInt, distance, builder.int_type(target.pointer_bits()));
            builder.offset_address(start, bytes)
        });
        phi.erase();
    }
}
