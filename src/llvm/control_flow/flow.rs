//! Branches and loops in the middle of a block.

use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::prelude::LLVMBasicBlockRef;

use crate::llvm::ir::builder::UNNAMED;
use crate::llvm::{Builder, Value, ffi};

impl<'c> Builder<'c> {
    /// Runs `then` only if `condition` holds. Returns its values, or else those of `otherwise`.
    ///
    /// ```text
    /// head: br condition, then, join
    /// then: ...; br join
    /// join: phi [then's, otherwise]
    /// ```
    pub fn if_then(
        &self,
        condition: Value<'c>,
        otherwise: &[Value<'c>],
        then: impl FnOnce() -> Vec<Value<'c>>,
    ) -> Vec<Value<'c>> {
        self.interrupt(|join| {
            let (head, body) = (self.block(), self.new_block_before(join));
            unsafe { LLVMBuildCondBr(self.raw(), condition.0, body, join) };
            self.continue_in(body);
            let results = then();
            let body_end = self.block();
            unsafe { LLVMBuildBr(self.raw(), join) };
            self.start_of(join);
            let merge = |(&skipped, computed)| add_incoming(self.phi(skipped, head), computed, body_end);
            otherwise.iter().zip(results).map(merge).collect()
        })
    }

    /// Runs `body` at least once. It maps the loop's values to the next ones, and says whether to
    /// go round again. Returns the last values that it gave.
    ///
    /// ```text
    /// head: br loop
    /// loop: phi [initial, next]; ...; br again, loop, exit
    /// ```
    pub fn do_while(
        &self,
        initial: &[Value<'c>],
        body: impl FnOnce(&[Value<'c>]) -> (Vec<Value<'c>>, Value<'c>),
    ) -> Vec<Value<'c>> {
        self.interrupt(|exit| {
            let (head, start) = (self.block(), self.new_block_before(exit));
            unsafe { LLVMBuildBr(self.raw(), start) };
            self.continue_in(start);
            let current: Vec<_> = initial.iter().map(|&value| self.phi(value, head)).collect();
            let (next, again) = body(&current);
            for (&phi, &value) in current.iter().zip(&next) {
                add_incoming(phi, value, self.block());
            }
            unsafe { LLVMBuildCondBr(self.raw(), again.0, start, exit) };
            self.start_of(exit);
            next
        })
    }

    /// Ends the current block at the insertion point, and lets `emit` bridge the gap to the rest.
    fn interrupt<T>(&self, emit: impl FnOnce(LLVMBasicBlockRef) -> T) -> T {
        // The C API cannot say where a builder stands, so a marker instruction does.
        let (head, marker) = (self.block(), unsafe { LLVMBuildUnreachable(self.raw()) });
        let rest = unsafe { ffi::ocl_split_block(marker) };
        unsafe { LLVMInstructionEraseFromParent(marker) };
        self.continue_in(head);
        emit(rest)
    }

    fn block(&self) -> LLVMBasicBlockRef {
        unsafe { LLVMGetInsertBlock(self.raw()) }
    }

    fn new_block_before(&self, next: LLVMBasicBlockRef) -> LLVMBasicBlockRef {
        unsafe { LLVMInsertBasicBlockInContext(self.context().raw(), next, UNNAMED) }
    }

    fn continue_in(&self, block: LLVMBasicBlockRef) {
        unsafe { LLVMPositionBuilderAtEnd(self.raw(), block) }
    }

    fn start_of(&self, block: LLVMBasicBlockRef) {
        unsafe {
            let location = LLVMGetCurrentDebugLocation2(self.raw());
            LLVMPositionBuilder(self.raw(), block, LLVMGetFirstInstruction(block));
            LLVMSetCurrentDebugLocation2(self.raw(), location);
        }
    }

    fn phi(&self, value: Value<'c>, from: LLVMBasicBlockRef) -> Value<'c> {
        add_incoming(Value::wrap(unsafe { LLVMBuildPhi(self.raw(), value.ty().0, UNNAMED) }), value, from)
    }
}

fn add_incoming<'c>(phi: Value<'c>, mut value: Value<'c>, mut from: LLVMBasicBlockRef) -> Value<'c> {
    unsafe { LLVMAddIncoming(phi.0, &mut value.0, &mut from, 1) };
    phi
}
