//! AMD's GPUs: a sub-group is a wavefront. The ids are in registers, and the runtime passes the rest in
//! memory, as LLVM's "User Guide for AMDGPU Backend" lays it out.

use inkwell::AtomicOrdering::{Acquire, Release};

use super::device::{AXES, Device, end_of_lower_half, intrinsic, uint};
use crate::builtins::atomics::{Scope, fence};
use crate::builtins::site::Site;
use crate::device::amdgpu::Launch;
use crate::device::features::Feature;
use crate::emit::expr::Expr;
use crate::signature::Scalar::{self, UInt, ULong, UShort};

/// An array of three in memory, one for each axis.
#[derive(Clone, Copy)]
struct Field {
    /// The intrinsic that gives the address of its record.
    record: &'static str,
    offset: u32,
    element: Scalar,
}

const PACKET: &str = "llvm.amdgcn.dispatch.ptr";
const HIDDEN: &str = "llvm.amdgcn.implicitarg.ptr";

// HSA's dispatch packet. The low two bits of `setup` are the dimensions.
const SETUP: Field = Field { record: PACKET, offset: 2, element: UShort };
const WORKGROUP_SIZE: Field = Field { record: PACKET, offset: 4, element: UShort };
const GRID_SIZE: Field = Field { record: PACKET, offset: 12, element: UInt };

// The hidden arguments, from code object version 5 on. The count leaves out a smaller last group, whose
// size is the remainder.
const BLOCK_COUNT: Field = Field { record: HIDDEN, offset: 0, element: UInt };
const GROUP_SIZE: Field = Field { record: HIDDEN, offset: 12, element: UShort };
const REMAINDER: Field = Field { record: HIDDEN, offset: 18, element: UShort };
const GLOBAL_OFFSET: Field = Field { record: HIDDEN, offset: 40, element: ULong };
const GRID_DIMS: Field = Field { record: HIDDEN, offset: 64, element: UShort };

const GLOBAL_OFFSET_BEFORE_V5: Field = Field { offset: 0, ..GLOBAL_OFFSET };

const MESA_DIMENSIONS: Field = Field { record: HIDDEN, offset: 0, element: UInt };
const MESA_GLOBAL_OFFSET: Field = Field { record: HIDDEN, offset: 4, element: UInt };

pub struct Amdgpu<'a> {
    site: Site<'a>,
    launch: Launch,
}

impl<'a> Amdgpu<'a> {
    pub fn new(site: Site<'a>) -> Self {
        Self { site, launch: Launch::of(&site.builder.module()) }
    }

    fn read(&self, field: Field, axis: u32) -> Expr<'a> {
        let (builder, ty) = (self.site.builder, field.element.with_lanes(1));
        let record = builder.intrinsic(field.record, &[], &[]);
        let address = builder.element_address(
            builder.int_type(8),
            record,
            builder.i32(field.offset + axis * ty.size()),
        );
        let value = Expr::new(builder, builder.load(ty.ir_type(builder.context()), address, ty.size()), ty);
        if field.element == UShort { value.convert(UInt) } else { value }
    }

    fn per_axis(&self, name: &str, axis: u32) -> Expr<'a> {
        intrinsic(self.site, &format!("llvm.{name}.{}", AXES[axis as usize]), &[])
    }

    /// The hardware's barriers order no memory by themselves.
    fn wait(&self, scope: Option<Scope>, barrier: &str) {
        scope.inspect(|&scope| fence(self.site, Release, scope));
        self.site.builder.intrinsic(barrier, &[], &[]);
        scope.inspect(|&scope| fence(self.site, Acquire, scope));
    }
}

impl<'a> Device<'a> for Amdgpu<'a> {
    fn local_id(&self, axis: u32) -> Expr<'a> {
        self.per_axis("amdgcn.workitem.id", axis)
    }

    fn group_id(&self, axis: u32) -> Expr<'a> {
        self.per_axis("amdgcn.workgroup.id", axis)
    }

    fn local_size(&self, axis: u32) -> Expr<'a> {
        let (group, size) = (self.group_id(axis), self.enqueued_local_size(axis));
        match self.launch {
            Launch::Hsa => group.lt(self.read(BLOCK_COUNT, axis)).select(size, self.read(REMAINDER, axis)),
            _ => (self.read(GRID_SIZE, axis) - group * size).min(size),
        }
    }

    fn enqueued_local_size(&self, axis: u32) -> Expr<'a> {
        match self.launch {
            Launch::Hsa => self.read(GROUP_SIZE, axis),
            Launch::HsaBeforeV5 | Launch::Mesa => self.read(WORKGROUP_SIZE, axis),
        }
    }

    fn group_count(&self, axis: u32) -> Expr<'a> {
        match self.launch {
            Launch::Hsa => self.read(BLOCK_COUNT, axis) + self.read(REMAINDER, axis).ne(0).convert(UInt),
            _ => (self.read(GRID_SIZE, axis) - 1) / self.enqueued_local_size(axis) + 1,
        }
    }

    fn global_size(&self, axis: u32) -> Expr<'a> {
        if self.launch != Launch::Hsa {
            return self.read(GRID_SIZE, axis).convert(ULong);
        }
        let [count, size, remainder] =
            [BLOCK_COUNT, GROUP_SIZE, REMAINDER].map(|it| self.read(it, axis).convert(ULong));
        count * size + remainder
    }

    fn global_offset(&self, axis: u32) -> Expr<'a> {
        let field = match self.launch {
            Launch::Hsa => GLOBAL_OFFSET,
            Launch::HsaBeforeV5 => GLOBAL_OFFSET_BEFORE_V5,
            Launch::Mesa => MESA_GLOBAL_OFFSET,
        };
        self.read(field, axis).convert(ULong)
    }

    fn dimensions(&self) -> Expr<'a> {
        match self.launch {
            Launch::Hsa => self.read(GRID_DIMS, 0),
            Launch::HsaBeforeV5 => self.read(SETUP, 0) & 3,
            Launch::Mesa => self.read(MESA_DIMENSIONS, 0),
        }
    }

    fn barrier(&self, scope: Option<Scope>) {
        self.wait(scope, "llvm.amdgcn.s.barrier");
    }

    fn sub_group_barrier(&self, scope: Option<Scope>, _: Expr<'a>) {
        self.wait(scope, "llvm.amdgcn.wave.barrier");
    }

    fn lanes(&self) -> Expr<'a> {
        if self.site.builder.has_feature(Feature::Wavefront32) {
            uint(self.site, 32)
        } else if self.site.builder.has_feature(Feature::Wavefront64) {
            uint(self.site, 64)
        } else {
            intrinsic(self.site, "llvm.amdgcn.wavefrontsize", &[])
        }
    }

    fn read_lane(&self, word: Expr<'a>, lane: Expr<'a>, _: Expr<'a>) -> Expr<'a> {
        word.with(self.site.builder.amdgpu_read_lane(word.value, lane.value))
    }

    fn read_lower_half(&self, word: Expr<'a>, lane: Expr<'a>, half: u32, size: Expr<'a>) -> Expr<'a> {
        // On some GPUs the other two instructions reach only within 32 lanes.
        if half == 32 {
            self.read_lane(word, uint(self.site, 31), size)
        } else if self.site.builder.has_feature(Feature::Gfx8Instructions) {
            intrinsic(self.site, "llvm.amdgcn.ds.bpermute", &[end_of_lower_half(lane, half) * 4, word])
        } else {
            // The pattern's low five bits mask the lane's number, and the next five are set in it.
            let pattern = (31 & !(2 * half - 1)) | (half - 1) << 5;
            intrinsic(self.site, "llvm.amdgcn.ds.swizzle", &[word, uint(self.site, pattern)])
        }
    }
}
