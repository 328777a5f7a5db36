//! Atomic accesses and fences.

use inkwell::llvm_sys::core::*;
use inkwell::{AtomicOrdering, AtomicRMWBinOp};

use crate::llvm::ffi::{self, Bytes};
use crate::llvm::ir::builder::UNNAMED;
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
    pub const TOTAL: Self = Self { ordering: AtomicOrdering::SequentiallyConsistent, scope: "" };

    fn scoped(self, atomic: Value) -> Value {
        unsafe { ffi::ocl_set_sync_scope(atomic.0, Bytes::of(self.scope)) };
        atomic
    }

    fn ordered(self, access: Value) -> Value {
        unsafe { LLVMSetOrdering(access.0, self.ordering.into()) };
        self.scoped(access)
    }
}

impl Value<'_> {
    /// Whether this is an atomic access that acquires or releases.
    pub fn is_ordered_access(self) -> bool {
        unsafe { ffi::ocl_is_ordered_access(self.0) }
    }

    /// Whether this is a load or a store, and not a plain one.
    pub fn is_atomic_or_volatile(self) -> bool {
        (self.is(LLVMIsALoadInst) || self.is(LLVMIsAStoreInst))
            && unsafe {
                LLVMGetVolatile(self.0) != 0 || LLVMGetOrdering(self.0) != AtomicOrdering::NotAtomic.into()
            }
    }
}

impl<'c> Builder<'c> {
    pub fn fence(&self, sync: Synchronization) {
        sync.scoped(Value::wrap(unsafe { LLVMBuildFence(self.raw(), sync.ordering.into(), 0, UNNAMED) }));
    }

    pub fn atomic_load(
        &self,
        ty: Type<'c>,
        pointer: Value<'c>,
        alignment: u32,
        sync: Synchronization,
    ) -> Value<'c> {
        sync.ordered(self.load(ty, pointer, alignment))
    }

    pub fn atomic_store(&self, value: Value<'c>, pointer: Value<'c>, alignment: u32, sync: Synchronization) {
        sync.ordered(self.store(value, pointer, alignment));
    }

    /// Returns the old value.
    pub fn atomic_update(
        &self,
        operation: AtomicRMWBinOp,
        pointer: Value<'c>,
        value: Value<'c>,
        sync: Synchronization,
    ) -> Value<'c> {
        let update = unsafe {
            LLVMBuildAtomicRMW(self.raw(), operation.into(), pointer.0, value.0, sync.ordering.into(), 0)
        };
        sync.scoped(Value::wrap(update))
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
        let (on_success, on_failure) = (success.ordering.into(), failure.into());
        let exchange = unsafe {
            LLVMBuildAtomicCmpXchg(self.raw(), pointer.0, expected.0, new.0, on_success, on_failure, 0)
        };
        let pair = success.scoped(Value::wrap(exchange));
        (self.extract_field(pair, 0), self.extract_field(pair, 1))
    }

    pub fn extract_field(&self, aggregate: Value<'c>, index: u32) -> Value<'c> {
        Value::wrap(unsafe { LLVMBuildExtractValue(self.raw(), aggregate.0, index, UNNAMED) })
    }
}
