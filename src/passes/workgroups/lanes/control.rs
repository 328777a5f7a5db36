//! Writes the blocks of a batch's function, as their [schedule](crate::passes::workgroups::divergence::schedule) says.
//!
//! Masks and phis are variables. An edge assigns them, a block reads them, and SROA builds the new phis.

use std::collections::HashMap;

use super::batch::{Batch, Widened, leaves};
use super::calls::is_hint;
use super::masks::Mask;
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
    masks: Vec<Mask<'c>>,
    occupied: Mask<'c>,
    no_lanes: Mask<'c>,
    phis: HashMap<Value<'c>, Vec<Value<'c>>>,
}

/// Writes what the batch has no value for yet, and returns true. Its builder stands at the end of a block.
pub fn write_body(batch: Batch) {
    let (builder, divergence) = (batch.builder, batch.divergence);
    let blocks = Vec::from_iter((0..=divergence.blocks.len()).map(|_| builder.function().append_block()));
    let [occupied, no_lanes] = [batch.occupied, batch.occupied.ty().zero()].map(|flags| batch.mask_of(flags));
    let mut control = Control {
        batch,
        blocks,
        arrivals: Vec::new(),
        masks: Vec::new(),
        occupied,
        no_lanes,
        phis: HashMap::new(),
    };
    for (block, step) in divergence.blocks.iter().zip(&divergence.steps) {
        let has_own_mask = step.same_mask_as.is_none() && !step.pending.is_empty();
        control.arrivals.push(has_own_mask.then(|| builder.variable(no_lanes.0)));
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
        let mask = match (step.same_mask_as, self.arrivals[number]) {
            (Some(earlier), _) => self.masks[earlier],
            (None, Some(variable)) => {
                let arrived = Mask(builder.read(variable));
                builder.assign(variable, self.no_lanes.0);
                arrived
            }
            // No lane is anywhere else.
            (None, None) => self.occupied,
        };
        self.masks.push(mask);
        self.batch.is_in_loop = self.batch.divergence.nodes[number].innermost_loop.is_some();
        self.batch.mask =
            if step.pending.is_empty() { self.batch.occupied } else { self.batch.flags_of(mask) };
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
            self.arrive(number, edge, self.masks[number]);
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

        let taken =
            batch.combine(Opcode::LLVMAnd, self.masks[number], batch.mask_of(batch.vector(condition)));
        let masks = [taken, batch.combine(Opcode::LLVMXor, self.masks[number], taken)];
        for (&edge, mask) in step.edges.iter().zip(masks) {
            self.arrive(number, edge, mask);
        }
        match step.edges.iter().position(|edge| edge.target <= number) {
            Some(back) => {
                let [header, onwards] = [back, 1 - back].map(|edge| self.blocks[step.edges[edge].next]);
                builder.branch_if(batch.any(batch.flags_of(masks[back])), header, onwards);
            }
            None => builder.branch(self.blocks[step.edges[0].next]),
        }
    }

    /// Takes the lanes of `mask` over an edge.
    fn arrive(&self, from: usize, edge: Edge, mask: Mask<'c>) {
        let (builder, blocks) = (self.batch.builder, &self.batch.divergence.blocks);
        let Some(target) = blocks.get(edge.target) else { return };
        if let Some(variable) = self.arrivals[edge.target] {
            let merge = || self.batch.combine(Opcode::LLVMOr, Mask(builder.read(variable)), mask);
            builder.assign(variable, if edge.merges { merge().0 } else { mask.0 });
        }
        let flags = self.batch.flags_of(mask);
        for phi in target.phis() {
            let index =
                (0..).find(|&index| phi.incoming_block(index) == blocks[from]).expect("the edge exists");
            let flags =
                if self.batch.is_packed(phi) { self.batch.repeat_lanes(flags, phi.ty()) } else { flags };
            let incoming = self.values_for(phi, phi.operand(index).expect("the edge has a value"));
            for (&variable, value) in self.phis[&phi].iter().zip(incoming) {
                let all =
                    if edge.merges { builder.select(flags, value, builder.read(variable)) } else { value };
                builder.assign(variable, all);
            }
        }
    }

    /// The types of a phi's variables. [`Self::values_for`] and [`Self::read_phi`] use the same order.
    fn types_of(&self, phi: Value<'c>) -> Vec<Type<'c>> {
        let batch = &self.batch;
        match batch.shape(phi) {
            Shape::Varying if batch.is_packed(phi) => {
                vec![phi.ty().element().vector(leaves(phi.ty()).len() as u32 * batch.lanes)]
            }
            Shape::Varying => leaves(phi.ty()).into_iter().map(|leaf| leaf.vector(batch.lanes)).collect(),
            shape if shape.is_certain() => vec![phi.ty()],
            _ => vec![phi.ty(), batch.builder.int_type(1), batch.offset_type(phi).vector(batch.lanes)],
        }
    }

    fn values_for(&self, phi: Value<'c>, incoming: Value<'c>) -> Vec<Value<'c>> {
        let batch = &self.batch;
        match batch.shape(phi) {
            Shape::Varying => batch.parts_for(phi, incoming),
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
            Shape::Varying => batch.varying(phi, values),
        }
    }
}
