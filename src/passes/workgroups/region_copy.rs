//! A copy of a region's blocks, as a function of its own.
//!
//! While it is being built, the copy refers to values of the work-item function, and to variables of the
//! work-group function. [`RegionCopy::finish`] turns those into parameters.

use std::collections::{HashMap, HashSet};

use inkwell::IntPredicate::EQ;

use super::barriers::Barriers;
use super::flatten::new_function_like;
use super::private_memory::{Field, PrivateMemory, stack_slots};
use crate::llvm::{Block, Builder, FlowGraph, Function, Opcode, Type, Value};

/// Stands for the number of the next region when there is none.
pub const FINISHED: u32 = u32::MAX;

/// Where the work-group function keeps track of the regions.
#[derive(Clone, Copy)]
pub struct Progress<'c> {
    /// An `i32` with the number of the region that is running.
    pub current: Value<'c>,
    /// A variable, in which work-items that come to a barrier store the number of the region after it.
    pub next: Value<'c>,
    /// The same for each work-item, where some may have returned and must not go on.
    pub own_next: Option<Field>,
}

pub struct RegionCopy<'c> {
    pub function: Function<'c>,
    /// The terminator of a new entry block.
    pub prologue_end: Value<'c>,
    copies: HashMap<Value<'c>, Value<'c>>,
    successors: Vec<u32>,
    may_finish: bool,
}

/// An operand that may come from before the region's start.
pub struct LiveInUse<'c> {
    pub user: Value<'c>,
    pub index: usize,
    /// The instruction of the work-item function that defines it.
    pub original: Value<'c>,
}

/// A region that is ready to be called.
pub struct Region<'c> {
    pub function: Function<'c>,
    /// For each parameter, the value that it stands for.
    pub captured: Vec<Value<'c>>,
    /// The regions that may come next.
    pub successors: Vec<u32>,
    pub may_finish: bool,
}

impl<'c> RegionCopy<'c> {
    /// `blocks` are those of one region, or of all. In the latter case the copy starts with a switch.
    pub fn new(
        blocks: &[Block<'c>],
        barriers: &Barriers<'c>,
        progress: Progress<'c>,
        private: &PrivateMemory<'_, 'c>,
        is_merged: bool,
    ) -> Self {
        let work_item = blocks[0].terminator().parent_function().expect("a block is in a function");
        let function = new_function_like(work_item, Type::void(work_item.ty().context()).function(&[]));
        let builder = Builder::in_new_body(function);
        let entry = function.blocks().next().expect("the body has begun");
        let block_copies = function.append_copies(blocks);
        let mut copies = HashMap::new();
        for (original, copy) in blocks.iter().zip(&block_copies) {
            copies.extend(original.instructions().zip(copy.instructions()));
        }

        let (mut successors, mut may_finish) = (Vec::new(), progress.own_next.is_some());
        for (original, &copy) in blocks.iter().zip(&block_copies) {
            let next = barriers.region_after.get(original).copied();
            if next.is_none() && original.successors().next().is_some() {
                continue;
            }
            builder.locate_at(Some(copy.terminator()));
            copy.terminator().erase();
            copies.remove(&original.terminator());
            builder.move_to_end_of(copy);
            if let Some(next) = next {
                builder.store(builder.i32(next), progress.next, 4);
                successors.push(next);
            } else {
                may_finish = true;
            }
            if let Some(field) = progress.own_next {
                private.store(&builder, field, builder.i32(next.unwrap_or(FINISHED)));
            }
            builder.ret_void();
        }

        builder.locate_at(None);
        builder.move_to_end_of(entry);
        if let Some(field) = progress.own_next.filter(|_| is_merged || blocks[0] != barriers.starts[0]) {
            let (resumed, returned) = (function.append_block(), function.append_block());
            let own_next = private.load(&builder, field, builder.int_type(32));
            let mut is_due = builder.icmp(EQ, own_next, progress.current);
            if is_merged {
                // Before region 0, scratch holds nothing.
                let is_first = builder.icmp(EQ, progress.current, builder.i32(0));
                is_due = builder.select(is_first, is_first, is_due);
            }
            builder.branch_if(is_due, resumed, returned);
            builder.move_to_end_of(returned);
            builder.ret_void();
            builder.move_to_end_of(resumed);
        }
        if is_merged {
            let copy_of: HashMap<_, _> = blocks.iter().zip(block_copies.iter().copied()).collect();
            let cases = Vec::from_iter((0..).zip(barriers.starts.iter().map(|start| copy_of[start])));
            builder.switch(progress.current, block_copies[0], &cases[1..]);
        } else {
            builder.branch(block_copies[0]);
        }
        // Stack slots belong in the entry block. A function with barriers has none left.
        if barriers.is_empty() {
            stack_slots(work_item).iter().for_each(|(slot, _)| copies[slot].move_before(entry.terminator()));
        }
        Self { function, prologue_end: entry.terminator(), copies, successors, may_finish }
    }

    pub fn copy_of(&self, original: Value<'c>) -> Option<Value<'c>> {
        self.copies.get(&original).copied()
    }

    /// Uses `original` itself in place of its copy.
    pub fn capture(&mut self, original: Value<'c>) {
        let copy = self.copies.remove(&original).expect("the region has a copy");
        copy.replace_all_uses_with(original);
        copy.erase();
    }

    /// Each instruction of the work-item function that has a copy here, with that copy. In no particular order.
    pub fn copies(&self) -> impl Iterator<Item = (Value<'c>, Value<'c>)> {
        self.copies.iter().map(|(&original, &copy)| (original, copy))
    }

    /// The uses of instructions that are outside the region, or that a path from its start may bypass.
    pub fn live_in_uses(&self, work_item: Function<'c>) -> Vec<LiveInUse<'c>> {
        let graph = FlowGraph::of(self.function);
        let originals: HashMap<_, _> = self.copies().map(|(original, copy)| (copy, original)).collect();
        let mut uses = Vec::new();
        for user in self.function.instructions() {
            for (index, operand) in user.operands().enumerate() {
                let Some(defining_block) = operand.block() else { continue };
                if operand.parent_function() == Some(work_item) {
                    uses.push(LiveInUse { user, index, original: operand });
                } else if let Some(&original) = originals.get(&operand) {
                    let using_block = position_of_use(user, index).block().expect("it is an instruction");
                    let numbers = graph.number(defining_block).zip(graph.number(using_block));
                    if !numbers.is_some_and(|(defining, using)| graph.dominates(defining, using)) {
                        uses.push(LiveInUse { user, index, original });
                    }
                }
            }
        }
        uses
    }

    /// `described` are values to capture even if only debug info refers to them.
    pub fn finish(self, described: &[Value<'c>]) -> Region<'c> {
        let (function, captured) = capture_foreign_values(self.function, described);
        Region { function, captured, successors: self.successors, may_finish: self.may_finish }
    }
}

/// Replaces `body`, which uses values of other functions, with a function that takes them as its parameters.
/// `also` are values to take even if only debug info refers to them.
pub fn capture_foreign_values<'c>(body: Function<'c>, also: &[Value<'c>]) -> (Function<'c>, Vec<Value<'c>>) {
    let is_foreign = |value: &Value<'c>| value.parent_function().is_some_and(|owner| owner != body);
    let foreign = body.instructions().flat_map(Value::operands).filter(is_foreign);
    let mut seen = HashSet::new();
    let captured = Vec::from_iter(foreign.chain(also.iter().copied()).filter(|&value| seen.insert(value)));

    let function = new_function_like(body, Type::void(body.ty().context()).function_of(&captured));
    function.take_body(body, &Vec::from_iter(captured.iter().copied().zip(function.parameters())));
    body.symbol().erase();
    (function, captured)
}

/// The instruction before which operand `index` of `user` must be at hand.
pub fn position_of_use(user: Value, index: usize) -> Value {
    if user.opcode() == Some(Opcode::LLVMPHI) { user.incoming_block(index).terminator() } else { user }
}
