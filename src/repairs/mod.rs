//! Repairs the places where clang's IR allows LLVM to do what OpenCL C forbids.
//!
//! They must be repaired before LLVM optimises. A pipeline may have only one of
//! `replace-opencl-builtin` and `pocl-link`, so both run them, and a second run changes nothing.
//! Each repair returns whether it changed the module.

mod division;
mod inline_functions;
mod kernel_bodies;
mod kernel_convention;
mod noalias;
mod ordered_atomics;
mod power9;
mod relaxed_division;
mod shared_variables;
mod synchronization;
mod work_item_queries;

pub use kernel_bodies::compile_kernel_bodies_once;
pub use kernel_convention::make_kernels_callable;

use crate::builtins::printf::{translate_printf, unmangle_printf};
use crate::llvm::{Architecture, Family};
use crate::pass_api::{Result, Run};

pub fn apply(run: &Run) -> Result<bool> {
    let mut changed = inline_functions::keep_definitions(run.module);
    changed |= noalias::drop_false_noalias(run.module);
    if matches!(run.target.family, Family::Cpu | Family::Amdgpu) {
        changed |= ordered_atomics::add_compiler_fences(run.module);
    }
    if run.target.family == Family::Cpu {
        changed |= make_kernels_callable(run.module);
        changed |= shared_variables::keep_variables_shared(run.module);
        changed |= work_item_queries::mark_as_reading_memory(run.module);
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
