//! What moving a module to another target needs: its layout, and new address spaces for its pointers.

use std::ffi::CStr;

use inkwell::attributes::{Attribute, AttributeLoc};
use inkwell::llvm_sys::core::{LLVMCreateTypeAttribute, LLVMIsACallInst, LLVMSetDataLayout};
use inkwell::llvm_sys::target::LLVMSetModuleDataLayout;
use inkwell::module::Module;

use super::triple::target_machine;
use crate::llvm::ffi::{self, Slice};
use crate::llvm::handle::ModuleHandle;
use crate::llvm::{AttributeKind, Call, Function, Type};

/// What becomes of one address space; the twin of `SpaceMapping` in `retype.cpp`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SpaceMapping {
    pub of_pointers: u32,
    /// Where it differs from that of the pointers, each use of a variable is cast.
    pub of_variables: u32,
}

/// Changes every pointer and variable of address space `N` as `spaces[N]` says, and makes a plain pointer of each
/// target extension type. Stack slots move to the layout's address space, behind a cast.
///
/// All symbols are replaced, so no handle to one survives.
pub fn map_address_spaces(module: &Module, spaces: &[SpaceMapping]) {
    ffi::ocl_map_address_spaces(ModuleHandle::of(module), Slice::new(spaces));
}

/// Gives the module the data layout of its triple, if the host has that back end. Ask for its `Target` again then.
pub fn adopt_layout_of_triple(module: &Module) {
    if let Some(machine) = target_machine(&module.get_triple()) {
        // SAFETY: LLVM copies the layout. `inkwell` keeps a pointer to the old one's text, which only its
        // `get_data_layout` reads, and nothing here calls that.
        unsafe { LLVMSetModuleDataLayout(module.as_mut_ptr(), machine.get_target_data().as_mut_ptr()) }
    }
}

/// An empty module in the context of `module`, through which to ask about another layout than that one's.
pub fn module_with_layout<'c>(module: &Module<'c>, layout: &'static CStr) -> Module<'c> {
    let empty = module.get_context().create_module("");
    // SAFETY: `layout` is a C string. `inkwell`'s pointer to the old one is never read, as above.
    unsafe { LLVMSetDataLayout(empty.as_mut_ptr(), layout.as_ptr()) };
    empty
}

impl<'c> Function<'c> {
    /// Replaces a definition that nothing calls with one that takes `parameters`. They may differ from the old ones
    /// only in their address spaces.
    pub fn with_cast_parameters(self, parameters: &[Type<'c>]) -> Self {
        let is_castable = |(old, &new): (Type, &Type)| old == new || old.is_pointer() && new.is_pointer();
        let old_types = &self.value_type().parts()[1..];
        assert!(old_types.len() == parameters.len());
        assert!(old_types.iter().copied().zip(parameters).all(is_castable));
        assert!(!self.is_declaration() && self.calls().next().is_none());
        // SAFETY: the conditions have just been asserted.
        unsafe { ffi::ocl_cast_parameters(self, Slice::new(parameters)) }
    }

    pub fn clear_parameter_attributes(self, index: u32) {
        ffi::ocl_clear_parameter_attributes(self.value(), index);
    }

    /// Says that parameter `index` points to an argument of type `ty`, which the function must not change.
    pub fn pass_by_reference(self, index: u32, ty: Type<'c>, alignment: u32) {
        let (context, kind) = (ty.context(), AttributeKind::named("byref").0);
        // SAFETY: `byref` is an attribute with a type, and LLVM has just made it.
        let by_reference = unsafe { Attribute::new(LLVMCreateTypeAttribute(context.raw(), kind, ty.0)) };
        let aligned = context.create_enum_attribute(AttributeKind::named("align").0, alignment.into());
        for attribute in [by_reference, aligned] {
            self.inkwell().add_attribute(AttributeLoc::Param(index), attribute);
        }
    }
}

impl Call<'_> {
    pub fn clear_argument_attributes(self, index: u32) {
        ffi::ocl_clear_parameter_attributes(self.value(), index);
    }

    /// Removes `tail`, which promises that the callee touches none of the caller's stack slots.
    pub fn let_callee_access_stack(self) {
        if self.is(LLVMIsACallInst) {
            self.call_site().set_tail_call(false);
        }
    }
}
