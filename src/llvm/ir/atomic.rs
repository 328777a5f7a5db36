//! Atomic accesses and fences.

use inkwell::AtomicOrdering::{self, *};
use inkwell::AtomicRMWBinOp;
use inkwell::llvm_sys::core::*;

use super::builder::UNNAMED;
use super::check::assert_valid;
use crate::llvm::ffi::{self, Bytes};
use crate::llvm::{Builder, Type, Value};

/// How an atomic operation orders memory, and among which threads.
#[derive(Clone, Copy)]
pub struct Synchronization<'s> {
    pub ordering: AtomicOrdering,
    /// A `syncscope` name; empty for the whole system.
    pub scope: &'s str,
}

impl Synchronization<'_> {
    /// One order that the whole system agrees on.
    pub const TOTAL: Self = Self { ordering: SequentiallyConsistent, scope: "" };

    fn set_scope_of(self, atomic: Value) {
        let instruction = atomic.as_instruction().expect("LLVM does not fold an atomic operation");
        ffi::ocl_set_sync_scope(instruction, Bytes::of(self.scope));
    }

    fn make_atomic(self, access: Value) {
        assert!(access.is_load_or_store());
        // SAFETY: this is a load or a store.
        unsafe { LLVMSetOrdering(access.0, self.ordering.into()) };
        self.set_scope_of(access);
    }
}

#[track_caller]
fn assert_ordering(operation: &str, ordering: AtomicOrdering, forbidden: &[AtomicOrdering]) {
    assert!(ordering != NotAtomic && !forbidden.contains(&ordering), "invalid {operation}: {ordering:?}");
}

impl Value<'_> {
    /// Whether this is an atomic access that acquires or releases.
    pub fn is_ordered_access(self) -> bool {
        ffi::ocl_is_ordered_access(self)
    }

    /// What this `atomicrmw` does, if it is one of the operations on integers that every LLVM has.
    pub fn atomic_operation(self) -> Option<AtomicRMWBinOp> {
        use AtomicRMWBinOp::*;
        let number = ffi::ocl_integer_atomic_operation(self);
        [Xchg, Add, Sub, And, Nand, Or, Xor, Max, Min, UMax, UMin].get(number as usize).copied()
    }

    /// Whether this is a load or a store, and not a plain one.
    pub fn is_atomic_or_volatile(self) -> bool {
        if !self.is_load_or_store() {
            return false;
        }
        // SAFETY: this is a load or a store.
        unsafe { LLVMGetVolatile(self.0) != 0 || LLVMGetOrdering(self.0) != NotAtomic.into() }
    }

    fn is_load_or_store(self) -> bool {
        self.is(LLVMIsALoadInst) || self.is(LLVMIsAStoreInst)
    }
}

impl<'c> Builder<'c> {
    pub fn fence(&self, sync: Synchronization) {
        assert_ordering("fence", sync.ordering, &[Unordered, Monotonic]);
        // SAFETY: the ordering is one that a fence can have.
        let fence = unsafe { LLVMBuildFence(self.raw(), sync.ordering.into(), 0, UNNAMED) };
        sync.set_scope_of(Value::wrap(fence));
    }

    pub fn atomic_load(
        &self,
        ty: Type<'c>,
        pointer: Value<'c>,
        alignment: u32,
        sync: Synchronization,
    ) -> Value<'c> {
        assert_valid(ty.element().is_valid_lane(), "atomic load", &[ty]);
        assert_ordering("atomic load", sync.ordering, &[Release, AcquireRelease]);
        let load = self.load(ty, pointer, alignment);
        sync.make_atomic(load);
        load
    }

    pub fn atomic_store(&self, value: Value<'c>, pointer: Value<'c>, alignment: u32, sync: Synchronization) {
        assert_valid(value.ty().element().is_valid_lane(), "atomic store", &[value.ty()]);
        assert_ordering("atomic store", sync.ordering, &[Acquire, AcquireRelease]);
        sync.make_atomic(self.store(value, pointer, alignment));
    }

    /// Returns the old value.
    pub fn atomic_update(
        &self,
        operation: AtomicRMWBinOp,
        pointer: Value<'c>,
        value: Value<'c>,
        sync: Synchronization,
    ) -> Value<'c> {
        use AtomicRMWBinOp::*;
        let ty = value.ty();
        let takes_type = match operation {
            Xchg => ty.is_valid_lane(),
            Add | Sub | And | Nand | Or | Xor | Max | Min | UMax | UMin => ty.is_scalar_int(),
            FAdd | FSub | FMax | FMin => ty.is_any_float(),
            #[allow(unreachable_patterns, reason = "later majors have more operations")]
            _ => ty.is_scalar_int() || ty.is_any_float(),
        };
        let is_valid = takes_type && pointer.ty().is_pointer();
        assert_valid(is_valid, format_args!("atomicrmw {operation:?}"), &[pointer.ty(), ty]);
        assert_ordering("atomicrmw", sync.ordering, &[Unordered]);
        // SAFETY: the operands and the ordering suit the operation.
        let update = Value::wrap(unsafe {
            LLVMBuildAtomicRMW(self.raw(), operation.into(), pointer.0, value.0, sync.ordering.into(), 0)
        });
        sync.set_scope_of(update);
        update
    }

    /// Returns the old value, and whether it was `expected`.
    pub fn compare_exchange(
        &self,
        pointer: Value<'c>,
        expected: Value<'c>,
        new: Value<'c>,
        success: Synchronization,
        failure: AtomicOrdering,
    ) -> (Value<'c>, Value<'c>) {
        let ty = expected.ty();
        let is_valid = pointer.ty().is_pointer() && new.ty() == ty && (ty.is_scalar_int() || ty.is_pointer());
        assert_valid(is_valid, "cmpxchg", &[pointer.ty(), ty, new.ty()]);
        assert_ordering("cmpxchg", success.ordering, &[Unordered]);
        assert_ordering("failure of cmpxchg", failure, &[Unordered, Release, AcquireRelease]);
        let (on_success, on_failure) = (success.ordering.into(), failure.into());
        // SAFETY: the operands and both orderings are those that `cmpxchg` takes.
        let pair = Value::wrap(unsafe {
            LLVMBuildAtomicCmpXchg(self.raw(), pointer.0, expected.0, new.0, on_success, on_failure, 0)
        });
        success.set_scope_of(pair);
        (self.extract_field(pair, 0), self.extract_field(pair, 1))
    }
}
