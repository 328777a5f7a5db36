//! Metadata, seen through the C API's wrapping of it as values.

use inkwell::context::ContextRef;
use inkwell::llvm_sys::core::*;

use crate::llvm::handle::{Instruction, MdNode};
use crate::llvm::{Value, c_api, ffi};

/// A metadata node, or one of a node's operands: a node, a string, a constant or null. It is the one handle that may
/// be null.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Node<'c>(pub(in crate::llvm) Value<'c>);

impl<'c> Node<'c> {
    pub fn tuple(context: ContextRef<'c>, operands: &[Self]) -> Self {
        let mut metadata = vec![std::ptr::null_mut(); operands.len()];
        // SAFETY: any value that is not null can become metadata, a node may have null operands, and the count is
        // that of the vector.
        let tuple = unsafe {
            for (slot, operand) in metadata.iter_mut().zip(operands) {
                if let Some(value) = operand.non_null() {
                    *slot = LLVMValueAsMetadata(value.0);
                }
            }
            let node = LLVMMDNodeInContext2(context.raw(), metadata.as_mut_ptr(), metadata.len());
            LLVMMetadataAsValue(context.raw(), node)
        };
        Self(Value::wrap(tuple))
    }

    pub fn string(context: ContextRef<'c>, text: &str) -> Self {
        // SAFETY: the pointer and the length are those of `text`, which LLVM copies.
        let string = unsafe {
            let metadata = LLVMMDStringInContext2(context.raw(), text.as_ptr().cast(), text.len());
            LLVMMetadataAsValue(context.raw(), metadata)
        };
        Self(Value::wrap(string))
    }

    pub fn constant(value: Value<'c>) -> Self {
        assert!(value.is_constant(), "metadata can hold only a constant");
        Self(value)
    }

    fn non_null(self) -> Option<Value<'c>> {
        Value::optional(self.0.0)
    }

    fn as_md_node(self) -> Option<MdNode<'c>> {
        self.non_null().filter(|value| value.is(LLVMIsAMDNode)).map(MdNode)
    }

    #[track_caller]
    pub(in crate::llvm) fn expect_md_node(self) -> MdNode<'c> {
        self.as_md_node().expect("the metadata is a node, and not a string, a constant or null")
    }

    /// Empty for anything but a node.
    pub fn operands(self) -> Vec<Self> {
        let Some(node) = self.as_md_node() else { return Vec::new() };
        let mut operands = vec![self; c_api::LLVMGetMDNodeNumOperands(node) as usize];
        // SAFETY: `operands` has room for them all, and `Node` is transparent.
        unsafe { LLVMGetMDNodeOperands(node.0.0, operands.as_mut_ptr().cast()) };
        operands
    }

    pub fn as_string(self) -> Option<&'c [u8]> {
        let string = self.non_null().filter(|value| value.is(LLVMIsAMDString))?;
        let mut size = 0;
        // SAFETY: a context neither changes nor frees a metadata string, so the bytes live for `'c`.
        Some(unsafe { ffi::slice(LLVMGetMDString(string.0, &mut size), size as usize) })
    }

    pub fn as_constant(self) -> Option<Value<'c>> {
        self.non_null().filter(|value| value.is_constant())
    }

    pub fn as_int(self) -> Option<u64> {
        self.as_constant()?.as_const_int()
    }
}

impl<'c> Instruction<'c> {
    /// Sets the instruction's `!kind`.
    pub fn attach(self, kind: &str, node: Node<'c>) {
        c_api::LLVMSetMetadata(self, self.0.ty().context().get_kind_id(kind), node.expect_md_node());
    }
}
