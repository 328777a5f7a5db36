//! Basic blocks, and the phis that name them.

use std::ffi::CStr;
use std::marker::PhantomData;

use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::prelude::LLVMBasicBlockRef;

use crate::llvm::handle::Instruction;
use crate::llvm::ir::builder::UNNAMED;
use crate::llvm::ir::check::assert_valid;
use crate::llvm::{Builder, Function, Type, Value, c_api, ffi, linked_list};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Block<'c>(pub(in crate::llvm) LLVMBasicBlockRef, PhantomData<&'c ()>);

impl<'c> Block<'c> {
    /// `raw` is a block that LLVM has just returned.
    pub(in crate::llvm) fn wrap(raw: LLVMBasicBlockRef) -> Self {
        Self(raw, PhantomData)
    }

    pub fn instructions(self) -> impl Iterator<Item = Value<'c>> {
        linked_list(c_api::LLVMGetFirstInstruction(self), LLVMGetNextInstruction).map(Value::wrap)
    }

    /// None while the block is being built.
    pub(in crate::llvm) fn try_terminator(self) -> Option<Instruction<'c>> {
        c_api::LLVMGetBasicBlockTerminator(self).get()
    }

    pub fn successors(self) -> impl Iterator<Item = Self> {
        let mut successors = Vec::new();
        if let Some(Instruction(terminator)) = self.try_terminator() {
            // SAFETY: this is a terminator, and each index is below its count of successors.
            unsafe {
                for index in 0..LLVMGetNumSuccessors(terminator.0) {
                    successors.push(Self::wrap(LLVMGetSuccessor(terminator.0, index)));
                }
            }
        }
        successors.into_iter()
    }

    /// An empty block, placed before this one in its function.
    pub(in crate::llvm) fn new_block_before(self, name: &CStr) -> Self {
        let context = c_api::LLVMGetBasicBlockParent(self).ty().context();
        // SAFETY: `name` is a C string, and the context is the block's own.
        Self::wrap(unsafe { LLVMInsertBasicBlockInContext(context.raw(), self.0, name.as_ptr()) })
    }
}

impl<'c> Instruction<'c> {
    pub fn block(self) -> Block<'c> {
        c_api::LLVMGetInstructionParent(self)
    }

    /// Moves this instruction and those after it to a new block, which is returned. The old block is left without a
    /// terminator.
    pub fn split_off(self) -> Block<'c> {
        assert!(self.block().try_terminator().is_some(), "splitting a block that has no terminator");
        assert!(!self.0.is(LLVMIsAPHINode), "splitting a block before a phi");
        // SAFETY: both conditions have just been asserted.
        unsafe { ffi::ocl_split_block(self) }
    }
}

impl<'c> Function<'c> {
    /// The entry block comes first.
    pub fn blocks(self) -> impl Iterator<Item = Block<'c>> {
        linked_list(c_api::LLVMGetFirstBasicBlock(self), LLVMGetNextBasicBlock).map(Block::wrap)
    }

    /// The first instruction after the stack slots that open the entry block.
    pub fn first_statement(self) -> Value<'c> {
        let first = self.instructions().find(|instruction| !instruction.is(LLVMIsAAllocaInst));
        first.expect("a definition has a terminator")
    }
}

impl<'c> Value<'c> {
    /// The block that holds this instruction.
    pub fn block(self) -> Option<Block<'c>> {
        self.as_instruction().map(Instruction::block)
    }

    /// The instruction that follows this one in its block.
    pub fn next_instruction(self) -> Option<Self> {
        c_api::LLVMGetNextInstruction(self.as_instruction()?).get()
    }

    /// Adds an entry to this phi.
    pub(in crate::llvm) fn add_incoming(self, mut value: Self, mut from: Block<'c>) {
        let is_valid = self.is(LLVMIsAPHINode) && value.ty() == self.ty();
        assert_valid(is_valid, "entry of a phi", &[self.ty(), value.ty()]);
        // SAFETY: this is a phi, and gets one value of its type with one block.
        unsafe { LLVMAddIncoming(self.0, &mut value.0, &mut from.0, 1) }
    }
}

impl<'c> Builder<'c> {
    pub(in crate::llvm) fn empty_phi(&self, ty: Type<'c>) -> Value<'c> {
        assert_valid(ty.is_data(), "phi", &[ty]);
        // SAFETY: a phi can hold data of any type.
        Value::wrap(unsafe { LLVMBuildPhi(self.raw(), ty.0, UNNAMED) })
    }

    /// A phi that takes `values` from the blocks from which the phi `model` takes its own.
    pub fn phi_like(&self, model: Value<'c>, values: &[Value<'c>]) -> Value<'c> {
        assert!(model.is(LLVMIsAPHINode) && model.operands().count() == values.len());
        let phi = self.empty_phi(values[0].ty());
        for (index, &value) in values.iter().enumerate() {
            phi.add_incoming(value, model.incoming_block(index));
        }
        phi
    }
}
