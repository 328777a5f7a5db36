//! Undoes the SLP vectoriser of a producer that optimises. It packs unrelated scalars into short vectors, which would
//! hide from `ocl-workgroups` that one is the same for all work-items, and that another counts up along them.
//!
//! ```llvm
//! %pair = insertelement <2 x i32> %has_y, i32 %x, i64 1     ; becomes:  %0 = add i32 %y, 1
//! %next = add <2 x i32> %pair, <i32 1, i32 -1>              ;           %1 = add i32 %x, -1
//! ```
//!
//! A vector that comes from memory or from a call is the program's own, and stays. LLVM removes what is left of the
//! packing.

use std::collections::HashMap;

use inkwell::IntPredicate::EQ;

use crate::llvm::Opcode::{LLVMExtractElement, LLVMGetElementPtr, LLVMInsertElement, LLVMShuffleVector};
use crate::llvm::{Builder, Function, Value};

pub fn scalarize_packed_operations(function: Function) {
    let mut packs = Packs::default();
    for instruction in Vec::from_iter(function.instructions()) {
        match instruction.opcode() {
            Some(LLVMExtractElement) => packs.select_lane(instruction),
            Some(LLVMInsertElement | LLVMShuffleVector) => packs.record_move(instruction),
            Some(LLVMGetElementPtr) => None,
            _ if instruction.is_lanewise() => packs.scalarize(instruction),
            _ => None,
        };
    }
}

/// The vectors that were put together from scalars, with those scalars. Its methods give none for any other.
#[derive(Default)]
struct Packs<'c>(HashMap<Value<'c>, Vec<Value<'c>>>);

impl<'c> Packs<'c> {
    fn scalars_of(&self, builder: &Builder<'c>, vector: Value<'c>) -> Option<Vec<Value<'c>>> {
        // A constant's lanes fold, unless it is an expression.
        if vector.is_constant() && vector.opcode().is_none() {
            let lanes = 0..vector.ty().lanes()?;
            return Some(lanes.map(|lane| builder.extract_lane(vector, builder.i32(lane))).collect());
        }
        self.0.get(&vector).cloned()
    }

    fn record_move(&mut self, instruction: Value<'c>) -> Option<()> {
        let builder = Builder::before(instruction);
        let mut scalars = self.scalars_of(&builder, instruction.operand(0)?)?;
        if instruction.opcode() == Some(LLVMInsertElement) {
            let lane = instruction.operand(2)?.as_const_int()?;
            *scalars.get_mut(lane as usize)? = instruction.operand(1)?;
        } else {
            scalars.extend(self.scalars_of(&builder, instruction.operand(1)?)?);
            let poison = instruction.ty().element().poison();
            scalars =
                instruction.shuffle_mask().iter().map(|lane| lane.map_or(poison, |it| scalars[it])).collect();
        }
        self.0.insert(instruction, scalars);
        Some(())
    }

    /// The translator makes such a vector for `get_global_id(n)`, and LLVM 19's AMDGPU back end aborts on a variable
    /// index into three `long`s.
    fn select_lane(&self, extraction: Value<'c>) -> Option<()> {
        let index = extraction.operand(1).filter(|index| !index.is_constant())?;
        let scalars = self.0.get(&extraction.operand(0)?).filter(|scalars| scalars.len() == 3)?;
        let (builder, mut chosen) = (Builder::before(extraction), scalars[0]);
        let index = builder.resize(index, builder.int_type(64), false);
        for (lane, &scalar) in (1..).zip(&scalars[1..]) {
            chosen = builder.select(builder.icmp(EQ, index, index.ty().const_int(lane)), scalar, chosen);
        }
        // It is not erased, because it may be one of the scalars of a pack.
        extraction.replace_all_uses_with(chosen);
        Some(())
    }

    fn scalarize(&mut self, operation: Value<'c>) -> Option<()> {
        let count = operation.ty().lanes()?;
        let builder = Builder::before(operation);
        let mut operands = Vec::new();
        for operand in operation.operands() {
            let is_vector = operand.ty().lanes().is_some();
            operands.push(if is_vector {
                self.scalars_of(&builder, operand)?
            } else {
                vec![operand; count as usize]
            });
        }
        let (mut results, mut vector) = (Vec::new(), operation.ty().poison());
        for lane in 0..count {
            let scalars = Vec::from_iter(operands.iter().map(|operand| operand[lane as usize]));
            let result = builder.lanewise_copy_of(operation, &scalars);
            vector = builder.insert_lane(vector, result, builder.i32(lane));
            results.push(result);
        }
        operation.replace_all_uses_with(vector);
        operation.erase();
        self.0.insert(vector, results);
        Some(())
    }
}
