//! Runs an instruction that has no vector form once for each active lane, in order.
//!
//! ```text
//! store each operand's vector in a buffer
//! do { lane = cttz(bits); result[lane] = instruction(operand[lane], ...); bits &= bits - 1 } while bits != 0
//! load the result's vector
//! ```

use std::collections::HashMap;

use inkwell::IntPredicate::NE;

use super::batch::{Batch, leaves};
use crate::llvm::Opcode::*;
use crate::llvm::{self, Remark, Type, Value};
use crate::passes::workgroups::divergence::shape::Shape;

const MAX_REPEATED_DEPTH: u32 = 5;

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
        let steps = self.steps_to_repeat(instruction);
        let mut inputs = Vec::new();
        for operand in steps.iter().flat_map(|step| step.operands()) {
            let is_at_hand = self.shape(operand).is_certain() || steps.contains(&operand);
            if is_at_hand || inputs.iter().any(|&(input, _)| input == operand) {
                continue;
            }
            let mut buffers = Vec::new();
            for part in self.parts(operand) {
                let leaf = part.ty().element();
                let buffer = new_buffer(leaf);
                builder.assign(buffer, self.convert(part, self.stored_type(leaf)));
                buffers.push((leaf, buffer));
            }
            inputs.push((operand, buffers));
        }
        let result_leaves = if instruction.is_used() { leaves(instruction.ty()) } else { Vec::new() };
        let outputs = Vec::from_iter(result_leaves.into_iter().map(|leaf| (leaf, new_buffer(leaf))));

        let active = self.to_bits(self.mask);
        let active = builder.resize(active, builder.int_type(self.lanes.max(32)), false);
        builder.do_while(&[active], |current| {
            let bits = current[0];
            let lane = builder.intrinsic("llvm.cttz", &[bits.ty()], &[bits, self.flag(true)]);
            let address = |leaf, buffer| builder.element_address(self.stored_type(leaf), buffer, lane);
            let mut in_lane = HashMap::new();
            for (operand, buffers) in &inputs {
                let mut scalars = buffers.iter().map(|&(leaf, buffer)| {
                    self.convert(builder.load(self.stored_type(leaf), address(leaf, buffer), 1), leaf)
                });
                in_lane.insert(*operand, self.assemble(operand.ty(), &mut scalars));
            }
            for &step in &steps {
                let value_of = |operand| {
                    in_lane.get(&operand).copied().unwrap_or_else(|| self.certain_lane(operand, lane))
                };
                let copy = builder.copy_of(step, &Vec::from_iter(step.operands().map(value_of)));
                in_lane.insert(step, copy);
            }
            let result = in_lane[&instruction];
            for (&(leaf, buffer), scalar) in outputs.iter().zip(self.split(result)) {
                builder.store(self.convert(scalar, self.stored_type(leaf)), address(leaf, buffer), 1);
            }
            let rest = builder.binary(LLVMAnd, bits, self.with_constant(LLVMSub, bits, 1));
            (vec![rest], builder.icmp(NE, rest, rest.ty().zero()))
        });
        builder.keep_last_loop_small();
        outputs.into_iter().map(|(leaf, buffer)| self.convert(builder.read(buffer), leaf)).collect()
    }

    /// `instruction`, after some of the arithmetic behind its strided operands. Repeating that for each lane leaves
    /// their vectors unused, which LLVM would otherwise hoist from this rare path and keep in registers.
    fn steps_to_repeat(&self, instruction: Value<'c>) -> Vec<Value<'c>> {
        let mut steps = Vec::new();
        self.add_steps(instruction, MAX_REPEATED_DEPTH, &mut steps);
        steps
    }

    fn add_steps(&self, step: Value<'c>, depth: u32, steps: &mut Vec<Value<'c>>) {
        for operand in step.operands() {
            let is_likely_strided = matches!(self.shape(operand), Shape::Strided { is_certain: false, .. });
            let is_repeatable = !matches!(operand.opcode(), Some(LLVMPHI | LLVMFreeze));
            if depth > 0 && is_likely_strided && is_repeatable && !steps.contains(&operand) {
                self.add_steps(operand, depth - 1, steps);
            }
        }
        steps.push(step);
    }

    /// One lane of a value that is uniform, or has a certain stride.
    fn certain_lane(&self, value: Value<'c>, lane: Value<'c>) -> Value<'c> {
        let (builder, first) = (self.builder, self.first(value));
        let Shape::Strided { stride, .. } = self.shape(value) else { return first };
        let offset =
            self.with_constant(LLVMMul, builder.resize(lane, self.offset_type(first), false), stride);
        if first.ty().is_int() {
            builder.binary(LLVMAdd, first, offset)
        } else {
            builder.offset_address(first, offset)
        }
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
