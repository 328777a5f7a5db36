//! What the plugin supplies on NVPTX and AMDGPU, where there is no runtime to do it.

use once_cell::sync::Lazy;

use super::group::{collectives, work_items};
use super::printf;
use super::site::{MathMode, Platform};
use super::table::{Table, lower_calls};
use crate::llvm::{Architecture, Family, System, Target};
use crate::pass_api::{Result, Run};
use crate::signature::Signature;

/// Apart from the other builtins, because an asynchronous copy is lowered to calls of these.
static TABLE: Lazy<Table> =
    Lazy::new(|| Table::new([work_items::QUERIES, work_items::BARRIERS, collectives::BUILTINS]));

/// R600, and an AMDGPU triple that names no system, have no dispatch packet. They take these functions from libclc.
fn is_supported(target: Target) -> bool {
    target.family == Family::Nvptx
        || target.architecture == Architecture::Amdgcn
            && matches!(target.system, System::AmdHsa | System::Mesa)
}

pub fn defines(signature: &Signature, target: Target) -> bool {
    is_supported(target) && TABLE.find(signature).is_some()
}

/// Lowers the calls to these functions and to `printf`, unless a library that may define them is still to be
/// linked. Returns whether the module changed.
pub fn supply(run: &Run) -> Result<bool> {
    if !is_supported(run.target) {
        return Ok(false);
    }
    let platform = Platform::of(run, MathMode::Auto);
    let mut changed =
        lower_calls(run, platform, |declaration, platform| TABLE.recognise(declaration, platform))?;
    if !platform.leaves_to_library {
        changed |= printf::unmangle_printf(run.module);
        changed |= printf::translate_printf(run)?;
    }
    Ok(changed)
}
