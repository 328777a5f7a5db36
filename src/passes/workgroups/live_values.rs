//! Carries values across barriers. In order of preference, a value is
//!
//! 1. computed once for a launch, if it depends on nothing else;
//! 2. kept once for the group, in a variable of the work-group function, if it is uniform;
//! 3. computed again from the work-item's ids, if that is cheap;
//! 4. kept for each work-item, in private memory.

use std::collections::{HashMap, HashSet};

use super::barriers::Agreement;
use super::coalescing;
use super::private_memory::{Field, PrivateMemory};
use super::region_copy::{RegionCopy, position_of_use};
use crate::device::work_item::Geometry;
use crate::llvm::{Builder, FlowGraph, Function, Opcode, Value};

/// The most instructions that are worth computing again for one value.
const MAX_RECOMPUTED: usize = 24;

/// The instructions of the entry block that give the same value throughout a launch, in order. Among them is the
/// decoding of each image's format.
pub fn launch_invariants(work_item: Function) -> Vec<Value> {
    let mut known: HashSet<_> = work_item.parameters().skip(Geometry::ALL.len()).collect();
    let mut invariants = Vec::new();
    for instruction in work_item.blocks().next().expect("it has a body").instructions() {
        let is_pure = match instruction.opcode() {
            Some(Opcode::LLVMLoad) => instruction.metadata("invariant.load").is_some(),
            _ => instruction.is_speculatable() && !instruction.ty().is_void(),
        };
        if is_pure && instruction.operands().all(|operand| operand.is_constant() || known.contains(&operand))
        {
            known.insert(instruction);
            invariants.push(instruction);
        }
    }
    invariants
}

pub struct LiveValues<'a, 'c> {
    work_item: Function<'c>,
    agreement: &'a Agreement<'c>,
    invariants: HashSet<Value<'c>>,
    /// How many instructions it takes to compute each of these again.
    recomputing_costs: HashMap<Value<'c>, usize>,
    /// It makes the variables of the work-group function.
    launcher: &'a Builder<'c>,
    pub group_variables: HashMap<Value<'c>, Value<'c>>,
    /// The values that some region loads from private memory.
    saved: HashSet<Value<'c>>,
    /// For a value that shares its fields, the one under which they are listed.
    leaders: HashMap<Value<'c>, Value<'c>>,
    /// A vector has a field for each element, so that each can be a register in vector code.
    fields: HashMap<Value<'c>, Vec<Field>>,
}

impl<'a, 'c> LiveValues<'a, 'c> {
    pub fn new(
        work_item: Function<'c>,
        agreement: &'a Agreement<'c>,
        invariants: &[Value<'c>],
        launcher: &'a Builder<'c>,
        has_barriers: bool,
    ) -> Self {
        let mut live = Self {
            work_item,
            agreement,
            invariants: invariants.iter().copied().collect(),
            recomputing_costs: HashMap::new(),
            launcher,
            group_variables: HashMap::new(),
            saved: HashSet::new(),
            leaders: HashMap::new(),
            fields: HashMap::new(),
        };
        let graph = FlowGraph::of(work_item);
        for instruction in graph.blocks.iter().flat_map(|block| block.instructions()) {
            if let Some(cost) = live.recomputing_cost(instruction) {
                live.recomputing_costs.insert(instruction, cost);
            }
        }
        if has_barriers {
            live.leaders = coalescing::classes(&graph, |value| live.needs_field(value));
        }
        live
    }

    fn needs_field(&self, value: Value<'c>) -> bool {
        !self.is_shared(value) && !self.recomputing_costs.contains_key(&value)
    }

    fn leader(&self, value: Value<'c>) -> Value<'c> {
        self.leaders.get(&value).copied().unwrap_or(value)
    }

    fn recomputing_cost(&self, instruction: Value<'c>) -> Option<usize> {
        // A second `freeze` may give another value, and a load may find one.
        let is_repeatable = instruction.is_speculatable()
            && !matches!(instruction.opcode()?, Opcode::LLVMFreeze | Opcode::LLVMLoad);
        if !is_repeatable || instruction.ty().is_float() || instruction.ty().lanes().is_some() {
            return None;
        }
        let mut cost = 1;
        for operand in instruction.operands().filter(|&operand| !self.is_shared(operand)) {
            cost += self.recomputing_costs.get(&operand)?;
        }
        (cost <= MAX_RECOMPUTED).then_some(cost)
    }

    /// Whether the work-group function can pass `value` to a region.
    fn is_shared(&self, value: Value<'c>) -> bool {
        value.block().is_none() || self.invariants.contains(&value) || self.agreement.is_uniform(value)
    }

    /// Gives a region the values from before its start. It loads a value where it is used, so that it holds no
    /// register until then, unless that is in a loop. A merged region has many starts, and so gets every value where
    /// it is used, which keeps its size linear.
    pub fn restore(&mut self, region: &RegionCopy<'c>, private: &mut PrivateMemory<'_, 'c>, is_merged: bool) {
        let prologue = Builder::before(region.prologue_end);
        let graph = FlowGraph::of(region.function);
        let is_in_loop = |instruction: Value<'c>| {
            let number = instruction.block().and_then(|block| graph.number(block));
            number.is_some_and(|number| graph.nodes[number].innermost_loop.is_some())
        };
        let mut at_start = HashMap::new();
        let mut variables = HashMap::new();
        // A phi that names a block twice must take the same value both times.
        let mut at_position = HashMap::new();
        for live_in in region.live_in_uses(self.work_item) {
            let (original, position) = (live_in.original, position_of_use(live_in.user, live_in.index));
            let value = *at_position.entry((original, position)).or_insert_with(|| {
                let here = Builder::before(position);
                if is_merged || self.needs_field(original) && !is_in_loop(position) {
                    return self.fetch(original, &here, private, &mut HashMap::new());
                }
                let old = self.fetch(original, &prologue, private, &mut at_start);
                let Some(copy) = region.copy_of(original).filter(|_| !self.invariants.contains(&original))
                else {
                    return old;
                };
                // The region defines it too, so the use needs whichever came last.
                let variable = *variables.entry(original).or_insert_with(|| {
                    let variable = prologue.variable(old);
                    after(copy).assign(variable, copy);
                    variable
                });
                here.read(variable)
            });
            live_in.user.set_operand(live_in.index, value);
        }
    }

    /// The value that `original` had at the last barrier.
    fn fetch(
        &mut self,
        original: Value<'c>,
        builder: &Builder<'c>,
        private: &mut PrivateMemory<'_, 'c>,
        fetched: &mut HashMap<Value<'c>, Value<'c>>,
    ) -> Value<'c> {
        let ty = original.ty();
        if self.is_shared(original) {
            if original.block().is_some() && !self.invariants.contains(&original) {
                self.group_variables.entry(original).or_insert_with(|| self.launcher.alloca(ty));
            }
            return original;
        }
        if let Some(&value) = fetched.get(&original) {
            return value;
        }
        let value = if self.recomputing_costs.contains_key(&original) {
            let operands = original.operands().map(|operand| self.fetch(operand, builder, private, fetched));
            builder.copy_of(original, &Vec::from_iter(operands))
        } else {
            let add_fields =
                || (0..ty.lanes().unwrap_or(1)).map(|_| private.add_value(ty.element())).collect();
            self.saved.insert(original);
            let fields = self.fields.entry(self.leader(original)).or_insert_with(add_fields);
            let mut value = ty.poison();
            for (index, &field) in (0..).zip(fields.iter()) {
                let part = private.load(builder, field, ty.element());
                value = if ty.lanes().is_some() {
                    builder.insert_lane(value, part, builder.i32(index))
                } else {
                    part
                };
            }
            value
        };
        fetched.insert(original, value);
        value
    }

    /// Stores the values that any region restores, where this one defines them.
    pub fn save(&self, region: &RegionCopy<'c>, private: &PrivateMemory<'_, 'c>) {
        let originals: HashMap<_, _> = region.copies().map(|(original, copy)| (copy, original)).collect();
        for copy in Vec::from_iter(region.function.instructions()) {
            let Some(original) = originals.get(&copy) else { continue };
            if let Some(&variable) = self.group_variables.get(original) {
                after(copy).assign(variable, copy);
            } else if self.saved.contains(original) && !self.is_in_place(*original, region) {
                let builder = after(copy);
                for (index, &field) in (0..).zip(&self.fields[&self.leader(*original)]) {
                    let is_vector = copy.ty().lanes().is_some();
                    let part = if is_vector { builder.extract_lane(copy, builder.i32(index)) } else { copy };
                    private.store(&builder, field, part);
                }
            }
        }
    }

    /// Whether `value` is a phi whose fields already hold each value that it can take in this region.
    fn is_in_place(&self, value: Value<'c>, region: &RegionCopy<'c>) -> bool {
        value.opcode() == Some(Opcode::LLVMPHI)
            && value.operands().enumerate().all(|(index, operand)| {
                region.copy_of(position_of_use(value, index)).is_none()
                    || self.saved.contains(&operand) && self.leader(operand) == self.leader(value)
            })
    }
}

/// A builder that stands where the value of `instruction` is first at hand.
fn after(instruction: Value) -> Builder {
    let next = match instruction.opcode() {
        Some(Opcode::LLVMPHI) => instruction.block().map(|block| block.first_non_phi()),
        _ => instruction.next_instruction(),
    };
    Builder::before(next.expect("a value does not end its block"))
}
