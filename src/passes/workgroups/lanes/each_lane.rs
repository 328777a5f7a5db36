//! Runs an instruction that has no vector form once for each active lane, in order.
//!
//! ```text
//! store each operand's vector in a buffer
//! do { lane = cttz(bits); result[lane] = instruction(operand[lane], ...); bits &= bits - 1 } while bits != 0
//! load the result's vector
//! ```

use inkwell::IntPredicate::NE;

use super::batch::{Batch, leaves};
use crate::llvm::Opcode::*;
use crate::llvm::{self, Remark, Type, Value};

impl<'c> Batch<'_, '_, 'c> {
    pub fn run_for_each_lane(&self, instruction: Value<'c>) -> Vec<Value<'c>> {
        let builder = self.builder;
        let mut numbers = 0..;
        let mut new_buffer = |leaf: Type<'c>| {
            self.buffer(
                self.stored_type(leaf).vector(self.lanes),
                numbers.next().expect("numbers do not end"),
            )
        };
        let mut inputs = Vec::new();
        for operand in instruction.operands().filter(|&operand| self.uniform(operand).is_none()) {
            for part in self.parts(operand) {
                let leaf = part.ty().element();
                let buffer = new_buffer(leaf);
                builder.assign(buffer, self.convert(part, self.stored_type(leaf)));
                inputs.push((leaf, buffer));
            }
        }
        let result_leaves = if instruction.is_used() { leaves(instruction.ty()) } else { Vec::new() };
        let outputs = Vec::from_iter(result_leaves.into_iter().map(|leaf| (leaf, new_buffer(leaf))));

        let active = self.to_bits(self.mask);
        let active = builder.resize(active, builder.int_type(self.lanes.max(32)), false);
        builder.do_while(&[active], |current| {
            let bits = current[0];
            let lane = builder.intrinsic("llvm.cttz", &[bits.ty()], &[bits, self.flag(true)]);
            let address = |leaf, buffer| builder.element_address(self.stored_type(leaf), buffer, lane);
            let mut scalars = inputs.iter().map(|&(leaf, buffer)| {
                self.convert(builder.load(self.stored_type(leaf), address(leaf, buffer), 1), leaf)
            });
            let mut of_lane = |operand: Value<'c>| {
                self.uniform(operand).unwrap_or_else(|| self.assemble(operand.ty(), &mut scalars))
            };
            let result =
                builder.copy_of(instruction, &Vec::from_iter(instruction.operands().map(&mut of_lane)));
            for (&(leaf, buffer), scalar) in outputs.iter().zip(self.split(result)) {
                builder.store(self.convert(scalar, self.stored_type(leaf)), address(leaf, buffer), 1);
            }
            let rest = builder.binary(LLVMAnd, bits, self.with_constant(LLVMSub, bits, 1));
            (vec![rest], builder.icmp(NE, rest, rest.ty().zero()))
        });
        builder.keep_last_loop_small();
        outputs.into_iter().map(|(leaf, buffer)| self.convert(builder.read(buffer), leaf)).collect()
    }

    /// A vector packs integers of odd widths, so they are widened until each has an address.
    fn stored_type(&self, leaf: Type<'c>) -> Type<'c> {
        if leaf.is_int() { self.builder.int_type(leaf.bits().next_power_of_two().max(8)) } else { leaf }
    }

    /// Between a leaf's type and its stored type.
    fn convert(&self, value: Value<'c>, element: Type<'c>) -> Value<'c> {
        if element.is_int() {
            self.builder.resize(value, value.ty().with_element(element), false)
        } else {
            value
        }
    }

    /// Tells `-Rpass-missed` of an instruction that is slow. `text` completes "this load ...".
    pub fn report(&self, instruction: Value<'c>, text: &str) {
        if !self.reports || !llvm::remarks_wanted(self.builder.context(), self.run.name) {
            return;
        }
        let what = match instruction.opcode() {
            Some(LLVMLoad) => "load",
            Some(LLVMStore) => "store",
            Some(LLVMCall) => "call",
            _ if instruction.is_atomic_update() => "atomic operation",
            _ => "operation",
        };
        llvm::remark(self.run.name, Remark::Missed, &format!("this {what} {text}"), instruction);
    }
}
