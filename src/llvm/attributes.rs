//! Declarations with attributes, and calls whose attributes differ between majors.

use inkwell::attributes::{Attribute, AttributeLoc};
use inkwell::llvm_sys::LLVMAttributeFunctionIndex;
use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::prelude::*;
use inkwell::module::Module;

use super::{Builder, Call, FastMath, Function, ModuleExt, Type, Value};

// attributes.cpp
unsafe extern "C" {
    fn ocl_set_memory_effects(function: LLVMValueRef, reads: bool, writes: bool);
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
            let kind = Attribute::get_named_enum_kind_id(flag);
            let attribute = function.ty().context().create_enum_attribute(kind, 0);
            function.inkwell().add_attribute(AttributeLoc::Function, attribute);
        }
        if let Some(memory) = self.memory {
            let (reads, writes) = (memory != Memory::None, memory == Memory::ReadWrite);
            unsafe { ocl_set_memory_effects(function.value().0, reads, writes) }
        }
    }
}

/// The function `name` that takes `arguments`: the module's own, or else a new declaration with `effects`.
pub fn declare<'c>(
    module: &Module<'c>,
    name: &str,
    result: Type<'c>,
    arguments: &[Value<'c>],
    effects: Effects,
) -> Result<Function<'c>, String> {
    let ty = result.function(&arguments.iter().map(|argument| argument.ty()).collect::<Vec<_>>());
    let Some(existing) = module.symbol(name) else {
        let function = module.new_function(name, ty);
        effects.give_to(function);
        return Ok(function);
    };
    let found = existing.value_type();
    let function = existing.as_function().filter(|_| found == ty);
    function
        .ok_or_else(|| format!("it needs {name} to be a function of type {ty}, but the module has {found}"))
}

impl Call<'_> {
    /// Takes `noinline` off the call. Returns whether it was there.
    pub fn allow_inlining(self) -> bool {
        let (place, never) = (LLVMAttributeFunctionIndex, Attribute::get_named_enum_kind_id("noinline"));
        let was_there = !unsafe { LLVMGetCallSiteEnumAttribute(self.0.0, place, never) }.is_null();
        unsafe { LLVMRemoveCallSiteEnumAttribute(self.0.0, place, never) };
        was_there
    }
}

impl FastMath {
    /// What IR spells `fast`.
    pub const ALL: Self = Self(0x7f);
}

impl<'c> Type<'c> {
    /// The unnamed struct of `self` and `second`.
    pub fn paired_with(self, second: Self) -> Self {
        Self::wrap(unsafe {
            LLVMStructTypeInContext(self.context().raw(), [self.0, second.0].as_mut_ptr(), 2, 0)
        })
    }

    pub fn undef(self) -> Value<'c> {
        Value::wrap(unsafe { LLVMGetUndef(self.0) })
    }
}

impl Value<'_> {
    /// Takes back an instruction that nothing uses.
    pub fn erase_unused(self) {
        assert!(self.is(LLVMIsAInstruction) && self.users().next().is_none(), "erasing a value in use");
        unsafe { LLVMInstructionEraseFromParent(self.0) }
    }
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
