//! Which calls are expanded in place. The limits count the calls of one overload.

use super::function::takes_only_numbers;
use crate::builtins::site::Site;
use crate::llvm::{Family, back_ends};
use crate::pass_api::Phase;

/// Outside loops.
const MAX_COPIES: usize = 8;
/// Outside loops, for vectors on a CPU. There a call costs little beside the work on a whole vector.
const MAX_VECTOR_COPIES: usize = 2;
/// In loops, which are counted apart from the other calls.
const MAX_COPIES_IN_LOOPS: usize = 16;
/// In a work-group function. A batch may take several vectors for each call in the source.
const MAX_COPIES_IN_KERNEL: usize = 24;
/// Outside loops, for a short expansion with a branch.
const MAX_SHORT_COPIES: usize = 32;

pub fn expands_in_place(site: Site) -> bool {
    let (usage, is_cpu) = (site.usage, site.family() == Family::Cpu);
    let result_type = site.result_type().ir_type(site.builder.context());
    if site.platform.is_widened_later() || !back_ends::can_return(site.platform.target, result_type) {
        return true;
    }
    if site.platform.phase == Phase::AfterMiddle && usage.is_in_loop && site.platform.forms_work_groups {
        // Each kernel is one function by now, and must be as quick as it would be alone in its file.
        return !site.call.has_flag("cold") && usage.in_function <= MAX_COPIES_IN_KERNEL;
    }
    if !usage.is_in_loop {
        let limit = if is_cpu && !site.is_scalar { MAX_VECTOR_COPIES } else { MAX_COPIES };
        return usage.in_module <= limit;
    }
    if may_be_vectorised(site) {
        usage.in_module <= MAX_COPIES_IN_LOOPS && !usage.needs_small_helper
    } else if is_cpu && site.is_scalar {
        // It stores a second result, which a vector variant cannot. A call would keep its loop scalar, so
        // each function has a limit of its own.
        usage.in_function <= MAX_COPIES_IN_LOOPS
    } else {
        usage.in_module <= MAX_COPIES_IN_LOOPS
    }
}

pub fn has_too_many_short_copies(site: Site) -> bool {
    let is_cpu_vector = site.family() == Family::Cpu && !site.is_scalar;
    is_cpu_vector && !site.usage.is_in_loop && site.usage.in_module > MAX_SHORT_COPIES
}

/// Whether LLVM's vectorisers could replace this call with one of a vector variant.
pub fn may_be_vectorised(site: Site) -> bool {
    site.family() == Family::Cpu
        && site.is_scalar
        && !site.platform.forms_work_groups
        && takes_only_numbers(site)
        && !site.builder.function().has_flag("optnone")
}
