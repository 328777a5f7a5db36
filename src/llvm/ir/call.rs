//! `call` and `invoke` instructions.

use std::ops::Deref;

use inkwell::llvm_sys::core::*;

use crate::llvm::{Convention, Function, Type, Value, ffi};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Call<'c>(pub(in crate::llvm) Value<'c>);

impl<'c> Deref for Call<'c> {
    type Target = Value<'c>;

    fn deref(&self) -> &Value<'c> {
        &self.0
    }
}

impl<'c> Call<'c> {
    pub fn value(self) -> Value<'c> {
        self.0
    }

    pub fn caller(self) -> Function<'c> {
        self.parent_function().expect("a call is inside a function")
    }

    pub fn callee(self) -> Value<'c> {
        Value::wrap(unsafe { LLVMGetCalledValue(self.0.0) })
    }

    /// The function called, looking through aliases; none for an indirect call.
    pub fn target(self) -> Option<Function<'c>> {
        self.callee().as_symbol()?.resolved().as_function()
    }

    pub fn arguments(self) -> Vec<Value<'c>> {
        self.operands().take(unsafe { LLVMGetNumArgOperands(self.0.0) } as usize).collect()
    }

    /// The signature as the call sees it, which need not be the callee's.
    pub fn called_type(self) -> Type<'c> {
        Type::wrap(unsafe { LLVMGetCalledFunctionType(self.0.0) })
    }

    /// The caller makes the arguments fit.
    pub fn set_called_type(self, ty: Type<'c>) {
        assert!(ty.is_function(), "calling {ty}");
        unsafe { ffi::ocl_set_called_type(self.0.0, ty.0) }
    }

    pub fn convention(self) -> Convention {
        Convention(unsafe { LLVMGetInstructionCallConv(self.0.0) })
    }

    pub fn set_convention(self, convention: Convention) {
        unsafe { LLVMSetInstructionCallConv(self.0.0, convention.0) }
    }

    pub fn copy_attributes_from(self, function: Function<'c>) {
        unsafe { ffi::ocl_copy_call_attributes(function.value().0, self.0.0) }
    }

    /// Gives the call its function's line if it has none. The verifier demands a location once
    /// both caller and callee have debug info. Returns whether it needed one.
    pub fn ensure_debug_location(self) -> bool {
        unsafe { ffi::ocl_ensure_debug_location(self.0.0) }
    }

    pub fn is_lifetime_marker(self) -> bool {
        self.callee().raw_name().starts_with(b"llvm.lifetime.")
    }

    /// Makes a call whose arguments are constants the first thing that its function does.
    pub fn move_to_entry(self) {
        assert!(self.is(LLVMIsACallInst) && self.operands().all(Value::is_constant));
        let first = self.caller().first_statement();
        if first != self.0 {
            unsafe { ffi::ocl_move_before(self.0.0, first.0) }
        }
    }

    /// A plain call in place of an `invoke`, for a callee that cannot throw.
    pub fn without_unwinding(self) -> Self {
        if self.is(LLVMIsAInvokeInst) {
            Self(Value::wrap(unsafe { ffi::ocl_invoke_to_call(self.0.0) }))
        } else {
            self
        }
    }
}
