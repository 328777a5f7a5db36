//! NVIDIA's GPUs: a group is a block of threads, and a sub-group a warp.
//!
//! CUDA's launch has no global offset and no count of dimensions. A host that needs them writes the variable
//! [`LAUNCH`], and one that does not gets what a plain `cuLaunchKernel` means.

use inkwell::AtomicOrdering::SequentiallyConsistent;

use super::device::{AXES, Device, end_of_lower_half, intrinsic, uint};
use crate::builtins::atomics::{Scope, fence};
use crate::builtins::site::Site;
use crate::emit::expr::Expr;
use crate::llvm::ModuleExt;
use crate::signature::Scalar::{UInt, ULong};

/// `struct { uint64_t offset[3], dimensions; }`, and zero until the host writes it.
const LAUNCH: &str = "__ocl_launch";
const CONSTANT_SPACE: u32 = 4;
const WARP_SIZE: u32 = 32;

pub struct Nvptx<'a>(pub Site<'a>);

impl<'a> Nvptx<'a> {
    fn register(&self, name: &str, axis: u32) -> Expr<'a> {
        intrinsic(self.0, &format!("llvm.nvvm.read.ptx.sreg.{name}.{}", AXES[axis as usize]), &[])
    }

    fn launch_field(&self, index: u32) -> Expr<'a> {
        let (builder, module) = (self.0.builder, self.0.builder.module());
        let field = builder.int_type(64);
        let launch = module.symbol(LAUNCH).unwrap_or_else(|| {
            let variable = module.new_variable(LAUNCH, field.array(4).zero(), CONSTANT_SPACE, 8);
            variable.let_host_initialize();
            variable
        });
        let address = builder.element_address(field, launch.value(), builder.i32(index));
        Expr::new(builder, builder.load(field, address, 8), ULong.with_lanes(1))
    }

    /// From sm_70 on the threads of a warp need not run in step, and must name each other. PTX 6.0 added the
    /// instructions for that. Older PTX runs in step on every GPU.
    fn names_its_threads(&self) -> bool {
        self.0.builder.function().ptx_version() >= 60 || self.0.builder.function().sm_version() >= 70
    }

    fn members(&self, size: Expr<'a>) -> Expr<'a> {
        uint(self.0, u32::MAX) >> (uint(self.0, WARP_SIZE) - size)
    }

    /// The barriers order memory only among their own threads.
    fn with_fences(&self, scope: Option<Scope>, covered: Scope, wait: impl FnOnce()) {
        let wider = scope.filter(|&scope| scope > covered);
        wider.inspect(|&scope| fence(self.0, SequentiallyConsistent, scope));
        wait();
        wider.inspect(|&scope| fence(self.0, SequentiallyConsistent, scope));
    }
}

impl<'a> Device<'a> for Nvptx<'a> {
    fn local_id(&self, axis: u32) -> Expr<'a> {
        self.register("tid", axis)
    }

    fn group_id(&self, axis: u32) -> Expr<'a> {
        self.register("ctaid", axis)
    }

    fn local_size(&self, axis: u32) -> Expr<'a> {
        self.register("ntid", axis)
    }

    fn enqueued_local_size(&self, axis: u32) -> Expr<'a> {
        self.local_size(axis)
    }

    fn group_count(&self, axis: u32) -> Expr<'a> {
        self.register("nctaid", axis)
    }

    fn global_size(&self, axis: u32) -> Expr<'a> {
        self.group_count(axis).convert(ULong) * self.local_size(axis).convert(ULong)
    }

    fn global_offset(&self, axis: u32) -> Expr<'a> {
        self.launch_field(axis)
    }

    fn dimensions(&self) -> Expr<'a> {
        let mut in_use = uint(self.0, 1);
        for axis in 1..3 {
            in_use = self.global_size(axis).gt(1).select(uint(self.0, axis + 1), in_use);
        }
        let stated = self.launch_field(3).convert(UInt);
        stated.ne(0).select(stated, in_use)
    }

    fn barrier(&self, scope: Option<Scope>) {
        self.with_fences(scope, Scope::WorkGroup, || self.0.builder.nvptx_barrier(self.0.builder.i32(0)));
    }

    fn sub_group_barrier(&self, scope: Option<Scope>, size: Expr<'a>) {
        if self.names_its_threads() {
            self.with_fences(scope, Scope::SubGroup, || {
                self.0.builder.intrinsic("llvm.nvvm.bar.warp.sync", &[], &[self.members(size).value]);
            });
        } else if let Some(scope) = scope {
            // Unlike a fence, a shuffle is convergent, and so keeps LLVM from moving this into a branch.
            fence(self.0, SequentiallyConsistent, scope);
            self.read_lane(size, uint(self.0, 0), size);
            fence(self.0, SequentiallyConsistent, scope);
        }
    }

    fn lanes(&self) -> Expr<'a> {
        uint(self.0, WARP_SIZE)
    }

    fn read_lane(&self, word: Expr<'a>, lane: Expr<'a>, size: Expr<'a>) -> Expr<'a> {
        let last_lane = uint(self.0, WARP_SIZE - 1);
        if self.names_its_threads() {
            intrinsic(self.0, "llvm.nvvm.shfl.sync.idx.i32", &[self.members(size), word, lane, last_lane])
        } else {
            intrinsic(self.0, "llvm.nvvm.shfl.idx.i32", &[word, lane, last_lane])
        }
    }

    fn read_lower_half(&self, word: Expr<'a>, lane: Expr<'a>, half: u32, size: Expr<'a>) -> Expr<'a> {
        self.read_lane(word, end_of_lower_half(lane, half), size)
    }
}
