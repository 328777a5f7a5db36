//! The shape of every value in a function, and the schedule of its blocks.

use std::collections::HashMap;

use super::order::renumber;
use super::schedule::{Step, schedule};
use super::shape::{Rules, Shape};
use crate::llvm::{Block, FlowGraph, FlowNode, Function, Opcode, Value};

/// The passes that bring a function into the form that the analysis needs. LLVM 22's `fix-irreducible` gives a phi
/// the wrong value if a block branches to two entries of a cycle, which splitting the edges avoids.
pub const CANONICAL_FORM: &str = "lower-switch,break-crit-edges,fix-irreducible,loop-simplify,lcssa";

/// Each round finds the branches that depend on the last one's. After so many, all phis count as varying, which
/// ends the search and keeps its time linear.
const MAX_ROUNDS: usize = 12;

pub struct Divergence<'c> {
    /// The reachable blocks, in the order in which vector code runs them. `nodes` and `steps` follow it.
    pub blocks: Vec<Block<'c>>,
    pub nodes: Vec<FlowNode>,
    pub steps: Vec<Step>,
    shapes: HashMap<Value<'c>, Shape>,
}

impl<'c> Divergence<'c> {
    /// `seeds` has the shapes of the parameters that are not uniform, and of any instructions whose shape is settled.
    /// None if the function's control flow cannot be scheduled.
    pub fn of(function: Function<'c>, seeds: &[(Value<'c>, Shape)], rules: Rules) -> Option<Self> {
        let graph = FlowGraph::of(function);
        let (nodes, order) = renumber(&graph.nodes);
        let blocks: Vec<_> = order.into_iter().map(|number| graph.blocks[number]).collect();
        let is_branch = |block: &Block| block.terminator().opcode() == Some(Opcode::LLVMBr);
        if !blocks.iter().all(|block| is_branch(block) || block.successors().next().is_none()) {
            return None;
        }

        let shapes = seeds.iter().copied().collect();
        let mut analysis = Self { blocks, nodes, steps: Vec::new(), shapes };
        let mut pending: Vec<_> = analysis.blocks.iter().flat_map(|block| block.instructions()).collect();
        pending.retain(|instruction| !analysis.shapes.contains_key(instruction));
        pending.reverse();
        for round in 0.. {
            analysis.propagate(pending, rules);
            let is_divergent: Vec<_> =
                analysis.blocks.iter().map(|&block| analysis.diverges(block)).collect();
            analysis.steps = schedule(&analysis.nodes, &is_divergent)?;

            pending = Vec::new();
            for (block, step) in analysis.blocks.iter().zip(&analysis.steps) {
                for phi in block.phis().filter(|_| step.merges || round >= MAX_ROUNDS) {
                    if analysis.shapes.insert(phi, Shape::Varying) != Some(Shape::Varying) {
                        pending.extend(phi.users());
                    }
                }
            }
            if pending.is_empty() {
                break;
            }
        }
        Some(analysis)
    }

    /// For an instruction without a value, `Uniform` means that running it once serves all lanes.
    pub fn shape(&self, value: Value<'c>) -> Shape {
        self.shapes.get(&value).copied().unwrap_or(Shape::Uniform)
    }

    fn diverges(&self, block: Block<'c>) -> bool {
        block.terminator().branch_condition().is_some_and(|condition| self.shape(condition) != Shape::Uniform)
    }

    /// Shapes only ever become less precise, so each instruction changes at most a few times.
    fn propagate(&mut self, mut pending: Vec<Value<'c>>, rules: Rules) {
        // The first visit to each instruction follows the blocks' order, so only a phi meets an unknown operand.
        while let Some(instruction) = pending.pop() {
            let known = self.shapes.get(&instruction).copied();
            if known == Some(Shape::Varying) {
                continue;
            }
            let Some(computed) = self.compute(instruction, rules) else { continue };
            let shape = known.map_or(computed, |known| known.join(computed));
            if known != Some(shape) {
                self.shapes.insert(instruction, shape);
                pending.extend(instruction.users().filter(|user| self.shapes.contains_key(user)));
            }
        }
    }

    fn compute(&self, instruction: Value<'c>, rules: Rules) -> Option<Shape> {
        if instruction.opcode() != Some(Opcode::LLVMPHI) {
            let operands: Vec<_> = instruction.operands().map(|operand| self.shape(operand)).collect();
            return Some(rules.shape_of(instruction, &operands));
        }
        let is_known = |value: &Value<'c>| value.block().is_none() || self.shapes.contains_key(value);
        instruction.operands().filter(is_known).map(|value| self.shape(value)).reduce(Shape::join)
    }
}
