//! How wide a region should be, and whether widening it pays.

use std::collections::HashSet;

use super::access::{Access, Pattern};
use super::atomics::combining_reduction;
use super::batch::leaves;
use super::calls::{is_hint, is_scope_declaration, is_widenable_intrinsic};
use super::choice::Choice;
use super::math::MathCall;
use super::row_walks::{is_in_own_row, is_vectorisable_alone, walks_rows};
use crate::llvm::Opcode::*;
use crate::llvm::{Type, Value};
use crate::pass_api::Run;
use crate::passes::workgroups::divergence::analysis::Divergence;
use crate::passes::workgroups::divergence::order::loops_around;
use crate::passes::workgroups::divergence::shape::Shape;
use crate::passes::workgroups::private_memory::is_own_element;

/// Costs count simple instructions.
const MATH_COST: u64 = 20;
const LATENCY_COST: u64 = 6;
const ATOMIC_COST: u64 = 10;
const COLUMN_COST: u64 = 3;
const EVICTION_COST: u64 = 30;
/// For a scalar branch on the ids, beside what its block costs.
const GUARD_COST: u64 = 6;
/// For each turn of the launcher's inner loop.
const LOOP_COST: u64 = 4;
/// How often a loop is taken to run.
const ITERATIONS: u64 = 8;
/// In instructions. Larger regions get fewer lanes, which they need less, and which compile sooner.
const SMALL_REGION: usize = 120;
const LARGE_REGION: usize = 1500;
const HUGE_REGION: usize = 3000;
/// Past this, the tests crowd out the registers of the real work, and LLVM is very slow to schedule them.
const MAX_TESTED_ACCESSES: usize = 128;

/// How many of a batch's work-items run best together. More hide the latency of each operation and share the
/// scalar work, until their values no longer fit in the registers.
pub fn best_width(run: &Run, divergence: &Divergence, choice: &Choice) -> u32 {
    let depth = |number: usize| loops_around(&divergence.nodes, number).count();
    let diverging = (0..divergence.steps.len()).filter(|&number| divergence.steps[number].is_divergent);
    let divergent_depth = diverging.map(depth).max().unwrap_or(0);
    let size = instruction_count(divergence);
    let live_at = |lanes: u32| peak_live_registers(run, divergence, choice, lanes);
    let live = live_at(choice.register_bits / 32);
    // Divergent code waits for its masks, which hides the cost of some spills.
    let most_live = choice.register_count * if divergent_depth > 0 { 3 } else { 2 } / 2;
    let registers = if size > LARGE_REGION
        || divergent_depth > 1
        || live > most_live
        || walks_rows(divergence, run.target)
    {
        1
    } else if size > SMALL_REGION || divergent_depth > 0 || 3 * live > choice.register_count {
        2
    } else {
        4
    };
    let mut lanes = (registers * choice.register_bits / 32).clamp(2, choice.lanes);
    // Bytes and shorts leave their registers partly empty, and more lanes then take next to no more of them.
    while live > 0 && lanes < choice.lanes && 4 * live_at(2 * lanes) <= 5 * live_at(lanes) {
        lanes *= 2;
    }
    lanes
}

fn instruction_count(divergence: &Divergence) -> usize {
    divergence.blocks.iter().map(|block| block.instructions().count()).sum()
}

/// Whether a version is too much code for one that seldom runs.
pub fn is_huge(run: &Run, divergence: &Divergence) -> bool {
    instruction_count(divergence) > HUGE_REGION || tested_accesses(run, divergence) > MAX_TESTED_ACCESSES / 2
}

/// How many accesses may need a test, and a second path.
fn tested_accesses(run: &Run, divergence: &Divergence) -> usize {
    let instructions = divergence.blocks.iter().flat_map(|block| block.instructions());
    let accesses = instructions.filter_map(|instruction| Access::of(instruction, run.target));
    let is_tested = |shape| matches!(shape, Shape::Strided { is_certain: false, .. });
    accesses.filter(|access| is_tested(divergence.shape(access.pointer))).count()
}

/// The most registers that the varying values of `lanes` work-items take at once, going by the order of the blocks.
fn peak_live_registers(run: &Run, divergence: &Divergence, choice: &Choice, lanes: u32) -> u64 {
    let instructions = Vec::from_iter(divergence.blocks.iter().flat_map(|block| block.instructions()));
    // A flag mostly becomes a mask at once, and is not worth counting.
    let is_counted =
        |value: Value| divergence.shape(value) == Shape::Varying && value.ty().element_bits() != 1;
    let registers = |value: Value| registers_for(run, choice, value.ty(), lanes.into());
    let (mut live, mut taken, mut peak) = (HashSet::new(), 0, 0);
    for &instruction in instructions.iter().rev() {
        if live.remove(&instruction) {
            taken -= registers(instruction);
        }
        if instruction.opcode() != Some(LLVMPHI) {
            let counted = instruction.operands().filter(|&operand| is_counted(operand));
            taken += counted.filter(|&operand| live.insert(operand)).map(registers).sum::<u64>();
        }
        peak = peak.max(taken);
    }
    peak
}

/// How many registers a varying value of type `ty` takes.
fn registers_for(run: &Run, choice: &Choice, ty: Type, lanes: u64) -> u64 {
    leaves(ty).into_iter().map(|leaf| choice.registers_for(run.target.size_of(leaf) * lanes)).sum()
}

/// Whether any access of the region is a gather or a scatter.
pub fn has_gathers(run: &Run, divergence: &Divergence) -> bool {
    let instructions = divergence.blocks.iter().flat_map(|block| block.instructions());
    let mut accesses = instructions.filter_map(|instruction| Access::of(instruction, run.target));
    accesses.any(|access| divergence.shape(access.pointer) == Shape::Varying)
}

/// How often a block is taken to run.
pub fn frequency(divergence: &Divergence, block: usize) -> u64 {
    ITERATIONS.pow(loops_around(&divergence.nodes, block).take(4).count() as u32)
}

/// `divergence` is that of the usual version, and `general` that of the masked one.
pub fn widening_pays<'c>(
    run: &Run,
    divergence: &Divergence<'c>,
    general: &Divergence<'c>,
    choice: &Choice,
    lanes: u32,
) -> bool {
    if tested_accesses(run, divergence) > MAX_TESTED_ACCESSES {
        return false;
    }
    let (mut scalar_total, mut vector_total) = (2 * LOOP_COST * u64::from(lanes), 2 * LOOP_COST);
    for (number, block) in divergence.blocks.iter().enumerate() {
        let frequency = frequency(divergence, number);
        // In halves: lanes idle while others take another path, or go on round a loop.
        let is_divergent = !divergence.steps[number].pending.is_empty();
        let idling = if is_divergent { 3 } else { 2 };
        // Scalar code waits for a sum of floats in each iteration, unless loops are so short that they overlap.
        let is_header = divergence.nodes[number].innermost_loop == Some(number);
        let is_vectorisable = is_vectorisable_alone(divergence, number, run.target);
        if is_header && !is_divergent && !is_vectorisable && block.phis().any(|phi| phi.ty().is_float()) {
            scalar_total += frequency * 2 * LATENCY_COST * u64::from(lanes);
        }
        let scalar_runs = u64::from(if is_vectorisable { lanes.div_ceil(4) } else { lanes });
        for instruction in block.instructions() {
            let (mut scalar, mut vector) =
                costs(run, divergence, choice, lanes.into(), instruction, is_divergent);
            // A guard that one test settles for a whole batch often lets it skip the region.
            if instruction.branch_condition().is_some_and(|it| divergence.shape(it) != general.shape(it)) {
                scalar += GUARD_COST;
            }
            if frequency > 1 && walks_column(run, instruction, divergence) {
                scalar += COLUMN_COST;
            }
            if frequency > 1 && stores_to_one_set(instruction, divergence) {
                vector += EVICTION_COST * u64::from(lanes);
            }
            scalar_total += frequency * 2 * scalar * scalar_runs;
            vector_total += frequency * idling * vector;
        }
    }
    vector_total < scalar_total
}

/// Whether neighbouring work-items use neighbouring elements of a buffer. In a loop, one work-item alone then
/// touches another cache line in each iteration.
fn walks_column<'c>(run: &Run, instruction: Value<'c>, divergence: &Divergence<'c>) -> bool {
    Access::of(instruction, run.target).is_some_and(|access| {
        !access.is_in_scratch()
            && matches!(access.layout(divergence.shape(access.pointer)), Some(Pattern::Spaced(_)))
    })
}

/// Whether the lanes store to rows that are a multiple of a page apart, and so compete for one set of the cache.
fn stores_to_one_set<'c>(instruction: Value<'c>, divergence: &Divergence<'c>) -> bool {
    let address = instruction.operand(1).filter(|_| instruction.opcode() == Some(LLVMStore));
    address.and_then(|address| divergence.shape(address).stride()).is_some_and(|it| it != 0 && it % 4096 == 0)
}

/// For one work-item in scalar code, and for `lanes` of them in vector code.
fn costs<'c>(
    run: &Run,
    divergence: &Divergence<'c>,
    choice: &Choice,
    lanes: u64,
    instruction: Value<'c>,
    is_masked: bool,
) -> (u64, u64) {
    let registers = |bytes: u64| choice.registers_for(bytes * lanes);
    let of_result = registers_for(run, choice, instruction.ty(), lanes);
    let each_lane = |scalar: u64| (scalar, lanes * (scalar + 3));
    let opcode = instruction.opcode().expect("it is an instruction");
    let shape = divergence.shape(instruction);
    if matches!(
        opcode,
        LLVMPHI | LLVMExtractElement | LLVMInsertElement | LLVMShuffleVector | LLVMFreeze | LLVMBitCast
    ) {
        return (0, 0);
    }
    if shape == Shape::Uniform {
        // Scalar code hoists much of this out of its loop over the work-items.
        return (u64::from(opcode == LLVMLoad), 1);
    }
    if let Some(call) = instruction.as_call() {
        return if is_hint(call) || is_scope_declaration(call) {
            (0, 0)
        } else if MathCall::of(call, run).is_some() {
            (MATH_COST, MATH_COST * of_result)
        } else if is_widenable_intrinsic(call) {
            (1, of_result)
        } else {
            each_lane(MATH_COST)
        };
    }
    if let Some(access) = Access::of(instruction, run.target) {
        let address = divergence.shape(access.pointer);
        let count = u64::from(access.count);
        let vector = match access.pattern(address, choice.support(access.element_size)) {
            Some(Pattern::Spaced(1) | Pattern::Shared | Pattern::Reversed) => {
                registers(access.element_size.into())
            }
            Some(Pattern::Spaced(spacing)) => 3 * registers((spacing * access.element_size).into()),
            // The addresses are blended with the mask as vectors, and must wait for their data. In a
            // private array, such as a stack, that is often what a scatter has just stored.
            None if is_masked && !is_in_own_row(access, divergence) => {
                lanes * (3 + count.min(3) + if is_own_element(instruction) { 2 } else { 0 })
            }
            None => lanes * (1 + count.min(3)),
        };
        return (1, vector);
    }
    match opcode {
        LLVMGetElementPtr | LLVMSExt | LLVMZExt | LLVMTrunc if shape == Shape::Varying => (0, of_result),
        LLVMGetElementPtr | LLVMSExt | LLVMZExt | LLVMTrunc => (0, 1),
        LLVMAtomicRMW if combining_reduction(instruction, divergence).is_some() => {
            (ATOMIC_COST, ATOMIC_COST + lanes / 2)
        }
        LLVMLoad | LLVMStore | LLVMAtomicRMW | LLVMAtomicCmpXchg => each_lane(2),
        // Scalar code often mispredicts a branch that differs between work-items.
        LLVMBr => (3, 4),
        _ if shape != Shape::Varying => (1, 2),
        _ => (1, of_result),
    }
}
