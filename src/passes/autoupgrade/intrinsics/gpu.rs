//! The first intrinsics of the PTX and AMDGPU back ends.

use inkwell::AtomicOrdering;

use super::row::{Row, Site};
use crate::llvm::{Architecture, Synchronization, Value};

const TWO_INTEGERS: &str = "i32 (i32, i32)";

pub const ROWS: &[Row] = &[
    Row::void("cuda.syncthreads", "void ()", |x| x.builder.nvptx_barrier(x.builder.i32(0))),
    Row::void("ptx.bar.sync", "void (i32)", |x| x.builder.nvptx_barrier(x[0])),
    Row::value("AMDGPU.imax", TWO_INTEGERS, |x| x.expr(0).as_signed().max(x.expr(1)).value),
    Row::value("AMDGPU.imin", TWO_INTEGERS, |x| x.expr(0).as_signed().min(x.expr(1)).value),
    Row::value("AMDGPU.umax", TWO_INTEGERS, |x| x.expr(0).max(x.expr(1)).value),
    Row::value("AMDGPU.umin", TWO_INTEGERS, |x| x.expr(0).min(x.expr(1)).value),
    Row::value("AMDGPU.clamp", "fN (fN, fN, fN)", |x| x.expr(0).max(x.expr(1)).min(x.expr(2)).value),
    Row::value("AMDGPU.rsq", "fN (fN)", reciprocal_sqrt),
    Row::value("AMDGPU.bfe.u32", "i32 (i32, i32, i32)", extract_bit_field),
    Row::void("AMDGPU.barrier.local AMDGPU.barrier.global", "void ()", work_group_barrier),
];

/// The `llvm.AMDGPU.*` intrinsics served both R600 and GCN, which now each have their own.
fn is_r600(site: &Site) -> bool {
    site.target.architecture == Architecture::R600
}

fn reciprocal_sqrt<'a>(site: &Site<'a>) -> Value<'a> {
    let intrinsic = if is_r600(site) { "llvm.r600.recipsqrt.ieee" } else { "llvm.amdgcn.rsq" };
    site.expr(0).intrinsic(intrinsic, &[]).value
}

/// `bfe(source, offset, width)` becomes plain IR, because R600 has no intrinsic for it today.
fn extract_bit_field<'a>(site: &Site<'a>) -> Value<'a> {
    // The hardware reads only five bits of the offset and of the width.
    let offset = site.expr(1) & 31;
    let width = site.expr(2) & 31;
    let mask = (width.like(1) << width) - 1;
    ((site.expr(0) >> offset) & mask).value
}

fn work_group_barrier(site: &Site) {
    let builder = site.builder;
    if is_r600(site) {
        builder.intrinsic("llvm.r600.group.barrier", &[], &[]);
    } else {
        // Today's barrier orders no memory by itself.
        builder.fence(Synchronization { ordering: AtomicOrdering::Release, scope: "workgroup" });
        builder.intrinsic("llvm.amdgcn.s.barrier", &[], &[]);
        builder.fence(Synchronization { ordering: AtomicOrdering::Acquire, scope: "workgroup" });
    }
}
