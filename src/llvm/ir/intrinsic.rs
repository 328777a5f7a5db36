//! LLVM's intrinsics, found by name.

use inkwell::context::ContextRef;
use inkwell::llvm_sys::core::*;
use inkwell::module::Module;

use super::check::assert_valid;
use crate::llvm::ffi::{self, Slice};
use crate::llvm::{Function, Type, Value};

/// An intrinsic that this LLVM has, before any overloading.
#[derive(Clone, Copy)]
pub struct Intrinsic<'n> {
    id: u32,
    name: &'n str,
}

impl<'n> Intrinsic<'n> {
    pub fn named(name: &'n str) -> Option<Self> {
        // LLVM's search takes the prefix for granted.
        if !name.starts_with("llvm.") {
            return None;
        }
        // SAFETY: the pointer and the length are those of `name`.
        let id = unsafe { LLVMLookupIntrinsicID(name.as_ptr().cast(), name.len()) };
        (id != 0).then_some(Self { id, name })
    }

    /// Whether there is one of `overloads` for each overloaded type, and each is of the class that it must be.
    fn takes(self, overloads: &[Type]) -> bool {
        // SAFETY: LLVM gave the ID, and it is not 0.
        unsafe { ffi::ocl_are_valid_overloads(self.id, Slice::new(overloads)) }
    }

    /// The function type, unless the intrinsic is overloaded.
    pub fn fixed_type(self, context: ContextRef) -> Option<Type> {
        if !self.takes(&[]) {
            return None;
        }
        // SAFETY: the intrinsic has no overloaded types, so LLVM reads none.
        Some(Type::wrap(unsafe { LLVMIntrinsicGetType(context.raw(), self.id, std::ptr::null_mut(), 0) }))
    }

    pub fn declare<'c>(self, module: &Module<'c>, overloads: &[Type<'c>]) -> Function<'c> {
        assert_valid(self.takes(overloads), format_args!("overloads of {}", self.name), overloads);
        let types = overloads.as_ptr().cast_mut().cast();
        // SAFETY: LLVM reads as many types as were just checked, and `Type` is transparent.
        let declaration =
            unsafe { LLVMGetIntrinsicDeclaration(module.as_mut_ptr(), self.id, types, overloads.len()) };
        Value::wrap(declaration).as_function().expect("only a function has the name of an intrinsic")
    }
}
