//! What the optimiser is told about code that the passes add or protect.

use std::ffi::CString;
use std::ops::Range;

use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::debuginfo::{LLVMMetadataReplaceAllUsesWith, LLVMTemporaryMDNode};
use inkwell::module::Module;

use crate::llvm::ffi::{self, Slice};
use crate::llvm::handle::ModuleHandle;
use crate::llvm::{Builder, Call, Node, Symbol, Value, c_api};

/// Lists `symbols` in `llvm.compiler.used`, so that the optimiser assumes unseen uses.
pub fn keep_from_optimiser(module: &Module, symbols: &[Symbol]) {
    ffi::ocl_append_to_compiler_used(ModuleHandle::of(module), Slice::new(symbols));
}

/// Adds `!{ptr @symbol}` to the named metadata `list`.
pub fn add_to_list(module: &Module, list: &str, symbol: Symbol) {
    let list = CString::new(list).expect("the name has no NUL");
    let entry = Node::tuple(symbol.ty().context(), &[Node(symbol.value())]);
    // SAFETY: `list` is a C string, and `entry` is a node.
    unsafe { LLVMAddNamedMetadataOperand(module.as_mut_ptr(), list.as_ptr(), entry.0.0) }
}

impl Call<'_> {
    /// Promises that the integer result is within `range`, whose ends wrap to its width.
    pub fn set_range(self, range: Range<i128>) {
        let ends = [range.start, range.end].map(|end| Node(self.ty().const_int(end)));
        self.instruction().attach("range", Node::tuple(self.ty().context(), &ends));
    }
}

impl<'c> Builder<'c> {
    /// Keeps the loop that [`Self::do_while`] has just ended from being unrolled or vectorised.
    pub fn keep_last_loop_small(&self) {
        let latch = c_api::LLVMGetPreviousBasicBlock(self.insert_block()).get();
        let back_edge = latch.and_then(|latch| latch.try_terminator()).expect("a loop has just ended");
        let context = self.context();
        let property = Node::tuple(context, &[Node::string(context, "llvm.loop.disable_nonforced")]);
        // A loop's node has itself as its first operand, so a temporary node holds that place until it exists.
        // SAFETY: the counts are those of the arrays. Replacing the temporary frees it, and is its last use.
        let loop_node = unsafe {
            let temporary = LLVMTemporaryMDNode(context.raw(), std::ptr::null_mut(), 0);
            let mut operands = [temporary, LLVMValueAsMetadata(property.0.0)];
            let node = LLVMMDNodeInContext2(context.raw(), operands.as_mut_ptr(), operands.len());
            LLVMMetadataReplaceAllUsesWith(temporary, node);
            LLVMMetadataAsValue(context.raw(), node)
        };
        back_edge.attach("llvm.loop", Node(Value::wrap(loop_node)));
    }

    /// [`Self::if_then`], with a branch that is marked as unlikely.
    pub fn if_rarely(
        &self,
        condition: Value<'c>,
        otherwise: &[Value<'c>],
        then: impl FnOnce() -> Vec<Value<'c>>,
    ) -> Vec<Value<'c>> {
        let head = self.insert_block();
        let results = self.if_then(condition, otherwise, then);
        // The weights of `__builtin_expect`.
        ffi::ocl_set_branch_weights(head.try_terminator().expect("the head ends in a branch"), 1, 2000);
        results
    }

    /// The same for one value: what `rare` computes if `condition` holds, and otherwise `usual`.
    pub fn rarely(
        &self,
        condition: Value<'c>,
        usual: Value<'c>,
        rare: impl FnOnce() -> Value<'c>,
    ) -> Value<'c> {
        self.if_rarely(condition, &[usual], || vec![rare()])[0]
    }
}
