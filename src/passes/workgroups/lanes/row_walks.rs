//! Recognises the loops in which each work-item walks along a row of its own, such as `sum += a[id * n + k]`.

use std::collections::HashSet;

use super::access::Access;
use crate::llvm::Opcode::*;
use crate::llvm::{Target, Value};
use crate::passes::workgroups::divergence::analysis::Divergence;
use crate::passes::workgroups::divergence::shape::{CLAMPS, Shape, intrinsic_among};
use crate::passes::workgroups::private_memory::is_own_element;

/// In bytes. Lanes that are closer together do not compete for the sets of a cache.
const SHORTEST_ROW: i64 = 512;

/// Rows are often a power of two apart, and many of them would then evict each other from the cache.
pub fn walks_rows(divergence: &Divergence, target: Target) -> bool {
    let in_loops =
        divergence.blocks.iter().zip(&divergence.nodes).filter(|(_, node)| node.innermost_loop.is_some());
    let instructions = in_loops.flat_map(|(block, _)| block.instructions());
    let mut accesses = instructions.filter_map(|instruction| Access::of(instruction, target));
    accesses.any(|access| is_in_own_row(access, divergence))
}

/// Whether block number `block` is a whole loop that LLVM is likely to vectorise along one work-item's rows.
pub fn is_vectorisable_alone(divergence: &Divergence, block: usize, target: Target) -> bool {
    let is_whole_loop = divergence.nodes[block].innermost_loop == Some(block)
        && divergence.nodes.iter().skip(block).take(2).any(|node| node.successors.contains(&block));
    let block = divergence.blocks[block];
    let accesses = Vec::from_iter(block.instructions().filter_map(|it| Access::of(it, target)));
    let is_own = |access: &Access| access.count == 1 && is_in_own_row(*access, divergence);
    is_whole_loop
        && accesses.iter().any(is_own)
        && accesses.iter().all(|it| is_own(it) || divergence.shape(it.pointer) == Shape::Uniform)
        && block.phis().all(is_counter_or_reduction)
}

/// A sum of floats is neither, since its order must be kept.
fn is_counter_or_reduction(phi: Value) -> bool {
    phi.operands().any(|next| {
        let is_reorderable = matches!(next.opcode(), Some(LLVMAdd | LLVMOr | LLVMXor | LLVMGetElementPtr))
            || intrinsic_among(next, &CLAMPS)
                .or(intrinsic_among(next, &["llvm.minnum", "llvm.maxnum"]))
                .is_some();
        is_reorderable && next.operands().any(|operand| operand == phi)
    })
}

pub fn is_in_own_row<'c>(access: Access<'c>, divergence: &Divergence<'c>) -> bool {
    let is_far = divergence.shape(access.pointer).stride().is_none_or(|stride| stride.abs() >= SHORTEST_ROW);
    is_far && !is_own_element(access.instruction) && is_computed_from_ids(access.pointer, divergence)
}

/// Whether an address comes from the ids by a few steps of arithmetic, and not from data.
fn is_computed_from_ids<'c>(address: Value<'c>, divergence: &Divergence<'c>) -> bool {
    const MAX_STEPS: usize = 16;
    let (mut pending, mut seen) = (vec![address], HashSet::new());
    while let Some(value) = pending.pop() {
        if divergence.shape(value) != Shape::Varying || !seen.insert(value) {
            continue;
        }
        if seen.len() > MAX_STEPS || matches!(value.opcode(), Some(LLVMLoad | LLVMCall | LLVMSelect)) {
            return false;
        }
        pending.extend(value.operands());
    }
    true
}
