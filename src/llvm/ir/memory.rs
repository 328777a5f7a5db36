//! Stack slots, addresses, loads and stores.

use inkwell::llvm_sys::core::*;

use super::builder::UNNAMED;
use super::check::{assert_alignment, assert_valid};
use crate::llvm::{Builder, Type, Value, ffi};

impl<'c> Builder<'c> {
    /// A stack slot in the entry block, where the optimiser can promote it.
    pub fn alloca(&self, ty: Type<'c>) -> Value<'c> {
        assert_valid(ty.is_sized(), "alloca", &[ty]);
        let entry = Self::new(self.context());
        entry.move_to_start_of(self.function().blocks().next().expect("the builder is in a block"));
        // SAFETY: the type has a size.
        Value::wrap(unsafe { LLVMBuildAlloca(entry.raw(), ty.0, UNNAMED) })
    }

    /// Gives `body` the address of an array, in a stack slot that others can reuse afterwards.
    pub fn with_stack_array<T>(
        &self,
        element: Type<'c>,
        length: u32,
        alignment: u32,
        body: impl FnOnce(Value<'c>) -> T,
    ) -> T {
        let slot = with_alignment(self.alloca(element.array(length)), alignment);
        // SAFETY: `slot` is an `alloca`.
        let mark_lifetime = |is_start| unsafe { ffi::ocl_lifetime_marker(self.handle(), slot, is_start) };
        mark_lifetime(true);
        let result = body(slot);
        mark_lifetime(false);
        result
    }

    /// The address of element `index` in an array of `element` that starts at `base`.
    pub fn element_address(&self, element: Type<'c>, base: Value<'c>, mut index: Value<'c>) -> Value<'c> {
        let (base_type, index_type) = (base.ty(), index.ty());
        let lanes_agree = match (base_type.lanes(), index_type.lanes()) {
            (Some(bases), Some(indices)) => bases == indices,
            _ => true,
        };
        let is_valid = element.is_sized() && base_type.element().is_pointer() && index_type.is_int();
        assert_valid(is_valid && lanes_agree, "getelementptr", &[element, base_type, index_type]);
        // SAFETY: there is one index, which steps a pointer over elements that have a size.
        Value::wrap(unsafe { LLVMBuildInBoundsGEP2(self.raw(), element.0, base.0, &mut index.0, 1, UNNAMED) })
    }

    pub fn load(&self, ty: Type<'c>, pointer: Value<'c>, alignment: u32) -> Value<'c> {
        assert_valid(ty.is_sized() && pointer.ty().is_pointer(), "load", &[ty, pointer.ty()]);
        // SAFETY: the type has a size, and the address is a pointer.
        let load = unsafe { LLVMBuildLoad2(self.raw(), ty.0, pointer.0, UNNAMED) };
        with_alignment(Value::wrap(load), alignment)
    }

    pub fn store(&self, value: Value<'c>, pointer: Value<'c>, alignment: u32) -> Value<'c> {
        with_alignment(self.store_with_abi_alignment(value, pointer), alignment)
    }

    pub(in crate::llvm) fn store_with_abi_alignment(
        &self,
        value: Value<'c>,
        pointer: Value<'c>,
    ) -> Value<'c> {
        assert_valid(
            value.ty().is_sized() && pointer.ty().is_pointer(),
            "store",
            &[value.ty(), pointer.ty()],
        );
        // SAFETY: the value has a size, and the address is a pointer.
        Value::wrap(unsafe { LLVMBuildStore(self.raw(), value.0, pointer.0) })
    }

    pub fn masked_load(
        &self,
        pointer: Value<'c>,
        alignment: u32,
        mask: Value<'c>,
        otherwise: Value<'c>,
    ) -> Value<'c> {
        self.masked_access(true, otherwise, pointer, alignment, mask)
    }

    pub fn masked_store(
        &self,
        data: Value<'c>,
        pointer: Value<'c>,
        alignment: u32,
        mask: Value<'c>,
    ) -> Value<'c> {
        self.masked_access(false, data, pointer, alignment, mask)
    }

    fn masked_access(
        &self,
        is_load: bool,
        data: Value<'c>,
        pointer: Value<'c>,
        alignment: u32,
        mask: Value<'c>,
    ) -> Value<'c> {
        let lanes_agree = data.ty().lanes().is_some() && mask.ty().lanes() == data.ty().lanes();
        let is_valid = lanes_agree && pointer.ty().is_pointer() && mask.ty().element().is_bool();
        assert_valid(is_valid, "masked load or store", &[data.ty(), pointer.ty(), mask.ty()]);
        assert_alignment(alignment);
        // SAFETY: the operands and the alignment have just been checked.
        unsafe { ffi::ocl_masked_access(self.handle(), is_load, data, pointer, alignment, mask) }
    }

    pub fn masked_gather(
        &self,
        pointers: Value<'c>,
        alignment: u32,
        mask: Value<'c>,
        otherwise: Value<'c>,
    ) -> Value<'c> {
        assert_masked_access(otherwise.ty(), pointers.ty(), alignment, mask.ty());
        // SAFETY: the three vectors and the alignment have just been checked.
        unsafe { ffi::ocl_masked_gather(self.handle(), pointers, alignment, mask, otherwise) }
    }

    pub fn masked_scatter(&self, data: Value<'c>, pointers: Value<'c>, alignment: u32, mask: Value<'c>) {
        assert_masked_access(data.ty(), pointers.ty(), alignment, mask.ty());
        // SAFETY: the three vectors and the alignment have just been checked.
        unsafe { ffi::ocl_masked_scatter(self.handle(), data, pointers, alignment, mask) }
    }
}

#[track_caller]
fn assert_masked_access(data: Type, pointers: Type, alignment: u32, mask: Type) {
    let lanes_agree =
        data.lanes().is_some() && pointers.lanes() == data.lanes() && mask.lanes() == data.lanes();
    let is_valid = lanes_agree && pointers.element().is_pointer() && mask.element().is_bool();
    assert_valid(is_valid, "gather or scatter", &[data, pointers, mask]);
    assert_alignment(alignment);
}

#[track_caller]
fn with_alignment(access: Value, alignment: u32) -> Value {
    assert_alignment(alignment);
    // SAFETY: this file passes only an `alloca`, a load or a store, and the alignment is a power of two.
    unsafe { LLVMSetAlignment(access.0, alignment) };
    access
}
