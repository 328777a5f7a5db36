//! The atomics of LLVM 2.1 to 2.9. Each returns the value from before the operation.
//!
//! They promised no order, but x86 gave them a total one, and programs came to rely on it.

use inkwell::AtomicOrdering::SequentiallyConsistent;
use inkwell::AtomicRMWBinOp::{self, *};

use super::{Row, Site};
use crate::llvm::{Builder, Synchronization, Value};

const UPDATE: &str = "iAtomic (pointer, iAtomic)";

pub const ROWS: &[Row] = &[
    Row::value("atomic.lcs atomic.cmp.swap", "iAtomic (pointer, iAtomic, iAtomic)", |b, x| {
        b.compare_exchange(x[0], x[1], x[2], Synchronization::TOTAL, SequentiallyConsistent).0
    }),
    Row::value("atomic.ls atomic.swap", UPDATE, |b, x| update(b, x, Xchg)),
    Row::value("atomic.las atomic.load.add", UPDATE, |b, x| update(b, x, Add)),
    Row::value("atomic.lss atomic.load.sub", UPDATE, |b, x| update(b, x, Sub)),
    Row::value("atomic.load.and", UPDATE, |b, x| update(b, x, And)),
    Row::value("atomic.load.nand", UPDATE, |b, x| update(b, x, Nand)),
    Row::value("atomic.load.or", UPDATE, |b, x| update(b, x, Or)),
    Row::value("atomic.load.xor", UPDATE, |b, x| update(b, x, Xor)),
    Row::value("atomic.load.min", UPDATE, |b, x| update(b, x, Min)),
    Row::value("atomic.load.max", UPDATE, |b, x| update(b, x, Max)),
    Row::value("atomic.load.umin", UPDATE, |b, x| update(b, x, UMin)),
    Row::value("atomic.load.umax", UPDATE, |b, x| update(b, x, UMax)),
    // Whatever its flags: the last asks to order device memory too, which no weaker fence does on x86.
    Row::effect("memory.barrier", "void (i1, i1, i1, i1, i1)", |b, _| b.fence(Synchronization::TOTAL)),
];

fn update<'c>(b: &Builder<'c>, x: &Site<'_, 'c>, operation: AtomicRMWBinOp) -> Value<'c> {
    b.atomic_update(operation, x[0], x[1], Synchronization::TOTAL)
}
