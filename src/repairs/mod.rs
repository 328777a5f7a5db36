//! Where clang's IR promises less than OpenCL C does.
//!
//! These must be repaired before LLVM optimises. A pipeline may have only one of
//! `replace-opencl-builtin` and `pocl-link`, so both run them, and a second run changes nothing.
//! Each repair returns whether it changed the module.

mod division;
mod inline_functions;
mod kernel_bodies;
mod kernel_convention;
mod power9;
mod relaxed_division;
mod shared_memory;
mod synchronization;
mod work_item_queries;

pub use kernel_bodies::compile_kernel_bodies_once;
pub use kernel_convention::make_kernels_callable;

use crate::builtins::printf::{translate_printf, unmangle_printf};
use crate::llvm::{Architecture, Family};
use crate::pass_api::{Result, Run};

pub fn apply(run: &Run) -> Result<bool> {
    let mut changed = inline_functions::keep_definitions(run.module);
    changed |= shared_memory::drop_false_noalias(run.module);
    if matches!(run.target.family, Family::Cpu | Family::Amdgpu) {
        changed |= shared_memory::widen_effects_of_atomics(run.module);
    }
    if run.target.family == Family::Cpu {
        changed |= make_kernels_callable(run.module);
        changed |= shared_memory::keep_variables_shared(run.module);
        changed |= work_item_queries::admit_reads(run.module);
        changed |= division::guard_divisors(run.module);
        changed |= relaxed_division::forbid_estimates(run.module);
        changed |= unmangle_printf(run.module);
        changed |= translate_printf(run)?;
    }
    if run.target.architecture == Architecture::PowerPc {
        changed |= power9::avoid_signed_byte_conversions(run.module);
    }
    Ok(changed)
}
