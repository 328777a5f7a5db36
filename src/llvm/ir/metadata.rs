//! Metadata, seen through the C API's wrapping of it as values.

use inkwell::context::ContextRef;
use inkwell::llvm_sys::core::*;

use crate::llvm::{Value, ffi};

/// A metadata node, or one of a node's operands: a node, a string, a constant or null.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Node<'c>(pub(in crate::llvm) Value<'c>);

impl<'c> Node<'c> {
    pub fn tuple(context: ContextRef<'c>, operands: &[Self]) -> Self {
        let unwrap = |node: &Self| {
            node.present().map_or(std::ptr::null_mut(), |value| unsafe { LLVMValueAsMetadata(value.0) })
        };
        let mut operands: Vec<_> = operands.iter().map(unwrap).collect();
        let node = unsafe { LLVMMDNodeInContext2(context.raw(), operands.as_mut_ptr(), operands.len()) };
        Self(Value::wrap(unsafe { LLVMMetadataAsValue(context.raw(), node) }))
    }

    fn present(self) -> Option<Value<'c>> {
        Value::optional(self.0.0)
    }

    pub fn string(context: ContextRef<'c>, text: &str) -> Self {
        use inkwell::values::AsValueRef;
        Self(Value::wrap(context.metadata_string(text).as_value_ref()))
    }

    /// Empty for anything but a node.
    pub fn operands(self) -> Vec<Self> {
        let Some(node) = self.present().filter(|value| value.is(LLVMIsAMDNode)) else { return Vec::new() };
        let mut operands = vec![self; unsafe { LLVMGetMDNodeNumOperands(node.0) } as usize];
        // SAFETY: `operands` has room for them all, and `Node` is transparent.
        unsafe { LLVMGetMDNodeOperands(node.0, operands.as_mut_ptr().cast()) };
        operands
    }

    pub fn as_string(self) -> Option<&'c [u8]> {
        let string = self.present().filter(|value| value.is(LLVMIsAMDString))?;
        let mut size = 0;
        Some(unsafe { ffi::slice(LLVMGetMDString(string.0, &mut size), size as usize) })
    }

    pub fn as_constant(self) -> Option<Value<'c>> {
        self.present().filter(|value| value.is_constant())
    }

    pub fn as_int(self) -> Option<u64> {
        self.as_constant()?.as_const_int()
    }
}
