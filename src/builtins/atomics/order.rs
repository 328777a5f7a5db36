//! Memory orders and scopes, and how each target is told of them.

use inkwell::AtomicOrdering::{self, *};

use crate::builtins::site::Site;
use crate::llvm::{Effects, Family, Synchronization, Type};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scope {
    WorkItem,
    SubGroup,
    WorkGroup,
    Device,
    System,
}

impl Scope {
    /// The `memory_scope` that is argument `index`. The widest serves for one that is not a constant.
    pub fn argument(x: Site, index: usize) -> Self {
        match x.arguments.get(index).map(|_| x.value(index).as_const_int()) {
            Some(Some(0)) => Self::WorkItem,
            Some(Some(1)) => Self::WorkGroup,
            Some(Some(2)) | None => Self::Device,
            Some(Some(4)) => Self::SubGroup,
            Some(_) => Self::System,
        }
    }

    fn name(self, family: Family) -> &'static str {
        let names = match family {
            Family::Cpu => [""; 5],
            Family::Spir => ["singlethread", "subgroup", "workgroup", "device", ""],
            Family::Nvptx => ["block", "block", "block", "device", ""],
            Family::Amdgpu => ["singlethread", "wavefront", "workgroup", "agent", ""],
        };
        names[self as usize]
    }
}

/// The `memory_order` that is argument `index`. The strongest serves for one that is not a constant.
pub fn order_argument(x: Site, index: usize) -> AtomicOrdering {
    match x.arguments.get(index).and_then(|_| x.value(index).as_const_int()) {
        Some(0) => Monotonic,
        Some(2) => Acquire,
        Some(3) => Release,
        Some(4) => AcquireRelease,
        _ => SequentiallyConsistent,
    }
}

/// The part of `order` that applies to a read.
pub fn for_reading(order: AtomicOrdering) -> AtomicOrdering {
    match order {
        Release => Monotonic,
        AcquireRelease => Acquire,
        other => other,
    }
}

/// The part of `order` that applies to a write.
pub fn for_writing(order: AtomicOrdering) -> AtomicOrdering {
    match order {
        Acquire => Monotonic,
        AcquireRelease => Release,
        other => other,
    }
}

/// The weakest order that is as strong as both.
pub fn join(first: AtomicOrdering, second: AtomicOrdering) -> AtomicOrdering {
    if matches!((first, second), (Acquire, Release) | (Release, Acquire)) {
        AcquireRelease
    } else {
        first.max(second)
    }
}

pub fn fence(x: Site, ordering: AtomicOrdering, scope: Scope) {
    if ordering == Monotonic {
        return;
    }
    if x.family() == Family::Nvptx {
        let level = ["cta", "cta", "cta", "gl", "sys"][scope as usize];
        x.builder.intrinsic(&format!("llvm.nvvm.membar.{level}"), &[], &[]);
    } else if x.platform.is_spirv() {
        spirv_fence(x, ordering, scope);
    } else {
        x.builder.fence(Synchronization { ordering, scope: scope.name(x.family()) });
    }
}

/// The back end turns `fence` into an `OpMemoryBarrier` that names no memory, and so orders none.
fn spirv_fence(x: Site, ordering: AtomicOrdering, scope: Scope) {
    const WORKGROUP_CROSS_WORKGROUP_AND_IMAGE_MEMORY: u32 = 0x100 | 0x200 | 0x800;
    let semantics = match ordering {
        Acquire => 0x2,
        Release => 0x4,
        AcquireRelease => 0x8,
        _ => 0x10,
    };
    let operands = [4 - scope as u32, semantics | WORKGROUP_CROSS_WORKGROUP_AND_IMAGE_MEMORY];
    let (void, operands) = (Type::void(x.builder.context()), operands.map(|operand| x.builder.i32(operand)));
    x.call_runtime("__spirv_MemoryBarrier", void, &operands, Effects::CONVERGENT);
}

/// Lets `access` emit an atomic operation that has this order and scope. The back ends for NVPTX and
/// SPIR-V drop or reject an operation's order, so there it is relaxed, and stands between fences.
pub fn ordered<T>(
    x: Site,
    ordering: AtomicOrdering,
    scope: Scope,
    access: impl FnOnce(Synchronization) -> T,
) -> T {
    let name = scope.name(x.family());
    if x.family() != Family::Nvptx && !x.platform.is_spirv() {
        return access(Synchronization { ordering, scope: name });
    }
    fence(x, for_writing(ordering), scope);
    let result = access(Synchronization { ordering: Monotonic, scope: name });
    fence(x, for_reading(ordering), scope);
    result
}
