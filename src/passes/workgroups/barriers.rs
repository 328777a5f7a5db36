//! Cuts a work-item function at its barriers.
//!
//! A *region* is the code that a work-item may run from the entry, or from a barrier, until the next barrier or
//! its return. Running a region for all work-items, and then the one that they have come to, is what the barrier
//! asks for. This is continuation-based synchronisation (Karrenberg and Hack, CC 2012).

use std::collections::{HashMap, HashSet};

use super::divergence::analysis::Divergence;
use super::divergence::order::loops_around;
use super::divergence::shape::{Rules, Shape};
use crate::device::work_item::{Geometry, Primitive};
use crate::llvm::{Block, Function, Target, Value};

/// A block that several regions reach is copied into each. All of them together may have four times the
/// function's instructions, and this many more.
const COPYING_ALLOWANCE: usize = 4000;

pub struct Barriers<'c> {
    /// The first block of each region. Region 0 starts at the function's entry.
    pub starts: Vec<Block<'c>>,
    /// The blocks that end in a barrier, with the region that follows.
    pub region_after: HashMap<Block<'c>, u32>,
}

/// What the work-items of a group have in common at each barrier.
pub struct Agreement<'c> {
    divergence: Option<Divergence<'c>>,
    /// Some work-items may have returned while others wait at a barrier. OpenCL forbids that, but real kernels do it.
    pub may_return_early: bool,
}

pub fn is_barrier(instruction: Value) -> bool {
    Primitive::called_by(instruction) == Some(Primitive::Barrier)
}

impl<'c> Barriers<'c> {
    /// Makes each barrier the last thing in its block.
    pub fn split_at(work_item: Function<'c>) -> Self {
        let calls = Vec::from_iter(work_item.instructions().filter(|&instruction| is_barrier(instruction)));
        let mut starts = Vec::new();
        // Last to first, so that each split moves few instructions.
        for call in calls.iter().rev() {
            starts.push(call.next_instruction().expect("a call does not end its block").split_block_before());
        }
        starts.push(work_item.blocks().next().expect("it has a body"));
        starts.reverse();

        let mut region_after = HashMap::new();
        for (region, call) in (1..).zip(calls) {
            region_after.insert(call.block().expect("it is an instruction"), region);
        }
        Self { starts, region_after }
    }

    /// Erases the calls, for which the ends of their blocks now stand.
    pub fn erase_calls(&self) {
        for block in self.region_after.keys() {
            block
                .instructions()
                .find(|&instruction| is_barrier(instruction))
                .expect("it was split there")
                .erase();
        }
    }

    pub fn is_empty(&self) -> bool {
        self.region_after.is_empty()
    }

    /// Each region's blocks, with its start first. None if that would copy too much, as a long row of conditional
    /// barriers does: each of their regions reaches all the later ones.
    pub fn regions(&self, work_item: Function<'c>) -> Option<Vec<Vec<Block<'c>>>> {
        let mut allowance = COPYING_ALLOWANCE + 4 * work_item.instructions().count();
        let mut regions = Vec::new();
        for &start in &self.starts {
            let (mut blocks, mut seen) = (vec![start], HashSet::from([start]));
            let mut next = 0;
            while let Some(&block) = blocks.get(next) {
                next += 1;
                allowance = allowance.checked_sub(block.instructions().count())?;
                if !self.region_after.contains_key(&block) {
                    blocks.extend(block.successors().filter(|&successor| seen.insert(successor)));
                }
            }
            regions.push(blocks);
        }
        Some(regions)
    }

    pub fn agreement(&self, work_item: Function<'c>, target: Target) -> Agreement<'c> {
        if self.is_empty() {
            return Agreement { divergence: None, may_return_early: false };
        }
        let varying = Geometry::ALL.into_iter().filter(|geometry| geometry.varies_in_group());
        let mut seeds =
            Vec::from_iter(varying.map(|geometry| (geometry.parameter_of(work_item), Shape::Varying)));
        // With no strides, the number of lanes does not matter.
        let rules = Rules { target, lanes: 1 };
        loop {
            let Some(divergence) = Divergence::of(work_item, &seeds, rules) else {
                return Agreement::UNKNOWN;
            };
            let phis = self.phis_out_of_step(&divergence);
            if phis.is_empty() {
                let mut steps = divergence.blocks.iter().zip(&divergence.steps);
                let may_return_early = steps
                    .any(|(block, step)| self.region_after.contains_key(block) && !step.pending.is_empty());
                return Agreement { divergence: Some(divergence), may_return_early };
            }
            seeds.extend(phis.into_iter().map(|phi| (phi, Shape::Varying)));
        }
    }

    /// The analysis compares work-items in the same iteration of a loop. If some may go round a loop without
    /// meeting its barrier, they can later meet there in different iterations. That happens where LLVM has merged
    /// an inner loop into an outer one. These are the phis of such loops that still count as uniform.
    fn phis_out_of_step(&self, divergence: &Divergence<'c>) -> Vec<Value<'c>> {
        let nodes = &divergence.nodes;
        let outermost_loop = |block: usize| nodes.get(block).and_then(|_| loops_around(nodes, block).last());
        let mut headers = HashSet::new();
        for (number, step) in divergence.steps.iter().enumerate() {
            let shares_loop = |&other: &usize| outermost_loop(other) == outermost_loop(number);
            if self.region_after.contains_key(&divergence.blocks[number])
                && step.pending.iter().any(shares_loop)
            {
                headers.extend(loops_around(nodes, number));
            }
        }
        let phis = headers.into_iter().flat_map(|header| divergence.blocks[header].phis());
        phis.filter(|&phi| divergence.shape(phi) != Shape::Varying).collect()
    }
}

impl<'c> Agreement<'c> {
    pub const UNKNOWN: Self = Self { divergence: None, may_return_early: true };

    /// Whether all work-items that wait at a barrier have the same value of `instruction`.
    pub fn is_uniform(&self, instruction: Value<'c>) -> bool {
        self.divergence.as_ref().is_some_and(|divergence| divergence.shape(instruction) == Shape::Uniform)
    }
}
