//! The handles that only this module needs. Each has the layout of LLVM's pointer, so that the signatures in
//! `c_api` and `ffi` can say which kind of object a function takes.

use std::marker::PhantomData;
use std::ptr::null_mut;

use inkwell::llvm_sys::prelude::{LLVMBuilderRef, LLVMMetadataRef, LLVMModuleRef};
use inkwell::llvm_sys::target::LLVMTargetDataRef;
use inkwell::module::Module;

use super::{Block, Symbol, Value};

#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Instruction<'c>(pub Value<'c>);

/// A global variable.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Variable<'c>(pub Symbol<'c>);

/// Metadata that has operands, wrapped as a value.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct MdNode<'c>(pub Value<'c>);

/// A node of debug info.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct DiNode<'c>(LLVMMetadataRef, PhantomData<&'c ()>);

/// A `DILocation`, or none.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct DebugLocation<'c>(LLVMMetadataRef, PhantomData<&'c ()>);

impl DebugLocation<'_> {
    pub const NONE: Self = Self(null_mut(), PhantomData);
}

#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct ModuleHandle<'c>(LLVMModuleRef, PhantomData<&'c ()>);

impl<'c> ModuleHandle<'c> {
    pub fn of(module: &Module<'c>) -> Self {
        Self(module.as_mut_ptr(), PhantomData)
    }

    pub fn raw(self) -> LLVMModuleRef {
        self.0
    }
}

#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct BuilderHandle<'c>(LLVMBuilderRef, PhantomData<&'c ()>);

impl<'c> BuilderHandle<'c> {
    pub fn of(builder: &inkwell::builder::Builder<'c>) -> Self {
        Self(builder.as_mut_ptr(), PhantomData)
    }
}

/// A handle to a module's data layout. That is a field of the module, so it stays in place even if it is set anew.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct DataLayout<'m>(pub LLVMTargetDataRef, PhantomData<&'m ()>);

/// A result for which LLVM may give null.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct OrNull<T>(T);

impl<'c> OrNull<Value<'c>> {
    pub fn get(self) -> Option<Value<'c>> {
        Value::optional(self.0.0)
    }
}

impl<'c> OrNull<Symbol<'c>> {
    pub fn get(self) -> Option<Symbol<'c>> {
        Value::optional(self.0.value().0).map(Symbol)
    }
}

impl<'c> OrNull<Instruction<'c>> {
    pub fn get(self) -> Option<Instruction<'c>> {
        Value::optional(self.0.0.0).map(Instruction)
    }
}

impl<'c> OrNull<Block<'c>> {
    pub fn get(self) -> Option<Block<'c>> {
        (!self.0.0.is_null()).then_some(self.0)
    }
}

impl Default for OrNull<Block<'_>> {
    fn default() -> Self {
        Self(Block::wrap(null_mut()))
    }
}

impl<'c> OrNull<DiNode<'c>> {
    pub fn get(self) -> Option<DiNode<'c>> {
        (!self.0.0.is_null()).then_some(self.0)
    }
}
