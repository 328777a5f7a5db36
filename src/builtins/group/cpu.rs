//! A CPU under `ocl-workgroups`. The ids and sizes are parameters of the work-item function, and the rest
//! are calls of [`Primitive`]s, which that pass replaces.

use inkwell::AtomicOrdering::SequentiallyConsistent;

use super::device::{Device, end_of_lower_half};
use crate::builtins::atomics::{Scope, fence};
use crate::builtins::site::Site;
use crate::device::work_item::{Geometry, Primitive};
use crate::emit::expr::Expr;
use crate::llvm::{Effects, Type, Value};
use crate::signature::Scalar::{UInt, ULong};

pub struct Cpu<'a>(pub Site<'a>);

impl<'a> Cpu<'a> {
    fn parameter(&self, geometry: Geometry) -> Expr<'a> {
        let value = geometry.parameter_of(self.0.builder.function());
        let scalar = if value.ty().bits() == 64 { ULong } else { UInt };
        Expr::new(self.0.builder, value, scalar.with_lanes(1))
    }

    fn call(&self, primitive: Primitive, result: Type<'a>, arguments: &[Value<'a>]) -> Value<'a> {
        self.0.call_runtime(primitive.name(), result, arguments, Effects::CONVERGENT)
    }

    /// One thread runs a whole group, so only the other groups and the host need a fence.
    fn fence_beyond_group(&self, scope: Option<Scope>) {
        if let Some(scope) = scope.filter(|&scope| scope > Scope::WorkGroup) {
            fence(self.0, SequentiallyConsistent, scope);
        }
    }

    /// A `ulong` with a bit for each active work-item of the sub-group for which `predicate` holds.
    pub fn ballot(&self, predicate: Expr<'a>) -> Expr<'a> {
        let bits = self.call(Primitive::Ballot, self.0.builder.int_type(64), &[predicate.value]);
        predicate.with_as(bits, ULong)
    }

    /// The `word` of the work-item in `lane`, which may differ between work-items.
    pub fn shuffle(&self, word: Expr<'a>, lane: Expr<'a>) -> Expr<'a> {
        word.with(self.call(Primitive::Shuffle, word.value.ty(), &[word.value, lane.value]))
    }
}

impl<'a> Device<'a> for Cpu<'a> {
    fn local_id(&self, axis: u32) -> Expr<'a> {
        self.parameter(Geometry::LocalId(axis))
    }

    fn group_id(&self, axis: u32) -> Expr<'a> {
        self.parameter(Geometry::GroupId(axis))
    }

    fn local_size(&self, axis: u32) -> Expr<'a> {
        self.parameter(Geometry::LocalSize(axis))
    }

    fn enqueued_local_size(&self, axis: u32) -> Expr<'a> {
        self.parameter(Geometry::EnqueuedLocalSize(axis))
    }

    fn group_count(&self, axis: u32) -> Expr<'a> {
        self.parameter(Geometry::GroupCount(axis))
    }

    fn global_size(&self, axis: u32) -> Expr<'a> {
        self.parameter(Geometry::GlobalSize(axis)).convert(ULong)
    }

    fn global_offset(&self, axis: u32) -> Expr<'a> {
        self.parameter(Geometry::GlobalOffset(axis)).convert(ULong)
    }

    fn dimensions(&self) -> Expr<'a> {
        self.parameter(Geometry::Dimensions)
    }

    fn global_id(&self, axis: u32) -> Expr<'a> {
        self.parameter(Geometry::GlobalId(axis)).convert(ULong)
    }

    fn local_linear_id(&self) -> Expr<'a> {
        self.parameter(Geometry::LocalLinearId)
    }

    fn barrier(&self, scope: Option<Scope>) {
        self.fence_beyond_group(scope);
        self.call(Primitive::Barrier, Type::void(self.0.builder.context()), &[]);
    }

    fn sub_group_barrier(&self, scope: Option<Scope>, _: Expr<'a>) {
        self.fence_beyond_group(scope);
        self.call(Primitive::SubGroupBarrier, Type::void(self.0.builder.context()), &[]);
    }

    fn lanes(&self) -> Expr<'a> {
        self.parameter(Geometry::SubGroupSize)
    }

    fn read_lane(&self, word: Expr<'a>, lane: Expr<'a>, _: Expr<'a>) -> Expr<'a> {
        self.shuffle(word, lane)
    }

    fn read_lower_half(&self, word: Expr<'a>, lane: Expr<'a>, half: u32, _: Expr<'a>) -> Expr<'a> {
        self.shuffle(word, end_of_lower_half(lane, half))
    }
}
