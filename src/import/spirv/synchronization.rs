//! Barriers, and the scopes and memory semantics that atomic instructions have too.

use super::opencl::{Argument, Outcome};
use super::row::Row;
use super::site::Site;

pub const ROWS: &[Row] =
    &[Row::effect("ControlBarrier", control_barrier), Row::effect("MemoryBarrier", memory_barrier)];

/// `memory_scope`, with clang's values.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    WorkItem = 0,
    WorkGroup = 1,
    Device = 2,
    AllDevices = 3,
    SubGroup = 4,
}

impl Scope {
    /// The widest serves for an operand that is not a constant.
    pub fn of_operand(site: Site, index: usize) -> Outcome<Self> {
        Ok(match site.value(index)?.as_const_int() {
            Some(1) => Self::Device,
            Some(2) => Self::WorkGroup,
            Some(3) => Self::SubGroup,
            Some(4) => Self::WorkItem,
            _ => Self::AllDevices,
        })
    }

    pub fn argument(self, site: Site) -> Argument {
        Argument::named(site.builder.i32(self as u32), "memory_scope")
    }
}

/// The work-items that run an instruction together, as builtins' names start: `work_group` or `sub_group`.
pub fn execution_scope(site: Site) -> Outcome<&'static str> {
    site.constant(0)?;
    match Scope::of_operand(site, 0)? {
        Scope::WorkGroup => Ok("work_group"),
        Scope::SubGroup => Ok("sub_group"),
        _ => Err("its execution scope is neither the work-group nor the sub-group".to_owned()),
    }
}

/// `memory_order`, with clang's values.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Order {
    Relaxed = 0,
    Acquire = 2,
    Release = 3,
    AcquireRelease = 4,
    SequentiallyConsistent = 5,
}

impl Order {
    /// From memory semantics. The strongest serves for those that are not a constant.
    pub fn of_operand(site: Site, index: usize) -> Outcome<Self> {
        const ORDER_BITS: u64 = 0x1e;
        Ok(match site.value(index)?.as_const_int().map(|semantics| semantics & ORDER_BITS) {
            Some(0) => Self::Relaxed,
            Some(0x2) => Self::Acquire,
            Some(0x4) => Self::Release,
            Some(0x8) => Self::AcquireRelease,
            _ => Self::SequentiallyConsistent,
        })
    }

    pub fn argument(self, site: Site) -> Argument {
        Argument::named(site.builder.i32(self as u32), "memory_order")
    }
}

/// The `cl_mem_fence_flags` for the storage classes in memory semantics.
fn fence_flags(site: Site, index: usize) -> Outcome<u32> {
    // For local memory, global memory and images. OpenCL C has no flag for a sub-group's memory or for `Uniform`.
    const CLASSES: [(u64, u32); 3] = [(0x100 | 0x80, 1), (0x200 | 0x40, 2), (0x800, 4)];
    let semantics = site.value(index)?.as_const_int().unwrap_or(u64::MAX);
    Ok(CLASSES.iter().filter(|(classes, _)| semantics & classes != 0).map(|(_, flag)| flag).sum())
}

fn control_barrier(site: Site) -> Outcome<()> {
    // No barrier can wait for more than a work-group. Julia has written the widest scope where it meant that.
    let group = if site.constant(0)? <= 1 { "work_group" } else { execution_scope(site)? };
    let scope = Scope::of_operand(site, 1)?;
    let flags = site.uint_constant(fence_flags(site, 2)?).into();
    match (group, scope) {
        // Every runtime has these two.
        ("work_group", Scope::WorkGroup) => site.perform("barrier", &[flags]),
        ("sub_group", Scope::SubGroup) => site.perform("sub_group_barrier", &[flags]),
        _ => site.perform(&format!("{group}_barrier"), &[flags, scope.argument(site)]),
    }
}

fn memory_barrier(site: Site) -> Outcome<()> {
    let (scope, mut order, flags) =
        (Scope::of_operand(site, 0)?, Order::of_operand(site, 1)?, fence_flags(site, 1)?);
    // Older translators write `mem_fence` with its storage classes, but with no order.
    if order == Order::Relaxed && flags != 0 {
        order = Order::SequentiallyConsistent;
    }
    let flags = site.uint_constant(flags).into();
    site.perform("atomic_work_item_fence", &[flags, order.argument(site), scope.argument(site)])
}
