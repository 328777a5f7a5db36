//! What a runtime supplies on a CPU, and the hardware on NVPTX and AMDGPU: work-item functions, barriers and
//! collectives. Each is written once, over the few primitives of a [`Device`].

mod amdgpu;
pub mod collectives;
mod nvptx;
pub mod work_items;

use once_cell::sync::Lazy;

use super::atomics::Scope;
use super::printf;
use super::site::{MathMode, Platform, Site};
use super::table::{Table, lower_calls};
use crate::emit::expr::Expr;
use crate::llvm::{Architecture, Family, System, Target};
use crate::pass_api::{Result, Run};
use crate::signature::{Scalar, Signature};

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

fn library_may_define(_: &Signature, platform: Platform) -> Option<&'static str> {
    platform.leaves_to_library.then_some("a library may define it")
}

/// An axis is 0, 1 or 2. What fits 32 bits on every GPU is a `uint`, and the rest a `ulong`.
pub trait Device<'a> {
    fn local_id(&self, axis: u32) -> Expr<'a>;
    fn group_id(&self, axis: u32) -> Expr<'a>;
    /// Of this group, which may be smaller than the others if it is the last.
    fn local_size(&self, axis: u32) -> Expr<'a>;
    fn enqueued_local_size(&self, axis: u32) -> Expr<'a>;
    fn group_count(&self, axis: u32) -> Expr<'a>;
    fn global_size(&self, axis: u32) -> Expr<'a>;
    fn global_offset(&self, axis: u32) -> Expr<'a>;
    fn dimensions(&self) -> Expr<'a>;

    /// Waits for the group. With a scope, each work-item then sees what the others wrote before.
    fn barrier(&self, scope: Option<Scope>);
    /// The same for a sub-group of `size` work-items.
    fn sub_group_barrier(&self, scope: Option<Scope>, size: Expr<'a>);

    /// The work-items of a full sub-group, which is a warp or a wavefront. They have consecutive linear ids.
    fn lanes(&self) -> Expr<'a>;
    /// The `word` of the work-item in `lane`, which is the same for all `size` of them.
    fn read_lane(&self, word: Expr<'a>, lane: Expr<'a>, size: Expr<'a>) -> Expr<'a>;
    /// With the sub-group cut into blocks of `2 * half` lanes: the `word` of the last lane in the lower half of
    /// this `lane`'s block.
    fn read_lower_half(&self, word: Expr<'a>, lane: Expr<'a>, half: u32, size: Expr<'a>) -> Expr<'a>;
}

fn device<'a>(site: Site<'a>) -> Box<dyn Device<'a> + 'a> {
    match site.family() {
        Family::Nvptx => Box::new(nvptx::Nvptx(site)),
        _ => Box::new(amdgpu::Amdgpu::new(site)),
    }
}

/// The lane that [`Device::read_lower_half`] reads.
fn end_of_lower_half(lane: Expr, half: u32) -> Expr {
    (lane & !(2 * half - 1)) | (half - 1)
}

fn uint(site: Site, value: u32) -> Expr {
    site.constant(Scalar::UInt.with_lanes(1), value)
}

/// Calls one of the target's intrinsics that gives 32 bits.
fn intrinsic<'a>(site: Site<'a>, name: &str, arguments: &[Expr<'a>]) -> Expr<'a> {
    let arguments = Vec::from_iter(arguments.iter().map(|argument| argument.value));
    uint(site, 0).with(site.builder.intrinsic(name, &[], &arguments))
}

const AXES: [char; 3] = ['x', 'y', 'z'];
