//! Makes the IR of other producers look like what clang emits for the target.
//!
//! [`retarget`] moves SPIR to a CPU or a GPU, and [`spirv`] turns SPIR-V's names into those of OpenCL C's builtins.
//! Before those, [`whole_program`] drops what no kernel needs, if the plan says so.
//! A pipeline may have only one of `replace-opencl-builtin`, `pocl-link` and `ocl-workgroups`, so each starts with
//! this, and a second run changes nothing.

mod retarget;
mod spirv;
mod whole_program;

use crate::device::producer::is_foreign_spir;
use crate::llvm::{Family, Target};
use crate::pass_api::{Result, Run};

/// `library_follows` says that a kernel library of the user's is still to be linked. Returns whether the module
/// changed, which may include its data layout.
pub fn apply(run: &Run, library_follows: bool) -> Result<bool> {
    let changed = run.plan.internalizes && whole_program::internalize(run);
    Ok(convert(run, library_follows)? || changed)
}

fn convert(run: &Run, library_follows: bool) -> Result<bool> {
    if run.target.family == Family::Spir {
        return Ok(false);
    }
    let (is_spir, has_spirv_names) = (is_foreign_spir(run.module), spirv::has_names(run.module));
    if !is_spir && !has_spirv_names {
        return Ok(false);
    }
    // A CPU runs plain SPIR as it is, and a runtime or a library that was written for SPIR expects its types.
    let stays_spir = run.target.family == Family::Cpu
        && !has_spirv_names
        && (library_follows || !run.plan.forms_work_groups);
    let mut changed = is_spir && !stays_spir;
    if changed {
        retarget::apply(run)?;
    }
    changed |= spirv::translate(&Run { target: Target::of(run.module), ..*run }, library_follows)?;
    Ok(changed)
}
