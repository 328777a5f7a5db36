//! `call` and `invoke` instructions.

use std::ops::Deref;

use inkwell::llvm_sys::core::*;
use inkwell::values::CallSiteValue;

use super::check::assert_valid;
use crate::llvm::handle::Instruction;
use crate::llvm::{Convention, Function, Type, Value, c_api, ffi};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(transparent)]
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

    pub(in crate::llvm) fn instruction(self) -> Instruction<'c> {
        Instruction(self.0)
    }

    /// `inkwell`'s view, for attributes and the calling convention.
    pub(in crate::llvm) fn call_site(self) -> CallSiteValue<'c> {
        // SAFETY: both `call` and `invoke` are call sites.
        unsafe { CallSiteValue::new(self.0.0) }
    }

    pub fn caller(self) -> Function<'c> {
        self.parent_function().expect("a call is inside a function")
    }

    pub fn callee(self) -> Value<'c> {
        c_api::LLVMGetCalledValue(self)
    }

    /// The function called, looking through aliases; none for an indirect call.
    pub fn target(self) -> Option<Function<'c>> {
        self.callee().as_symbol()?.resolved().as_function()
    }

    pub fn arguments(self) -> Vec<Value<'c>> {
        self.operands().take(self.argument_count()).collect()
    }

    pub(in crate::llvm) fn argument_count(self) -> usize {
        c_api::LLVMGetNumArgOperands(self) as usize
    }

    /// The signature as the call sees it, which need not be the callee's.
    pub fn called_type(self) -> Type<'c> {
        c_api::LLVMGetCalledFunctionType(self)
    }

    /// The arguments must fit `ty` already. The result's type may change only if nothing uses it.
    pub fn set_called_type(self, ty: Type<'c>) {
        ty.assert_accepts(&self.arguments());
        let result = ty.return_type();
        assert_valid(result == self.ty() || !self.is_used(), "change of a used result", &[self.ty(), result]);
        // SAFETY: `ty` is a function type that fits the arguments and any uses.
        unsafe { ffi::ocl_set_called_type(self, ty) }
    }

    pub fn convention(self) -> Convention {
        Convention(self.call_site().get_call_convention())
    }

    pub fn set_convention(self, convention: Convention) {
        self.call_site().set_call_convention(convention.0);
    }

    pub fn copy_attributes_from(self, function: Function<'c>) {
        ffi::ocl_copy_call_attributes(function, self);
    }

    /// Gives the call its function's line if it has none. The verifier demands a location once
    /// both caller and callee have debug info. Returns whether it needed one.
    pub fn ensure_debug_location(self) -> bool {
        ffi::ocl_ensure_debug_location(self)
    }

    pub fn is_lifetime_marker(self) -> bool {
        self.callee().raw_name().starts_with(b"llvm.lifetime.")
    }

    /// Makes a call whose arguments are constants the first thing that its function does.
    pub fn move_to_entry(self) {
        assert!(self.is(LLVMIsACallInst) && self.operands().all(Value::is_constant));
        let first = self.caller().first_statement();
        if first != self.0 {
            ffi::ocl_move_before(self.instruction(), Instruction(first));
        }
    }

    /// A plain call in place of an `invoke`, for a callee that cannot throw.
    pub fn without_unwinding(self) -> Self {
        ffi::ocl_without_unwinding(self)
    }
}
