//! The first intrinsics of the PTX and AMDGPU back ends.

use inkwell::AtomicOrdering;

use super::{Row, Site};
use crate::llvm::Opcode::*;
use crate::llvm::{Architecture, Builder, Synchronization, Value};

const INTEGERS: &str = "i32 (i32, i32)";

pub const ROWS: &[Row] = &[
    Row::effect("cuda.syncthreads", "void ()", |b, _| b.nvptx_barrier(b.i32(0))),
    Row::effect("ptx.bar.sync", "void (i32)", |b, x| b.nvptx_barrier(x[0])),
    Row::value("AMDGPU.imax", INTEGERS, |b, x| generic(b, "llvm.smax", &x.arguments)),
    Row::value("AMDGPU.imin", INTEGERS, |b, x| generic(b, "llvm.smin", &x.arguments)),
    Row::value("AMDGPU.umax", INTEGERS, |b, x| generic(b, "llvm.umax", &x.arguments)),
    Row::value("AMDGPU.umin", INTEGERS, |b, x| generic(b, "llvm.umin", &x.arguments)),
    Row::value("AMDGPU.clamp", "fN (fN, fN, fN)", |b, x| {
        generic(b, "llvm.minnum", &[generic(b, "llvm.maxnum", &[x[0], x[1]]), x[2]])
    }),
    Row::value("AMDGPU.rsq", "fN (fN)", |b, x| {
        generic(b, if is_r600(x) { "llvm.r600.recipsqrt.ieee" } else { "llvm.amdgcn.rsq" }, &x.arguments)
    }),
    // Plain IR, because R600 has no intrinsic for it. The hardware reads five bits of each index.
    Row::value("AMDGPU.bfe.u32", "i32 (i32, i32, i32)", |b, x| {
        let [offset, width] = [x[1], x[2]].map(|index| b.binary(LLVMAnd, index, b.i32(31)));
        let mask = b.binary(LLVMSub, b.binary(LLVMShl, b.i32(1), width), b.i32(1));
        b.binary(LLVMAnd, b.binary(LLVMLShr, x[0], offset), mask)
    }),
    Row::effect("AMDGPU.barrier.local AMDGPU.barrier.global", "void ()", barrier),
];

fn is_r600(x: &Site) -> bool {
    x.run.target.architecture == Architecture::R600
}

fn generic<'c>(b: &Builder<'c>, name: &str, arguments: &[Value<'c>]) -> Value<'c> {
    b.intrinsic(name, &[arguments[0].ty()], arguments)
}

fn barrier<'c>(b: &Builder<'c>, x: &Site<'_, 'c>) {
    if is_r600(x) {
        b.intrinsic("llvm.r600.group.barrier", &[], &[]);
    } else {
        // Today's barrier orders no memory by itself.
        b.fence(Synchronization { ordering: AtomicOrdering::Release, scope: "workgroup" });
        b.intrinsic("llvm.amdgcn.s.barrier", &[], &[]);
        b.fence(Synchronization { ordering: AtomicOrdering::Acquire, scope: "workgroup" });
    }
}
