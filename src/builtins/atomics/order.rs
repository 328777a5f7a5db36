//! Memory orders and scopes, and how each target is told of them.

use inkwell::AtomicOrdering::{self, *};

use crate::builtins::site::Site;
use crate::llvm::{Effects, Family, Synchronization, Type};

/// The work-items that an operation synchronises with, from the fewest to the most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scope {
    WorkItem,
    SubGroup,
    WorkGroup,
    Device,
    System,
}

impl Scope {
    /// The `memory_scope` that is argument `index`. A call without one means the device. The widest scope
    /// serves for one that is not a constant.
    pub fn argument(site: Site, index: usize) -> Self {
        if index >= site.arguments.len() {
            return Self::Device;
        }
        // These are the values of clang's enumerators.
        match site.value(index).as_const_int() {
            Some(0) => Self::WorkItem,
            Some(1) => Self::WorkGroup,
            Some(2) => Self::Device,
            Some(4) => Self::SubGroup,
            _ => Self::System,
        }
    }

    /// The `syncscope` of LLVM's atomic instructions. The empty name is the whole system.
    fn name(self, family: Family) -> &'static str {
        let names = match family {
            Family::Cpu => [""; 5],
            Family::Spir => ["singlethread", "subgroup", "workgroup", "device", ""],
            Family::Nvptx => ["block", "block", "block", "device", ""],
            Family::Amdgpu => ["singlethread", "wavefront", "workgroup", "agent", ""],
        };
        names[self as usize]
    }

    /// The suffix of NVPTX's `membar`.
    fn membar_level(self) -> &'static str {
        match self {
            Self::WorkItem | Self::SubGroup | Self::WorkGroup => "cta",
            Self::Device => "gl",
            Self::System => "sys",
        }
    }

    /// The value in SPIR-V's `Scope` enumeration.
    fn in_spirv(self) -> u32 {
        match self {
            Self::System => 0,
            Self::Device => 1,
            Self::WorkGroup => 2,
            Self::SubGroup => 3,
            Self::WorkItem => 4,
        }
    }
}

/// The `memory_order` that is argument `index`. The strongest serves for a call without one, and for one that
/// is not a constant.
pub fn order_argument(site: Site, index: usize) -> AtomicOrdering {
    if index >= site.arguments.len() {
        return SequentiallyConsistent;
    }
    // These are the values of clang's enumerators.
    match site.value(index).as_const_int() {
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

/// Emits a fence over all memory, in the form that the target's back end honours. A relaxed one is nothing.
pub fn fence(site: Site, ordering: AtomicOrdering, scope: Scope) {
    if ordering == Monotonic {
        return;
    }
    if site.family() == Family::Nvptx {
        site.builder.intrinsic(&format!("llvm.nvvm.membar.{}", scope.membar_level()), &[], &[]);
    } else if site.platform.is_spirv() {
        spirv_fence(site, ordering, scope);
    } else {
        site.builder.fence(Synchronization { ordering, scope: scope.name(site.family()) });
    }
}

/// The back end turns `fence` into an `OpMemoryBarrier` that names no memory, and so orders none.
fn spirv_fence(site: Site, ordering: AtomicOrdering, scope: Scope) {
    // The bits of SPIR-V's `MemorySemantics`.
    const WORKGROUP_MEMORY: u32 = 0x100;
    const CROSS_WORKGROUP_MEMORY: u32 = 0x200;
    const IMAGE_MEMORY: u32 = 0x800;
    let order_bit = match ordering {
        Acquire => 0x2,
        Release => 0x4,
        AcquireRelease => 0x8,
        _ => 0x10,
    };
    let semantics = order_bit | WORKGROUP_MEMORY | CROSS_WORKGROUP_MEMORY | IMAGE_MEMORY;
    let operands = [site.builder.i32(scope.in_spirv()), site.builder.i32(semantics)];
    let void = Type::void(site.builder.context());
    site.call_runtime("__spirv_MemoryBarrier", void, &operands, Effects::CONVERGENT);
}

/// Lets `access` emit an atomic operation that has this order and scope. The back ends for NVPTX and
/// SPIR-V drop or reject an operation's order, so there it is relaxed, and stands between fences.
pub fn ordered<T>(
    site: Site,
    ordering: AtomicOrdering,
    scope: Scope,
    access: impl FnOnce(Synchronization) -> T,
) -> T {
    let name = scope.name(site.family());
    if site.family() != Family::Nvptx && !site.platform.is_spirv() {
        return access(Synchronization { ordering, scope: name });
    }
    fence(site, for_writing(ordering), scope);
    let result = access(Synchronization { ordering: Monotonic, scope: name });
    fence(site, for_reading(ordering), scope);
    result
}
