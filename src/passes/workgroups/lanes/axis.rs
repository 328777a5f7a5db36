//! Whether a batch's work-items are neighbours in x or in y.

use super::access::{Access, Pattern};
use super::cost::frequency;
use crate::device::work_item::Geometry::{self, GlobalId, LocalId, LocalLinearId};
use crate::llvm::{Function, Opcode, Target};
use crate::passes::workgroups::divergence::analysis::Divergence;
use crate::passes::workgroups::divergence::shape::{Rules, Shape};
use crate::passes::workgroups::local_memory::needs_order;

/// Whether the kernel's arrays run along y, so that lanes in x would make many more gathers and scatters.
pub fn prefers_y(work_item: Function, target: Target) -> bool {
    let is_used = |id: Geometry| id.parameter_of(work_item).is_used();
    // A linear id would have no stride.
    if !is_used(GlobalId(1)) && !is_used(LocalId(1)) || is_used(LocalLinearId) || needs_order(work_item) {
        return false;
    }
    let Some(along_x) = count_accesses(work_item, 0, target).filter(|counts| counts.scattered > 0) else {
        return false;
    };
    // Groups tend to be longer in x, and may be a single row if no array runs along y. So y must be clearly better.
    count_accesses(work_item, 1, target)
        .is_some_and(|along_y| along_y.consecutive > 0 && 2 * along_y.scattered < along_x.scattered)
}

/// How often a work-item makes an access of each kind.
#[derive(Default)]
struct Counts {
    /// Far from its neighbour's.
    scattered: u64,
    /// Beside its neighbour's.
    consecutive: u64,
}

fn count_accesses(work_item: Function, axis: u32, target: Target) -> Option<Counts> {
    let seeds = [GlobalId(axis), LocalId(axis)].map(|id| (id.parameter_of(work_item), Shape::CONSECUTIVE));
    let divergence = Divergence::of(work_item, &seeds, Rules { target, lanes: 8 })?;
    let mut counts = Counts::default();
    for (number, block) in divergence.blocks.iter().enumerate() {
        for access in block.instructions().filter_map(|instruction| Access::of(instruction, target)) {
            if access.pointer.underlying_object().opcode() == Some(Opcode::LLVMAlloca) {
                continue;
            }
            match access.layout(divergence.shape(access.pointer)) {
                None => counts.scattered += frequency(&divergence, number),
                Some(Pattern::Shared) => {}
                Some(_) => counts.consecutive += frequency(&divergence, number),
            }
        }
    }
    Some(counts)
}
