//! Whether a batch's work-items are neighbours in x or in y.

use super::access::Access;
use super::cost::frequency;
use crate::device::work_item::Geometry::{self, GlobalId, LocalId, LocalLinearId};
use crate::llvm::{Function, Opcode, Target, Value};
use crate::passes::workgroups::divergence::analysis::Divergence;
use crate::passes::workgroups::divergence::shape::{Rules, Shape};

/// Whether the kernel's arrays run along y, so that lanes in x would make many more gathers and scatters.
pub fn prefers_y(work_item: Function, target: Target) -> bool {
    let is_used = |id: Geometry| id.parameter_of(work_item).is_used();
    // A linear id would have no stride, and a scan, or a sum of floats, needs the work-items to run in their order.
    let needs_order = |instruction: Value| {
        instruction.is_single_threaded() && (instruction.is_used() || instruction.ty().is_float())
    };
    if !is_used(GlobalId(1)) && !is_used(LocalId(1))
        || is_used(LocalLinearId)
        || work_item.instructions().any(needs_order)
    {
        return false;
    }
    let Some(along_x) = scattered_accesses(work_item, 0, target).filter(|&count| count > 0) else {
        return false;
    };
    // Groups tend to be longer in x, so y must be clearly better.
    scattered_accesses(work_item, 1, target).is_some_and(|along_y| 2 * along_y < along_x)
}

/// How often a work-item makes an access that is far from that of its neighbour on `axis`.
fn scattered_accesses(work_item: Function, axis: u32, target: Target) -> Option<u64> {
    let seeds = [GlobalId(axis), LocalId(axis)].map(|id| (id.parameter_of(work_item), Shape::CONSECUTIVE));
    let divergence = Divergence::of(work_item, &seeds, Rules { target, lanes: 8 })?;
    let mut count = 0;
    for (number, block) in divergence.blocks.iter().enumerate() {
        for access in block.instructions().filter_map(|instruction| Access::of(instruction, target)) {
            let is_private = access.pointer.underlying_object().opcode() == Some(Opcode::LLVMAlloca);
            if !is_private && access.layout(divergence.shape(access.pointer)).is_none() {
                count += frequency(&divergence, number);
            }
        }
    }
    Some(count)
}
