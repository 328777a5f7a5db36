//! The attributes of functions and calls.

use inkwell::attributes::{Attribute, AttributeLoc};
use inkwell::llvm_sys::LLVMAttributeFunctionIndex;
use inkwell::llvm_sys::core::*;

use super::{Call, Function, Value, ffi};

/// The argument of a `memory` attribute.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Memory {
    None,
    Read,
    ReadWrite,
}

/// A function's attributes.
#[derive(Clone, Copy)]
pub struct Effects {
    /// Attributes that take no argument, such as `nounwind`.
    pub flags: &'static [&'static str],
    pub memory: Option<Memory>,
}

impl Effects {
    pub const PURE: Self = Self { flags: &["nounwind", "willreturn"], memory: Some(Memory::None) };
    pub const READS: Self = Self { memory: Some(Memory::Read), ..Self::PURE };
    /// Touches any memory.
    pub const OPAQUE: Self = Self { flags: &["nounwind"], memory: None };
    /// Waits for other threads, so it must not be copied into branches.
    pub const CONVERGENT: Self = Self { flags: &["convergent", "nounwind"], memory: None };

    pub fn give_to(self, function: Function) {
        for flag in self.flags {
            function.add_flag(flag);
        }
        if let Some(memory) = self.memory {
            let (reads, writes) = (memory != Memory::None, memory == Memory::ReadWrite);
            unsafe { ffi::ocl_set_memory_effects(function.value().0, reads, writes) }
        }
    }
}

/// One of the attributes that LLVM knows, such as `sret`, whatever its argument.
#[derive(Clone, Copy)]
pub struct AttributeKind(u32);

impl AttributeKind {
    /// Searches all the names.
    pub fn named(name: &str) -> Self {
        let kind = Attribute::get_named_enum_kind_id(name);
        assert!(kind != 0, "this LLVM has no attribute {name}");
        Self(kind)
    }
}

/// The attribute `name`, which takes no argument.
fn flag(holder: Value, name: &str) -> Attribute {
    holder.ty().context().create_enum_attribute(AttributeKind::named(name).0, 0)
}

impl Function<'_> {
    /// Returns whether it is new.
    pub fn add_flag(self, name: &str) -> bool {
        let (function, flag) = (self.inkwell(), flag(self.value(), name));
        let is_new = function.get_enum_attribute(AttributeLoc::Function, flag.get_enum_kind_id()).is_none();
        function.add_attribute(AttributeLoc::Function, flag);
        is_new
    }

    pub fn remove_flag(self, name: &str) {
        self.inkwell().remove_enum_attribute(AttributeLoc::Function, AttributeKind::named(name).0);
    }

    pub fn string_attribute(self, key: &str) -> Option<String> {
        let attribute = self.inkwell().get_string_attribute(AttributeLoc::Function, key)?;
        Some(attribute.get_string_value().to_string_lossy().into_owned())
    }

    pub fn has_parameter_attribute(self, index: u32, kind: AttributeKind) -> bool {
        self.inkwell().get_enum_attribute(AttributeLoc::Param(index), kind.0).is_some()
    }
}

impl Call<'_> {
    pub fn add_flag(self, name: &str) {
        unsafe {
            LLVMAddCallSiteAttribute(self.0.0, LLVMAttributeFunctionIndex, flag(self.0, name).as_mut_ptr())
        }
    }

    /// Returns whether it was there.
    pub fn remove_flag(self, name: &str) -> bool {
        let (place, kind) = (LLVMAttributeFunctionIndex, AttributeKind::named(name).0);
        let was_there = !unsafe { LLVMGetCallSiteEnumAttribute(self.0.0, place, kind) }.is_null();
        unsafe { LLVMRemoveCallSiteEnumAttribute(self.0.0, place, kind) };
        was_there
    }

    /// Whether the call or its callee gives argument `index` the attribute.
    pub fn has_argument_attribute(self, index: u32, kind: AttributeKind) -> bool {
        !unsafe { LLVMGetCallSiteEnumAttribute(self.0.0, index + 1, kind.0) }.is_null()
            || self.target().is_some_and(|callee| callee.has_parameter_attribute(index, kind))
    }
}
