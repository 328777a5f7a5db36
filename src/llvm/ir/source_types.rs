//! What IR remembers of the source's types: debug info, and the layout of structs.

use std::ffi::CStr;

use inkwell::llvm_sys::LLVMTypeKind::LLVMStructTypeKind;
use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::debuginfo::{
    LLVMDIFlagBitField, LLVMDIFlagFwdDecl, LLVMDIFlagStaticMember, LLVMDIFlagVector,
};
use inkwell::llvm_sys::target::{LLVMGetModuleDataLayout, LLVMOffsetOfElement};
use inkwell::module::Module;

use crate::llvm::ffi::{self, TypeFacts};
use crate::llvm::handle::DiNode;
use crate::llvm::{Function, Type};

/// A type in debug info, or one of its elements. Sizes are in bytes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct DebugType<'c>(DiNode<'c>);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum DebugKind {
    Signed,
    Unsigned,
    Float,
    /// Or a reference.
    Pointer,
    Array,
    Vector,
    /// Or a class.
    Struct,
    Union,
    /// A field that has an address.
    Member,
    BaseClass,
    Typedef,
    /// An enum or a qualified type, which is laid out as its base is.
    Wrapper,
    Other,
}

impl<'c> DebugType<'c> {
    fn facts(self) -> TypeFacts<'c> {
        ffi::ocl_debug_type_facts(self.0)
    }

    /// The numbers are those of DWARF's `DW_TAG_` and `DW_ATE_` constants.
    pub fn kind(self) -> DebugKind {
        let TypeFacts { tag, encoding, flags, .. } = self.facts();
        if flags & (LLVMDIFlagFwdDecl | LLVMDIFlagStaticMember | LLVMDIFlagBitField) != 0 {
            return DebugKind::Other;
        }
        match (tag, encoding) {
            (0x24, 0x04) => DebugKind::Float,
            (0x24, 0x05 | 0x06) => DebugKind::Signed,
            (0x24, 0x02 | 0x07 | 0x08 | 0x10) => DebugKind::Unsigned,
            (0x0f | 0x10 | 0x42, _) => DebugKind::Pointer,
            (0x01, _) if flags & LLVMDIFlagVector != 0 => DebugKind::Vector,
            (0x01, _) => DebugKind::Array,
            (0x02 | 0x13, _) => DebugKind::Struct,
            (0x17, _) => DebugKind::Union,
            (0x0d, _) => DebugKind::Member,
            (0x1c, _) => DebugKind::BaseClass,
            (0x16, _) => DebugKind::Typedef,
            (0x04 | 0x26 | 0x35 | 0x37 | 0x47, _) => DebugKind::Wrapper,
            _ => DebugKind::Other,
        }
    }

    pub fn name(self) -> String {
        String::from_utf8_lossy(self.facts().name.as_slice()).into_owned()
    }

    pub fn size(self) -> u64 {
        self.facts().size_in_bits / 8
    }

    pub fn offset(self) -> u64 {
        self.facts().offset_in_bits / 8
    }

    /// What an attribute in the source asked for, or else 1.
    pub fn stated_alignment(self) -> u64 {
        u64::from(self.facts().alignment_in_bits / 8).max(1)
    }

    /// The type that this one names, qualifies, points to or holds.
    pub fn base(self) -> Option<Self> {
        self.facts().base.get().map(Self)
    }

    /// The members of a struct or union, or the dimensions of an array or vector.
    pub fn elements(self) -> Vec<Self> {
        let element = |index| ffi::ocl_debug_type_element(self.0, index).get().map(Self);
        (0..self.facts().elements).filter_map(element).collect()
    }

    /// The length of a dimension, or 0 if it is unknown.
    pub fn length(self) -> u64 {
        self.facts().count
    }
}

impl<'c> Function<'c> {
    pub fn debug_parameter_type(self, index: u32) -> Option<DebugType<'c>> {
        ffi::ocl_debug_parameter_type(self, index).get().map(DebugType)
    }

    /// Empty if it is unknown, as in unoptimised code.
    pub fn debug_parameter_name(self, index: u32) -> String {
        let name = ffi::ocl_debug_parameter_name(self, index);
        String::from_utf8_lossy(name.as_slice()).into_owned()
    }
}

impl Type<'_> {
    /// The name, which may be empty, and each field with its offset, if this is a struct.
    pub fn as_struct(self, module: &Module) -> Option<(String, Vec<(Self, u64)>)> {
        // SAFETY: the kind is tested first, the name is tested for null, and the indices are the fields'.
        unsafe {
            if self.kind() != LLVMStructTypeKind {
                return None;
            }
            let name = LLVMGetStructName(self.0);
            let name = if name.is_null() { c"" } else { CStr::from_ptr(name) };
            let layout = LLVMGetModuleDataLayout(module.as_mut_ptr());
            let offsets = (0..).map(|index| LLVMOffsetOfElement(layout, self.0, index));
            Some((name.to_string_lossy().into_owned(), self.parts().into_iter().zip(offsets).collect()))
        }
    }
}
