//! LLVM's own transformations, on one call, function or object.

use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::prelude::*;

use crate::llvm::{Call, Function, Symbol, SymbolKind, Type, Value};

// transform.cpp
unsafe extern "C" {
    fn ocl_inline_call(call: LLVMValueRef) -> bool;
    fn ocl_run_sroa(function: LLVMValueRef);
    fn ocl_set_allocated_type(slot: LLVMValueRef, ty: LLVMTypeRef);
    fn ocl_replace_initializer(variable: LLVMValueRef, initializer: LLVMValueRef);
}

impl Call<'_> {
    /// Replaces the call with its callee's body, even one that is `noinline`. Returns whether it could.
    pub fn inline(self) -> bool {
        unsafe { ocl_inline_call(self.value().0) }
    }
}

impl Function<'_> {
    /// Turns the stack slots that allow it into SSA values, as the `sroa` pass does.
    pub fn promote_stack_slots(self) {
        assert!(!self.is_declaration(), "{} has no body", self.name());
        unsafe { ocl_run_sroa(self.value().0) }
    }
}

impl<'c> Value<'c> {
    /// The type of the one object that an `alloca` in the entry block holds. None for any other value.
    pub fn slot_type(self) -> Option<Type<'c>> {
        if !self.is(LLVMIsAAllocaInst) || self.operand(0)?.as_const_int() != Some(1) {
            return None;
        }
        let is_in_entry = self.block() == self.parent_function()?.blocks().next();
        is_in_entry.then(|| Type::wrap(unsafe { LLVMGetAllocatedType(self.0) }))
    }

    pub fn set_slot_type(self, ty: Type<'c>) {
        assert!(self.slot_type().is_some(), "resizing a value that is no stack slot");
        unsafe { ocl_set_allocated_type(self.0, ty.0) }
    }
}

impl<'c> Symbol<'c> {
    /// Replaces a variable with one that holds `initializer`, which may be of another type.
    pub fn replace_initializer(self, initializer: Value<'c>) {
        assert!(self.kind() == SymbolKind::Variable && initializer.is_constant());
        unsafe { ocl_replace_initializer(self.value().0, initializer.0) }
    }
}
