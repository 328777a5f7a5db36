//! Basic blocks, and the phis that name them.

use std::marker::PhantomData;

use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::prelude::LLVMBasicBlockRef;

use crate::llvm::ir::builder::UNNAMED;
use crate::llvm::{Builder, Function, Value, linked_list};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Block<'c>(pub(in crate::llvm) LLVMBasicBlockRef, PhantomData<&'c ()>);

impl<'c> Block<'c> {
    pub(in crate::llvm) fn wrap(raw: LLVMBasicBlockRef) -> Self {
        Self(raw, PhantomData)
    }

    pub fn instructions(self) -> impl Iterator<Item = Value<'c>> {
        linked_list(unsafe { LLVMGetFirstInstruction(self.0) }, LLVMGetNextInstruction).map(Value::wrap)
    }

    pub fn successors(self) -> impl Iterator<Item = Self> {
        let terminator = unsafe { LLVMGetBasicBlockTerminator(self.0) };
        let count = if terminator.is_null() { 0 } else { unsafe { LLVMGetNumSuccessors(terminator) } };
        (0..count).map(move |index| Self::wrap(unsafe { LLVMGetSuccessor(terminator, index) }))
    }
}

impl<'c> Function<'c> {
    /// The entry block comes first.
    pub fn blocks(self) -> impl Iterator<Item = Block<'c>> {
        linked_list(unsafe { LLVMGetFirstBasicBlock(self.value().0) }, LLVMGetNextBasicBlock).map(Block::wrap)
    }

    /// The first instruction after the stack slots that open the entry block.
    pub fn first_statement(self) -> Value<'c> {
        let mut statements = self.instructions().filter(|instruction| !instruction.is(LLVMIsAAllocaInst));
        statements.next().expect("a definition has a terminator")
    }
}

impl<'c> Value<'c> {
    /// The block that holds this instruction.
    pub fn block(self) -> Option<Block<'c>> {
        self.is(LLVMIsAInstruction).then(|| Block::wrap(unsafe { LLVMGetInstructionParent(self.0) }))
    }

    /// The instruction that follows this one in its block.
    pub fn next_instruction(self) -> Option<Self> {
        self.is(LLVMIsAInstruction).then(|| Self::optional(unsafe { LLVMGetNextInstruction(self.0) }))?
    }
}

impl<'c> Builder<'c> {
    /// A phi that takes `values` from the blocks from which the phi `model` takes its own.
    pub fn phi_like(&self, model: Value<'c>, values: &[Value<'c>]) -> Value<'c> {
        assert!(model.is(LLVMIsAPHINode) && model.operands().count() == values.len());
        let phi = unsafe { LLVMBuildPhi(self.raw(), values[0].ty().0, UNNAMED) };
        for (index, value) in (0..).zip(values) {
            let (mut value, mut from) = (value.0, unsafe { LLVMGetIncomingBlock(model.0, index) });
            unsafe { LLVMAddIncoming(phi, &mut value, &mut from, 1) };
        }
        Value::wrap(phi)
    }
}
