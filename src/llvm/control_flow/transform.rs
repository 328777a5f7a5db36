//! LLVM's own transformations, on one call, function or object.

use inkwell::llvm_sys::core::*;

use crate::llvm::ir::check::assert_valid;
use crate::llvm::{Call, Function, Symbol, Type, Value, ffi};

impl Call<'_> {
    /// Replaces the call with its callee's body, even one that is `noinline`. Returns whether it could.
    pub fn inline(self) -> bool {
        ffi::ocl_inline_call(self)
    }
}

impl Function<'_> {
    /// Turns the stack slots that allow it into SSA values, as the `sroa` pass does.
    pub fn promote_stack_slots(self) {
        assert!(self.blocks().next().is_some(), "{} has no body", self.name());
        // SAFETY: the function has a body.
        unsafe { ffi::ocl_run_sroa(self) }
    }
}

impl<'c> Value<'c> {
    /// The type of the one object that an `alloca` in the entry block holds. None for any other value.
    pub fn slot_type(self) -> Option<Type<'c>> {
        if !self.is(LLVMIsAAllocaInst) || self.operand(0)?.as_const_int() != Some(1) {
            return None;
        }
        let is_in_entry = self.block() == self.parent_function()?.blocks().next();
        // SAFETY: this is an `alloca`.
        is_in_entry.then(|| Type::wrap(unsafe { LLVMGetAllocatedType(self.0) }))
    }

    pub fn set_slot_type(self, ty: Type<'c>) {
        assert!(self.slot_type().is_some(), "resizing a value that is no stack slot");
        assert_valid(ty.is_sized(), "alloca", &[ty]);
        // SAFETY: this is an `alloca`, and the type has a size.
        unsafe { ffi::ocl_set_allocated_type(self, ty) }
    }
}

impl<'c> Symbol<'c> {
    /// Replaces a variable with one that holds `initializer`, which may be of another type.
    pub fn replace_initializer(self, initializer: Value<'c>) {
        let variable = self.as_variable().expect("only a variable has an initializer");
        assert_valid(
            initializer.is_constant() && initializer.ty().is_data(),
            "initializer",
            &[initializer.ty()],
        );
        // SAFETY: the initializer is a constant.
        unsafe { ffi::ocl_replace_initializer(variable, initializer) }
    }
}
