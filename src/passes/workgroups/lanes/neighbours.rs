//! Joins a work-item's neighbouring accesses, such as those to the fields of a struct, into one of a vector.
//!
//! Four gathers then become a load for each lane and a transposition, and stores with gaps fill them for each other.

use super::access::Access;
use crate::llvm::{Function, Value};
use crate::pass_api::Run;
use crate::passes::workgroups::divergence::analysis::Divergence;

/// Returns whether it may have changed `scalar`, and so made `divergence` out of date.
pub fn join_accesses(run: &Run, scalar: Function, divergence: &Divergence) -> bool {
    let gains = |access: &Access| {
        let layout = access.layout(divergence.shape(access.pointer));
        access.count == 1 && access.element_size >= 4 && layout.is_none_or(|it| it.has_gaps(*access))
    };
    let accesses = scalar.instructions().filter_map(|instruction| Access::of(instruction, run.target));
    let (joinable, others): (Vec<_>, Vec<_>) = accesses.partition(gains);
    if joinable.len() < 2 {
        return false;
    }
    // LLVM would also join `a[i]` with `a[i + 1]`, and leaves only volatile accesses alone.
    let mut hidden: Vec<Value> = others.into_iter().map(|access| access.instruction).collect();
    hidden.retain(|instruction| !instruction.is_atomic_or_volatile());
    hidden.iter().for_each(|instruction| instruction.set_volatile(true));
    run.analyses.run_passes(scalar, "load-store-vectorizer");
    hidden.iter().for_each(|instruction| instruction.set_volatile(false));
    true
}
