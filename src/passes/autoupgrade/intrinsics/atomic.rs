//! The atomics of LLVM 2.1 to 2.9. Each returns the value from before the operation.
//!
//! They promised no order, but x86 gave them a total one, and programs came to rely on it.
//! So they all become `seq_cst`.

use inkwell::AtomicOrdering::SequentiallyConsistent;
use inkwell::AtomicRMWBinOp::{self, *};

use super::row::{Row, Site};
use crate::llvm::{Synchronization, Value};

const UPDATE: &str = "iAtomic (pointer, iAtomic)";

pub const ROWS: &[Row] = &[
    Row::value("atomic.lcs atomic.cmp.swap", "iAtomic (pointer, iAtomic, iAtomic)", compare_and_swap),
    Row::value("atomic.ls atomic.swap", UPDATE, |x| update(x, Xchg)),
    Row::value("atomic.las atomic.load.add", UPDATE, |x| update(x, Add)),
    Row::value("atomic.lss atomic.load.sub", UPDATE, |x| update(x, Sub)),
    Row::value("atomic.load.and", UPDATE, |x| update(x, And)),
    Row::value("atomic.load.nand", UPDATE, |x| update(x, Nand)),
    Row::value("atomic.load.or", UPDATE, |x| update(x, Or)),
    Row::value("atomic.load.xor", UPDATE, |x| update(x, Xor)),
    Row::value("atomic.load.min", UPDATE, |x| update(x, Min)),
    Row::value("atomic.load.max", UPDATE, |x| update(x, Max)),
    Row::value("atomic.load.umin", UPDATE, |x| update(x, UMin)),
    Row::value("atomic.load.umax", UPDATE, |x| update(x, UMax)),
    Row::void("memory.barrier", "void (i1, i1, i1, i1, i1)", memory_barrier),
];

fn compare_and_swap<'a>(site: &Site<'a>) -> Value<'a> {
    let (pointer, expected, new) = (site[0], site[1], site[2]);
    let (old_value, _) =
        site.builder.compare_exchange(pointer, expected, new, Synchronization::TOTAL, SequentiallyConsistent);
    old_value
}

fn update<'a>(site: &Site<'a>, operation: AtomicRMWBinOp) -> Value<'a> {
    site.builder.atomic_update(operation, site[0], site[1], Synchronization::TOTAL)
}

/// Ignores the flags that say which accesses to order, and always emits a `seq_cst` fence. The last flag asks
/// to order device memory too, which on x86 no weaker fence does.
fn memory_barrier(site: &Site) {
    site.builder.fence(Synchronization::TOTAL);
}
