//! Structs and arrays, as types and as values, and blocks of bytes.

use inkwell::llvm_sys::LLVMTypeKind::{LLVMArrayTypeKind, LLVMStructTypeKind};
use inkwell::llvm_sys::core::*;

use crate::llvm::ir::builder::UNNAMED;
use crate::llvm::ir::check::assert_valid;
use crate::llvm::{Builder, Type, Value};

impl<'c> Type<'c> {
    pub fn is_aggregate(self) -> bool {
        matches!(self.kind(), LLVMStructTypeKind | LLVMArrayTypeKind)
    }

    /// The number of an array's elements.
    pub fn array_length(self) -> Option<u32> {
        #[allow(deprecated, reason = "LLVM 16 has no replacement")]
        // SAFETY: it is an array.
        (self.kind() == LLVMArrayTypeKind).then(|| unsafe { LLVMGetArrayLength(self.0) })
    }

    /// The types of a struct's fields, or of each of an array's elements. Empty for any other type.
    pub fn fields(self) -> Vec<Self> {
        match self.array_length() {
            Some(length) => vec![self.parts()[0]; length as usize],
            None if self.is_aggregate() => self.parts(),
            None => Vec::new(),
        }
    }

    fn field(self, index: u32) -> Option<Self> {
        match self.array_length() {
            Some(length) => (index < length).then(|| self.parts()[0]),
            None => self.fields().get(index as usize).copied(),
        }
    }
}

impl<'c> Builder<'c> {
    pub fn extract_field(&self, aggregate: Value<'c>, index: u32) -> Value<'c> {
        let ty = aggregate.ty();
        assert_valid(ty.field(index).is_some(), format_args!("extractvalue {index}"), &[ty]);
        // SAFETY: the aggregate has such a field.
        Value::wrap(unsafe { LLVMBuildExtractValue(self.raw(), aggregate.0, index, UNNAMED) })
    }

    pub fn insert_field(&self, aggregate: Value<'c>, field: Value<'c>, index: u32) -> Value<'c> {
        let ty = aggregate.ty();
        assert_valid(
            ty.field(index) == Some(field.ty()),
            format_args!("insertvalue {index}"),
            &[ty, field.ty()],
        );
        // SAFETY: the aggregate has such a field.
        Value::wrap(unsafe { LLVMBuildInsertValue(self.raw(), aggregate.0, field.0, index, UNNAMED) })
    }

    /// `bytes` past `base`, which need not be within its object. Either may be a vector.
    pub fn offset_address(&self, base: Value<'c>, mut bytes: Value<'c>) -> Value<'c> {
        assert!(base.ty().element().address_space().is_some() && bytes.ty().is_int());
        // SAFETY: there is one index, and the base and the index have the right kinds.
        Value::wrap(unsafe {
            LLVMBuildGEP2(self.raw(), self.int_type(8).0, base.0, &mut bytes.0, 1, UNNAMED)
        })
    }

    /// `llvm.memcpy`, with no promise of alignment.
    pub fn copy_bytes(&self, to: Value<'c>, from: Value<'c>, size: Value<'c>) {
        let is_volatile = self.int_type(1).zero();
        self.intrinsic("llvm.memcpy", &[to.ty(), from.ty(), size.ty()], &[to, from, size, is_volatile]);
    }
}
