//! Building a function block by block.

use inkwell::llvm_sys::core::*;

use crate::llvm::handle::{DebugLocation, Instruction};
use crate::llvm::{Block, Builder, Function, ModuleExt, Opcode, Value, c_api, ffi};

impl<'c> Function<'c> {
    pub fn append_block(self) -> Block<'c> {
        Block::wrap(self.ty().context().append_basic_block(self.inkwell(), "").as_mut_ptr())
    }
}

impl<'c> Block<'c> {
    pub fn terminator(self) -> Value<'c> {
        self.try_terminator().expect("the block is complete").0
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

    /// Moves this instruction to just before `next`.
    pub fn move_before(self, next: Self) {
        let [moved, next] = [self, next].map(|value| value.as_instruction().expect("both are instructions"));
        assert!(moved.0 != next.0, "moving an instruction before itself");
        ffi::ocl_move_before(moved, next);
    }

    /// Moves this instruction and the rest of its block to a new block, to which the old one branches.
    pub fn split_block_before(self) -> Block<'c> {
        let instruction = self.as_instruction().expect("a block is split before an instruction");
        let (head, builder) = (instruction.block(), Builder::before(self));
        let tail = instruction.split_off();
        builder.move_to_end_of(head);
        builder.branch(tail);
        tail
    }
}

impl<'c> Builder<'c> {
    /// Gives the instructions that follow the debug location of `instruction`, or none.
    pub fn locate_at(&self, instruction: Option<Value<'c>>) {
        let location = match instruction {
            Some(instruction) => c_api::LLVMInstructionGetDebugLoc(instruction.expect_instruction()),
            None => DebugLocation::NONE,
        };
        c_api::LLVMSetCurrentDebugLocation2(self.handle(), location);
    }

    pub fn ret_void(&self) {
        assert!(
            self.function().value_type().parts()[0].is_void(),
            "returning nothing from a function with a result"
        );
        c_api::LLVMBuildRetVoid(self.handle());
    }

    pub fn branch(&self, target: Block<'c>) {
        c_api::LLVMBuildBr(self.handle(), target);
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
        ffi::ocl_set_branch_weights(Instruction(branch), 50, 1);
        let finish = |values: Vec<Value<'c>>| {
            let end = self.insert_block();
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
            let phi = self.empty_phi(usual.ty());
            phi.add_incoming(usual, usual_end);
            phi.add_incoming(rare, rare_end);
            results.push(phi);
        }
        results
    }
}

/// Variables are stack slots, which SROA later turns into SSA values. That repairs SSA form wherever a
/// transformation gives a value several definitions.
impl<'c> Builder<'c> {
    /// A new variable, which holds `initial` from here on.
    pub fn variable(&self, initial: Value<'c>) -> Value<'c> {
        let variable = self.alloca(initial.ty());
        self.assign(variable, initial);
        variable
    }

    pub fn assign(&self, variable: Value<'c>, value: Value<'c>) {
        self.store(value, variable, variable.alignment());
    }

    pub fn read(&self, variable: Value<'c>) -> Value<'c> {
        self.load(variable.slot_type().expect("a variable is a stack slot"), variable, variable.alignment())
    }
}

impl Function<'_> {
    pub fn erase_unreachable_blocks(self) {
        assert!(!self.is_declaration(), "{} has no body", self.name());
        // SAFETY: it has a body.
        unsafe { ffi::ocl_erase_unreachable_blocks(self) }
    }

    /// Replaces the body with `unreachable`. The function keeps its attributes and its metadata.
    pub fn empty_body(self) {
        let discarded = self.module().new_function("", self.value_type());
        discarded.take_body(self, &Vec::from_iter(self.parameters().zip(discarded.parameters())));
        discarded.symbol().erase();
        Builder::in_new_body(self).unreachable();
    }
}
