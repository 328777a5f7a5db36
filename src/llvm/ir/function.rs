//! Functions, and their calling conventions.

use std::ops::Deref;

use inkwell::llvm_sys::core::*;
use inkwell::values::FunctionValue;

use crate::llvm::{Block, Call, Node, Symbol, Value, c_api, ffi, linked_list};

/// A calling convention, by LLVM's number.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Convention(pub(in crate::llvm) u32);

impl Convention {
    pub const C: Self = Self(0);
    pub const PTX_KERNEL: Self = Self(71);
    pub const SPIR_FUNC: Self = Self(75);
    pub const SPIR_KERNEL: Self = Self(76);
    pub const AMDGPU_KERNEL: Self = Self(91);

    pub fn is_kernel(self) -> bool {
        matches!(self, Self::PTX_KERNEL | Self::SPIR_KERNEL | Self::AMDGPU_KERNEL)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Function<'c>(pub(in crate::llvm) Symbol<'c>);

impl<'c> Deref for Function<'c> {
    type Target = Symbol<'c>;

    fn deref(&self) -> &Symbol<'c> {
        &self.0
    }
}

impl<'c> Function<'c> {
    pub fn symbol(self) -> Symbol<'c> {
        self.0
    }

    /// `inkwell`'s view, for attributes and blocks.
    pub fn inkwell(self) -> FunctionValue<'c> {
        // SAFETY: this is a function.
        unsafe { FunctionValue::new(self.value().0) }.expect("a `Function` is a function")
    }

    pub fn convention(self) -> Convention {
        Convention(self.inkwell().get_call_conventions())
    }

    pub fn set_convention(self, convention: Convention) {
        self.inkwell().set_call_conventions(convention.0);
    }

    pub fn parameters(self) -> impl Iterator<Item = Value<'c>> {
        linked_list(c_api::LLVMGetFirstParam(self), LLVMGetNextParam).map(Value::wrap)
    }

    pub fn instructions(self) -> impl Iterator<Item = Value<'c>> {
        self.blocks().flat_map(Block::instructions)
    }

    /// The calls in this function's body.
    pub fn calls_made(self) -> impl Iterator<Item = Call<'c>> {
        self.instructions().filter_map(Value::as_call)
    }

    /// The metadata attached to the function as `!kind`.
    pub fn attachment(self, kind: &str) -> Option<Node<'c>> {
        let context = self.ty().context();
        let kind = context.get_kind_id(kind);
        let mut count = 0;
        // SAFETY: indices stay below `count`, and the list is freed once, after its last use.
        unsafe {
            let entries = LLVMGlobalCopyAllMetadata(self.value().0, &mut count);
            let index =
                (0..count as u32).find(|&index| LLVMValueMetadataEntriesGetKind(entries, index) == kind);
            let node = index.map(|index| LLVMValueMetadataEntriesGetMetadata(entries, index));
            LLVMDisposeValueMetadataEntries(entries);
            node.map(|node| Node(Value::wrap(LLVMMetadataAsValue(context.raw(), node))))
        }
    }

    /// Attaches `!kind !{operands}`, in place of any other attachment of that kind.
    pub fn set_attachment(self, kind: &str, operands: &[Node<'c>]) {
        let context = self.ty().context();
        // SAFETY: a function is a global object.
        unsafe { LLVMGlobalEraseMetadata(self.value().0, context.get_kind_id(kind)) };
        let node = Node::tuple(context, operands).expect_md_node();
        ffi::ocl_add_attachment(self.symbol(), ffi::Bytes::of(kind), node);
    }

    /// The name in the function's debug info, if it has any.
    pub fn debug_name(self) -> Option<&'c [u8]> {
        let mut name = ffi::Bytes::of("");
        ffi::ocl_subprogram_name(self, &mut name).then(|| name.as_slice())
    }

    /// Whether its debug info has `DIFlagAllCallsDescribed`.
    pub fn describes_all_calls(self) -> bool {
        ffi::ocl_describes_all_calls(self)
    }

    /// Gives this function a copy of the `DISubprogram` of `model`, if that has one.
    pub fn copy_debug_info_from(self, model: Self) {
        ffi::ocl_copy_subprogram(model, self);
    }

    pub fn move_to_end_of_module(self) {
        ffi::ocl_move_function_to_end(self);
    }
}
