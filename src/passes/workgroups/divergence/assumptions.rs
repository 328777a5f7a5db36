//! What holds for most batches, and can be tested before a region does anything.
//!
//! Most batches lie wholly on one side of a guard such as `x < width`, and their indices neither wrap nor meet a
//! clamp. A version of the region that assumes so needs no masks for the guard, and no tests at its accesses.
//! Only the batches at an edge need the general version.

use std::collections::HashMap;

use super::shape::{Rules, Shape, is_division};
use crate::llvm::{FlowGraph, Function, Opcode, Value};

/// How much a version of a region may assume.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    Nothing,
    /// Only that indices do not wrap, which fails for next to no batch.
    NoWrap,
    Everything,
}

pub struct Assumptions<'c> {
    /// The instructions that depend only on parameters, may run early, and are not varying. Operands come first.
    pub early: Vec<Early<'c>>,
}

#[derive(Clone, Copy)]
pub struct Early<'c> {
    pub instruction: Value<'c>,
    pub shape: Shape,
    /// It has that shape only if a test passes.
    pub is_assumed: bool,
}

impl<'c> Assumptions<'c> {
    /// `parameters` has the shapes of those that are not uniform.
    pub fn of(
        function: Function<'c>,
        parameters: &[(Value<'c>, Shape)],
        rules: Rules,
        extent: Extent,
    ) -> Self {
        let mut shapes: HashMap<_, _> = parameters.iter().copied().collect();
        let mut early = Vec::new();
        for instruction in FlowGraph::of(function).blocks.iter().flat_map(|block| block.instructions()) {
            // Before LLVM 19, debug records are calls with no result, and count as speculatable.
            let is_pure = instruction.is_speculatable() && !instruction.ty().is_void();
            // Only the first lane of a strided dividend is divided, in a way that cannot trap.
            let is_strided = |value| matches!(shapes.get(&value), Some(Shape::Strided { .. }));
            let divides_index = is_division(instruction) && instruction.operand(0).is_some_and(is_strided);
            if !(is_pure || divides_index) || instruction.opcode() == Some(Opcode::LLVMLoad) {
                continue;
            }
            let shape_of = |operand: Value<'c>| match shapes.get(&operand) {
                Some(&shape) => Some(shape),
                None => operand.block().is_none().then_some(Shape::Uniform),
            };
            let Some(operands) = instruction.operands().map(shape_of).collect::<Option<Vec<_>>>() else {
                continue;
            };
            let proven = rules.shape_of(instruction, &operands);
            let shape = match proven {
                Shape::Strided { stride: 0, .. } => Shape::Uniform,
                Shape::Strided { stride, .. } => Shape::Strided { stride, is_certain: true },
                Shape::Varying if compares_integers(instruction) => Shape::Uniform,
                Shape::Varying => continue,
                Shape::Uniform => proven,
            };
            let is_allowed = match extent {
                Extent::Nothing => false,
                Extent::NoWrap => proven.is_certain() || shape != Shape::Uniform && extends(instruction),
                Extent::Everything => true,
            };
            if !is_allowed {
                continue;
            }
            shapes.insert(instruction, shape);
            early.push(Early { instruction, shape, is_assumed: !proven.is_certain() });
        }
        Self { early }
    }
}

fn compares_integers(instruction: Value) -> bool {
    instruction.opcode() == Some(Opcode::LLVMICmp)
        && instruction.operands().all(|operand| operand.ty().is_int())
}

/// Whether this is an extension, or one of the shifts and masks that LLVM makes of a `trunc` and an extension.
fn extends(instruction: Value) -> bool {
    match instruction.opcode() {
        Some(Opcode::LLVMSExt | Opcode::LLVMZExt | Opcode::LLVMAShr | Opcode::LLVMLShr) => true,
        Some(Opcode::LLVMAnd) => {
            instruction.operand(1).and_then(Value::as_const_int) >= Some(u32::MAX.into())
        }
        _ => false,
    }
}
