//! A work-item function: the form in which `ocl-workgroups` holds a kernel, once all its helpers are inlined.
//!
//! Its first parameters are those of [`Geometry::ALL`], which say where the work-item is. The kernel's own follow.

use crate::llvm::{Function, Type, Value};

/// One of the first parameters. A number is an axis: 0, 1 or 2.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Geometry {
    GlobalId(u32),
    LocalId(u32),
    LocalLinearId,
    GroupId(u32),
    LocalSize(u32),
    EnqueuedLocalSize(u32),
    GroupCount(u32),
    GlobalSize(u32),
    GlobalOffset(u32),
    Dimensions,
    SubGroupSize,
    /// The address of the group's local memory.
    LocalMemory,
    /// Its size, with that of the `local` arguments.
    LocalBytes,
    /// The address of the private memory of the work-item's batch.
    BatchMemory,
    /// The work-item's position in its batch.
    Lane,
}

use Geometry::*;

impl Geometry {
    #[rustfmt::skip]
    pub const ALL: [Self; 31] = [
        GlobalId(0), GlobalId(1), GlobalId(2),
        LocalId(0), LocalId(1), LocalId(2), LocalLinearId,
        GroupId(0), GroupId(1), GroupId(2),
        LocalSize(0), LocalSize(1), LocalSize(2),
        EnqueuedLocalSize(0), EnqueuedLocalSize(1), EnqueuedLocalSize(2),
        GroupCount(0), GroupCount(1), GroupCount(2),
        GlobalSize(0), GlobalSize(1), GlobalSize(2),
        GlobalOffset(0), GlobalOffset(1), GlobalOffset(2),
        Dimensions, SubGroupSize, LocalMemory, LocalBytes, BatchMemory, Lane,
    ];

    /// `size` is the target's `size_t`.
    pub fn ty(self, size: Type) -> Type {
        match self {
            GlobalId(_) | GroupId(_) | GroupCount(_) | GlobalSize(_) | GlobalOffset(_) | LocalBytes => size,
            LocalMemory | BatchMemory => Type::pointer(size.context(), 0),
            _ => Type::int(size.context(), 32),
        }
    }

    pub fn parameter_of(self, work_item: Function) -> Value {
        let position = Self::ALL.iter().position(|&other| other == self).expect("the axis exists");
        work_item.parameters().nth(position).expect("it is a work-item function")
    }

    /// Whether the work-items of one group may see different values.
    pub fn varies_in_group(self) -> bool {
        matches!(self, GlobalId(_) | LocalId(_) | LocalLinearId | BatchMemory | Lane)
    }

    /// Whether it counts up along a batch, whose work-items are neighbours in x. All others are the same there.
    pub fn counts_lanes(self) -> bool {
        matches!(self, GlobalId(0) | LocalId(0) | LocalLinearId | Lane)
    }
}

/// A function that stands for an operation of several work-items.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Primitive {
    /// `void ()`: waits for the group.
    Barrier,
    /// `void ()`: waits for the sub-group.
    SubGroupBarrier,
    /// `i32 (i32 word, i32 lane)`: the word of the work-item in that lane of the sub-group.
    Shuffle,
    /// `i64 (i1 predicate)`: a bit for each active work-item of the sub-group whose predicate holds.
    Ballot,
}

impl Primitive {
    const ALL: [Self; 4] = [Self::Barrier, Self::SubGroupBarrier, Self::Shuffle, Self::Ballot];

    pub fn name(self) -> &'static str {
        match self {
            Self::Barrier => "ocl.barrier",
            Self::SubGroupBarrier => "ocl.sub_group_barrier",
            Self::Shuffle => "ocl.shuffle",
            Self::Ballot => "ocl.ballot",
        }
    }

    /// Whether `instruction` calls a primitive that concerns a sub-group.
    pub fn is_of_sub_group(instruction: Value) -> bool {
        Self::called_by(instruction).is_some_and(|primitive| primitive != Self::Barrier)
    }

    /// The primitive that `instruction` calls.
    pub fn called_by(instruction: Value) -> Option<Self> {
        let name = instruction.as_call()?.callee().name();
        Self::ALL.into_iter().find(|primitive| primitive.name() == name)
    }
}
