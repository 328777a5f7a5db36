//! Writes the blocks of a batch's function, as their [schedule](crate::passes::workgroups::divergence::schedule) says.
//!
//! Masks and phis are variables. An edge assigns them, a block reads them, and SROA builds the new phis.

use std::collections::HashMap;

use inkwell::IntPredicate::SLT;

use super::batch::{Batch, Widened, leaves};
use super::calls::is_hint;
use crate::llvm::{Block, Opcode, Type, Value};
use crate::passes::workgroups::divergence::schedule::{Edge, Step};
use crate::passes::workgroups::divergence::shape::Shape;

struct Control<'a, 'm, 'c> {
    batch: Batch<'a, 'm, 'c>,
    /// One for each block of the scalar function, and one for its end.
    blocks: Vec<Block<'c>>,
    /// The lanes that have arrived at each block. All are false again once it has run.
    arrivals: Vec<Option<Value<'c>>>,
    /// The mask with which each block has run.
    masks: Vec<Value<'c>>,
    phis: HashMap<Value<'c>, Vec<Value<'c>>>,
}

/// Writes what the batch has no value for yet, and returns true. Its builder stands at the end of a block.
pub fn write_body(batch: Batch) {
    let (builder, divergence) = (batch.builder, batch.divergence);
    let blocks = Vec::from_iter((0..=divergence.blocks.len()).map(|_| builder.function().append_block()));
    let mut control =
        Control { batch, blocks, arrivals: Vec::new(), masks: Vec::new(), phis: HashMap::new() };
    for (block, step) in divergence.blocks.iter().zip(&divergence.steps) {
        let has_own_mask = step.same_mask_as.is_none() && !step.pending.is_empty();
        control.arrivals.push(has_own_mask.then(|| builder.variable(control.no_lanes())));
        for phi in block.phis() {
            let variables = control.types_of(phi).into_iter().map(|ty| builder.variable(ty.poison()));
            control.phis.insert(phi, variables.collect());
        }
    }
    builder.branch(control.blocks[0]);
    for (number, step) in divergence.steps.iter().enumerate() {
        control.write_block(number, step);
    }
    builder.move_to_end_of(control.blocks[divergence.blocks.len()]);
    builder.ret(control.batch.flag(true));
}

impl<'c> Control<'_, '_, 'c> {
    fn write_block(&mut self, number: usize, step: &Step) {
        let (builder, scalar_block) = (self.batch.builder, self.batch.divergence.blocks[number]);
        builder.move_to_end_of(self.blocks[number]);
        builder.locate_at(None);
        if let Some(earlier) = step.same_mask_as {
            self.batch.mask = self.masks[earlier];
        } else if let Some(variable) = self.arrivals[number] {
            self.batch.mask = self.read_mask(variable);
            builder.assign(variable, self.no_lanes());
        } else {
            // No lane is anywhere else.
            self.batch.mask = self.batch.occupied;
        }
        self.masks.push(self.batch.mask);
        for phi in scalar_block.phis() {
            let widened = self.read_phi(phi);
            self.batch.values.insert(phi, widened);
        }
        if let Some(skip_to) = step.skip_to.filter(|_| !step.pending.is_empty()) {
            let body = builder.function().append_block();
            builder.branch_if(self.batch.any(self.batch.mask), body, self.blocks[skip_to]);
            builder.move_to_end_of(body);
        }

        let terminator = scalar_block.terminator();
        for instruction in scalar_block.instructions().skip(scalar_block.phis().count()) {
            builder.locate_at(Some(instruction));
            let is_done = instruction == terminator || self.batch.values.contains_key(&instruction);
            if !is_done && !instruction.as_call().is_some_and(is_hint) {
                let widened = self.batch.widen(instruction);
                self.batch.values.insert(instruction, widened);
            }
        }
        self.write_branch(number, step, terminator);
    }

    fn write_branch(&self, number: usize, step: &Step, terminator: Value<'c>) {
        let (batch, builder) = (&self.batch, self.batch.builder);
        let follow = |edge: Edge| {
            self.arrive(number, edge, batch.mask);
            builder.branch(self.blocks[edge.next]);
        };
        let Some(condition) = terminator.branch_condition() else { return follow(step.edges[0]) };
        if !step.is_divergent {
            let arms = [(); 2].map(|()| builder.function().append_block());
            builder.branch_if(batch.uniform(condition).expect("the branch is uniform"), arms[0], arms[1]);
            for (arm, &edge) in arms.into_iter().zip(&step.edges) {
                builder.move_to_end_of(arm);
                follow(edge);
            }
            return;
        }

        let taken = batch.active_where(batch.vector(condition));
        let masks = [taken, builder.binary(Opcode::LLVMXor, batch.mask, taken)];
        for (&edge, mask) in step.edges.iter().zip(masks) {
            self.arrive(number, edge, mask);
        }
        match step.edges.iter().position(|edge| edge.target <= number) {
            Some(back) => {
                let [header, onwards] = [back, 1 - back].map(|edge| self.blocks[step.edges[edge].next]);
                builder.branch_if(batch.any(masks[back]), header, onwards);
            }
            None => builder.branch(self.blocks[step.edges[0].next]),
        }
    }

    /// Takes the lanes of `mask` over an edge.
    fn arrive(&self, from: usize, edge: Edge, mask: Value<'c>) {
        let (builder, blocks) = (self.batch.builder, &self.batch.divergence.blocks);
        let Some(target) = blocks.get(edge.target) else { return };
        if let Some(variable) = self.arrivals[edge.target] {
            let all = if edge.merges {
                builder.binary(Opcode::LLVMOr, self.read_mask(variable), mask)
            } else {
                mask
            };
            builder.assign(variable, self.stored_form(all));
        }
        for phi in target.phis() {
            let index =
                (0..).find(|&index| phi.incoming_block(index) == blocks[from]).expect("the edge exists");
            let incoming = self.values_for(phi, phi.operand(index).expect("the edge has a value"));
            for (&variable, value) in self.phis[&phi].iter().zip(incoming) {
                let all =
                    if edge.merges { builder.select(mask, value, builder.read(variable)) } else { value };
                builder.assign(variable, all);
            }
        }
    }

    /// Without mask registers, a back end keeps a vector of `i1` in narrow lanes from one block to the next, and
    /// must pack and unpack it. So a mask is stored in lanes of 32 bits, behind a fence that keeps InstCombine
    /// from undoing that. The fence costs nothing, but takes only floats.
    fn stored_form(&self, mask: Value<'c>) -> Value<'c> {
        let (builder, lanes) = (self.batch.builder, self.batch.lanes);
        if self.batch.choice.has_cheap_masks {
            return mask;
        }
        let floats = Type::float(builder.context(), 32).vector(lanes);
        let wide = builder.bitcast(builder.resize(mask, builder.int_type(32).vector(lanes), true), floats);
        if wide.is_constant() { wide } else { builder.intrinsic("llvm.arithmetic.fence", &[floats], &[wide]) }
    }

    fn no_lanes(&self) -> Value<'c> {
        self.stored_form(self.batch.mask.ty().zero())
    }

    fn read_mask(&self, variable: Value<'c>) -> Value<'c> {
        let (builder, stored) = (self.batch.builder, self.batch.builder.read(variable));
        if self.batch.choice.has_cheap_masks {
            return stored;
        }
        let integers = builder.bitcast(stored, builder.int_type(32).vector(self.batch.lanes));
        builder.icmp(SLT, integers, integers.ty().zero())
    }

    /// The types of a phi's variables. [`Self::values_for`] and [`Self::read_phi`] use the same order.
    fn types_of(&self, phi: Value<'c>) -> Vec<Type<'c>> {
        let batch = &self.batch;
        match batch.shape(phi) {
            Shape::Varying => leaves(phi.ty()).into_iter().map(|leaf| leaf.vector(batch.lanes)).collect(),
            shape if shape.is_certain() => vec![phi.ty()],
            _ => vec![phi.ty(), batch.builder.int_type(1), batch.offset_type(phi).vector(batch.lanes)],
        }
    }

    fn values_for(&self, phi: Value<'c>, incoming: Value<'c>) -> Vec<Value<'c>> {
        let batch = &self.batch;
        match batch.shape(phi) {
            Shape::Varying => batch.parts(incoming),
            Shape::Uniform => Vec::from_iter(batch.uniform(incoming)),
            Shape::Strided { .. } => {
                let strided = batch.strided(incoming);
                vec![strided.first, strided.holds, strided.offsets]
            }
        }
    }

    fn read_phi(&self, phi: Value<'c>) -> Widened<'c> {
        let (batch, builder) = (&self.batch, self.batch.builder);
        let mut values = Vec::new();
        for &variable in &self.phis[&phi] {
            let value = builder.read(variable);
            // The old value would otherwise seem to live on, round any loop, until the next arrival.
            builder.assign(variable, value.ty().poison());
            values.push(value);
        }
        match batch.shape(phi) {
            Shape::Uniform => Widened::Uniform(values[0]),
            Shape::Strided { stride, is_certain: true } => {
                Widened::Strided(batch.stride_from(values[0], stride))
            }
            Shape::Strided { .. } => Widened::Strided(batch.offset_from(values[0], values[1], values[2])),
            Shape::Varying => Widened::Varying(values),
        }
    }
}
