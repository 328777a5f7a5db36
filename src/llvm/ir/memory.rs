//! Memory intrinsics whose operands differ between majors.

use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::prelude::*;

use crate::llvm::{Builder, Type, Value};

// memory.cpp
unsafe extern "C" {
    fn ocl_masked_gather(
        builder: LLVMBuilderRef,
        pointers: LLVMValueRef,
        alignment: u32,
        mask: LLVMValueRef,
        otherwise: LLVMValueRef,
    ) -> LLVMValueRef;
    fn ocl_masked_scatter(
        builder: LLVMBuilderRef,
        data: LLVMValueRef,
        pointers: LLVMValueRef,
        alignment: u32,
        mask: LLVMValueRef,
    );
    fn ocl_lifetime_start(builder: LLVMBuilderRef, slot: LLVMValueRef);
    fn ocl_lifetime_end(builder: LLVMBuilderRef, slot: LLVMValueRef);
}

impl<'c> Builder<'c> {
    pub fn masked_gather(
        &self,
        pointers: Value<'c>,
        alignment: u32,
        mask: Value<'c>,
        otherwise: Value<'c>,
    ) -> Value<'c> {
        Value::wrap(unsafe { ocl_masked_gather(self.raw(), pointers.0, alignment, mask.0, otherwise.0) })
    }

    pub fn masked_scatter(&self, data: Value<'c>, pointers: Value<'c>, alignment: u32, mask: Value<'c>) {
        unsafe { ocl_masked_scatter(self.raw(), data.0, pointers.0, alignment, mask.0) }
    }

    /// Gives `body` the address of an array, in a stack slot that others can reuse afterwards.
    #[allow(deprecated, reason = "LLVM 16 has no replacement for `LLVMArrayType`")]
    pub fn with_stack_array<T>(
        &self,
        element: Type<'c>,
        length: u32,
        alignment: u32,
        body: impl FnOnce(Value<'c>) -> T,
    ) -> T {
        let slot = self.alloca(Type::wrap(unsafe { LLVMArrayType(element.0, length) }));
        unsafe {
            LLVMSetAlignment(slot.0, alignment);
            ocl_lifetime_start(self.raw(), slot.0);
        }
        let result = body(slot);
        unsafe { ocl_lifetime_end(self.raw(), slot.0) };
        result
    }
}
