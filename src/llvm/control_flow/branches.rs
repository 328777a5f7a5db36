//! Building a function block by block.

use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::debuginfo::LLVMInstructionGetDebugLoc;
use inkwell::llvm_sys::prelude::*;

use crate::llvm::ir::builder::UNNAMED;
use crate::llvm::{Block, Builder, Function, Opcode, Value, ffi};

// hints.cpp
unsafe extern "C" {
    fn ocl_set_branch_weights(branch: LLVMValueRef, if_true: u32, if_false: u32);
}

impl<'c> Function<'c> {
    pub fn append_block(self) -> Block<'c> {
        Block::wrap(self.ty().context().append_basic_block(self.inkwell(), "").as_mut_ptr())
    }
}

impl<'c> Block<'c> {
    pub fn terminator(self) -> Value<'c> {
        // SAFETY: the block is live.
        Value::optional(unsafe { LLVMGetBasicBlockTerminator(self.0) }).expect("the block is complete")
    }

    pub fn phis(self) -> impl Iterator<Item = Value<'c>> {
        self.instructions().take_while(|instruction| instruction.opcode() == Some(Opcode::LLVMPHI))
    }

    pub fn first_non_phi(self) -> Value<'c> {
        let mut rest =
            self.instructions().filter(|instruction| instruction.opcode() != Some(Opcode::LLVMPHI));
        rest.next().expect("the block is complete")
    }
}

impl<'c> Value<'c> {
    /// The block from which this phi takes operand `index`.
    pub fn incoming_block(self, index: usize) -> Block<'c> {
        assert!(self.is(LLVMIsAPHINode) && self.operand(index).is_some());
        // SAFETY: it is a phi, and has that operand.
        Block::wrap(unsafe { LLVMGetIncomingBlock(self.0, index as u32) })
    }

    /// The condition of a conditional `br`.
    pub fn branch_condition(self) -> Option<Self> {
        self.operand(0).filter(|_| self.is(LLVMIsABranchInst) && self.operand(2).is_some())
    }

    /// Moves this instruction and the rest of its block to a new block, to which the old one branches.
    pub fn split_block_before(self) -> Block<'c> {
        assert!(self.is(LLVMIsAInstruction) && !self.is(LLVMIsAPHINode));
        let (head, builder) = (self.block().expect("it is an instruction"), Builder::before(self));
        // SAFETY: it is an instruction, and not a phi.
        let tail = Block::wrap(unsafe { ffi::ocl_split_block(self.0) });
        builder.move_to_end_of(head);
        builder.branch(tail);
        tail
    }
}

impl<'c> Builder<'c> {
    pub fn move_to_end_of(&self, block: Block<'c>) {
        // SAFETY: the builder and the block are live.
        unsafe { LLVMPositionBuilderAtEnd(self.raw(), block.0) }
    }

    /// Gives the instructions that follow the debug location of `instruction`, or none.
    pub fn locate_at(&self, instruction: Option<Value<'c>>) {
        assert!(instruction.is_none_or(|it| it.is(LLVMIsAInstruction)));
        // SAFETY: it is an instruction, and a null location is allowed.
        unsafe {
            let location = instruction.map_or(std::ptr::null_mut(), |it| LLVMInstructionGetDebugLoc(it.0));
            LLVMSetCurrentDebugLocation2(self.raw(), location)
        }
    }

    pub fn branch(&self, target: Block<'c>) {
        // SAFETY: the builder and the block are live.
        unsafe { LLVMBuildBr(self.raw(), target.0) };
    }

    pub fn branch_if(&self, condition: Value<'c>, if_true: Block<'c>, if_false: Block<'c>) -> Value<'c> {
        assert!(condition.ty() == self.int_type(1), "branching on {}", condition.ty());
        // SAFETY: the condition is an `i1`.
        Value::wrap(unsafe { LLVMBuildCondBr(self.raw(), condition.0, if_true.0, if_false.0) })
    }

    pub fn switch(&self, value: Value<'c>, default: Block<'c>, cases: &[(u32, Block<'c>)]) {
        assert!(value.ty() == self.int_type(32), "switching on {}", value.ty());
        // SAFETY: the value and each case are of type `i32`.
        unsafe {
            let switch = LLVMBuildSwitch(self.raw(), value.0, default.0, cases.len() as u32);
            for &(case, target) in cases {
                LLVMAddCase(switch, self.i32(case).0, target.0);
            }
        }
    }

    /// The values of `usual` if `condition` holds, as is likely, and those of `rare` if not.
    pub fn if_likely(
        &self,
        condition: Value<'c>,
        usual: impl FnOnce() -> Vec<Value<'c>>,
        rare: impl FnOnce() -> Vec<Value<'c>>,
    ) -> Vec<Value<'c>> {
        match condition.as_const_int() {
            Some(0) => return rare(),
            Some(_) => return usual(),
            None => {}
        }
        let [usual_block, rare_block, join] = [(); 3].map(|()| self.function().append_block());
        let branch = self.branch_if(condition, usual_block, rare_block);
        // SAFETY: it is a branch with two successors.
        unsafe { ocl_set_branch_weights(branch.0, 50, 1) };
        let finish = |values: Vec<Value<'c>>| {
            // SAFETY: the builder is live.
            let end = unsafe { LLVMGetInsertBlock(self.raw()) };
            self.branch(join);
            (values, end)
        };
        self.move_to_end_of(usual_block);
        let (usual_values, usual_end) = finish(usual());
        self.move_to_end_of(rare_block);
        let (rare_values, rare_end) = finish(rare());
        self.move_to_end_of(join);

        let mut results = Vec::new();
        for (usual, rare) in usual_values.into_iter().zip(rare_values) {
            assert!(usual.ty() == rare.ty(), "merging {} with {}", usual.ty(), rare.ty());
            // SAFETY: both values have the phi's type, and each list has two elements.
            results.push(Value::wrap(unsafe {
                let phi = LLVMBuildPhi(self.raw(), usual.ty().0, UNNAMED);
                LLVMAddIncoming(phi, [usual.0, rare.0].as_mut_ptr(), [usual_end, rare_end].as_mut_ptr(), 2);
                phi
            }));
        }
        results
    }
}
