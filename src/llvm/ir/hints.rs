//! What the optimiser is told about code that the passes add or protect.

use std::ffi::CString;
use std::ops::Range;

use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::debuginfo::{LLVMMetadataReplaceAllUsesWith, LLVMTemporaryMDNode};
use inkwell::llvm_sys::prelude::*;
use inkwell::module::Module;

use crate::llvm::{Builder, Call, Node, Symbol, Value};

unsafe extern "C" {
    fn ocl_append_to_compiler_used(module: LLVMModuleRef, symbols: *const LLVMValueRef, count: usize);
    fn ocl_set_branch_weights(branch: LLVMValueRef, if_true: u32, if_false: u32);
}

/// Lists `symbols` in `llvm.compiler.used`, so that the optimiser assumes unseen uses.
pub fn keep_from_optimiser(module: &Module, symbols: &[Symbol]) {
    let raw: Vec<_> = symbols.iter().map(|symbol| symbol.value().0).collect();
    unsafe { ocl_append_to_compiler_used(module.as_mut_ptr(), raw.as_ptr(), raw.len()) }
}

/// Adds `!{ptr @symbol}` to the named metadata `list`.
pub fn add_to_list(module: &Module, list: &str, symbol: Symbol) {
    let list = CString::new(list).expect("the name has no NUL");
    let entry = Node::tuple(symbol.ty().context(), &[Node(symbol.value())]);
    unsafe { LLVMAddNamedMetadataOperand(module.as_mut_ptr(), list.as_ptr(), entry.0.0) }
}

impl Call<'_> {
    /// Promises that the integer result is within `range`, whose ends wrap to its width.
    pub fn set_range(self, range: Range<i128>) {
        let context = self.ty().context();
        let ends = Node::tuple(context, &[range.start, range.end].map(|end| Node(self.ty().const_int(end))));
        unsafe { LLVMSetMetadata(self.value().0, context.get_kind_id("range"), ends.0.0) }
    }
}

impl<'c> Builder<'c> {
    /// Keeps the loop that [`Self::do_while`] has just ended from being unrolled or vectorised.
    pub fn keep_last_loop_small(&self) {
        let context = self.context();
        let property = Node::tuple(context, &[Node::string(context, "llvm.loop.disable_nonforced")]);
        unsafe {
            // A loop's node starts with itself.
            let itself = LLVMTemporaryMDNode(context.raw(), std::ptr::null_mut(), 0);
            let mut operands = [itself, LLVMValueAsMetadata(property.0.0)];
            let node = LLVMMDNodeInContext2(context.raw(), operands.as_mut_ptr(), operands.len());
            LLVMMetadataReplaceAllUsesWith(itself, node);
            let latch = LLVMGetPreviousBasicBlock(LLVMGetInsertBlock(self.raw()));
            let node = LLVMMetadataAsValue(context.raw(), node);
            LLVMSetMetadata(LLVMGetBasicBlockTerminator(latch), context.get_kind_id("llvm.loop"), node);
        }
    }

    /// `usual`, or else what `rare` computes out of line, if `condition` holds.
    pub fn rarely(
        &self,
        condition: Value<'c>,
        usual: Value<'c>,
        rare: impl FnOnce() -> Value<'c>,
    ) -> Value<'c> {
        let head = unsafe { LLVMGetInsertBlock(self.raw()) };
        let result = self.if_then(condition, &[usual], || vec![rare()])[0];
        // The weights of `__builtin_expect`.
        unsafe { ocl_set_branch_weights(LLVMGetBasicBlockTerminator(head), 1, 2000) };
        result
    }
}
