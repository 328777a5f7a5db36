//! Widens the instructions that only compute.

use inkwell::IntPredicate::EQ;

use super::batch::{Batch, Widened, leaves};
use crate::llvm::Opcode::*;
use crate::llvm::{Type, Value};
use crate::passes::workgroups::divergence::shape::Shape;

impl<'c> Batch<'_, '_, 'c> {
    /// `instruction` is neither a phi nor a terminator.
    pub fn widen(&self, instruction: Value<'c>) -> Widened<'c> {
        match self.shape(instruction) {
            Shape::Uniform => Widened::Uniform(self.run_once(instruction)),
            Shape::Strided { stride, is_certain } => {
                Widened::Strided(self.widen_strided(instruction, stride, is_certain))
            }
            Shape::Varying => self.varying(instruction, self.widen_varying(instruction)),
        }
    }

    /// All operands are uniform.
    pub fn run_once(&self, instruction: Value<'c>) -> Value<'c> {
        let operands = instruction.operands().map(|operand| self.uniform(operand).expect("it is uniform"));
        self.builder.copy_of(instruction, &Vec::from_iter(operands))
    }

    /// A vector for each leaf of the result, or one for all if it is packed.
    pub fn widen_varying(&self, instruction: Value<'c>) -> Vec<Value<'c>> {
        let operand = |index| instruction.operand(index).expect("the operand exists");
        let widened = match instruction.opcode().expect("it is an instruction") {
            LLVMLoad | LLVMStore => self.widen_access(instruction),
            LLVMAtomicRMW => self.combine_updates(instruction),
            LLVMCall => self.widen_call(instruction.as_call().expect("it is a call")),
            LLVMUDiv | LLVMSDiv | LLVMURem | LLVMSRem => Some(self.widen_division(instruction)),
            LLVMGetElementPtr => self.widen_address(instruction),
            LLVMSelect => Some(self.widen_select(instruction)),
            LLVMFreeze => Some(
                self.parts_for(instruction, operand(0))
                    .into_iter()
                    .map(|part| self.builder.freeze(part))
                    .collect(),
            ),
            _ if instruction.is_lanewise() => Some(self.widen_lanewise(instruction)),
            LLVMBitCast => self.regroup(self.parts(operand(0)), instruction.ty()),
            LLVMExtractElement => Some(vec![self.extract_element(self.parts(operand(0)), operand(1))]),
            LLVMInsertElement => Some(self.insert_element(self.parts(operand(0)), operand(1), operand(2))),
            LLVMShuffleVector => {
                let both = [self.parts(operand(0)), self.parts(operand(1))].concat();
                let pick = |index: Option<usize>| index.map_or(both[0].ty().poison(), |index| both[index]);
                Some(instruction.shuffle_mask().into_iter().map(pick).collect())
            }
            LLVMExtractValue => {
                let start = first_leaf(operand(0).ty(), &instruction.field_path());
                Some(self.parts(operand(0))[start..start + leaves(instruction.ty()).len()].to_vec())
            }
            LLVMInsertValue => {
                let start = first_leaf(instruction.ty(), &instruction.field_path());
                let (mut whole, field) = (self.parts(operand(0)), self.parts(operand(1)));
                whole[start..start + field.len()].copy_from_slice(&field);
                Some(whole)
            }
            _ => None,
        };
        widened.unwrap_or_else(|| {
            self.report(instruction, "runs lane by lane");
            self.run_for_each_lane(instruction)
        })
    }

    fn widen_lanewise(&self, instruction: Value<'c>) -> Vec<Value<'c>> {
        let operands =
            Vec::from_iter(instruction.operands().map(|operand| self.parts_for(instruction, operand)));
        let widen_leaf = |leaf: usize| {
            self.builder
                .lanewise_copy_of(instruction, &Vec::from_iter(operands.iter().map(|parts| parts[leaf])))
        };
        (0..operands[0].len()).map(widen_leaf).collect()
    }

    /// A uniform base stays scalar, so that the back end can use a gather with 32-bit indices.
    fn widen_address(&self, address: Value<'c>) -> Option<Vec<Value<'c>>> {
        let widen = |operand| self.uniform(operand).unwrap_or_else(|| self.vector(operand));
        let is_scalar = address.ty().lanes().is_none();
        is_scalar.then(|| {
            vec![self.builder.lanewise_copy_of(address, &Vec::from_iter(address.operands().map(widen)))]
        })
    }

    fn widen_select(&self, select: Value<'c>) -> Vec<Value<'c>> {
        let [condition, if_true, if_false] =
            [0, 1, 2].map(|index| select.operand(index).expect("it is a select"));
        let conditions = match self.uniform(condition) {
            Some(flag) if flag.ty().lanes().is_none() => vec![flag],
            _ => self.parts_for(select, condition),
        };
        let arms = self.parts_for(select, if_true).into_iter().zip(self.parts_for(select, if_false));
        arms.zip(conditions.iter().cycle())
            .map(|((yes, no), &chooses)| self.builder.select(chooses, yes, no))
            .collect()
    }

    fn widen_division(&self, division: Value<'c>) -> Vec<Value<'c>> {
        let builder = self.builder;
        let opcode = division.opcode().expect("it is an instruction");
        let [dividend, divisor] = [0, 1].map(|index| division.operand(index).expect("it has two operands"));
        // The back end multiplies by the reciprocal of a constant. Only -1 could overflow in an inactive lane.
        let constants = divisor.integer_lanes().unwrap_or_default();
        if !constants.is_empty() && constants.iter().all(|&lane| lane != lane.ty().const_int(-1)) {
            return self.widen_lanewise(division);
        }
        let is_signed = matches!(opcode, LLVMSDiv | LLVMSRem);
        let divide = |(dividend, divisor): (Value<'c>, Value<'c>)| {
            let ty = dividend.ty();
            if ty.element_bits() > 32 {
                return builder.binary(opcode, dividend, builder.select(self.mask, divisor, ty.const_int(1)));
            }
            // CPUs divide vectors only of floats. A quotient of 32-bit integers that is not whole is at least
            // 2^-32 of itself away from the next whole number, so rounding it to 53 bits never reaches that.
            builder.forbid_reordering();
            let doubles = ty.with_element(Type::float(builder.context(), 64));
            let (to_float, to_integer) =
                if is_signed { (LLVMSIToFP, LLVMFPToSI) } else { (LLVMUIToFP, LLVMFPToUI) };
            let [top, bottom] = [dividend, divisor].map(|integers| builder.cast(to_float, integers, doubles));
            let quotient = builder.cast(to_integer, builder.binary(LLVMFDiv, top, bottom), ty);
            match opcode {
                LLVMUDiv | LLVMSDiv => quotient,
                _ => builder.binary(LLVMSub, dividend, builder.binary(LLVMMul, quotient, divisor)),
            }
        };
        self.parts(dividend).into_iter().zip(self.parts(divisor)).map(divide).collect()
    }

    /// The parts of a `bitcast` to `to`, which has another number of elements.
    pub fn regroup(&self, parts: Vec<Value<'c>>, to: Type<'c>) -> Option<Vec<Value<'c>>> {
        let builder = self.builder;
        let (old_bits, new_bits) = (parts[0].ty().element_bits(), to.element_bits());
        let (narrow, wide) = (old_bits.min(new_bits), old_bits.max(new_bits));
        if !self.run.target.is_little_endian() || narrow == 0 || wide % narrow != 0 {
            return None;
        }
        let integers = |bits| builder.int_type(bits).vector(self.lanes);
        let old = Vec::from_iter(parts.into_iter().map(|part| builder.bitcast(part, integers(old_bits))));
        let shifts = (0..wide).step_by(narrow as usize);
        let mut new = Vec::new();
        if old_bits > new_bits {
            for whole in old {
                let pieces = shifts.clone().map(|shift| self.with_constant(LLVMLShr, whole, shift));
                new.extend(pieces.map(|piece| builder.resize(piece, integers(new_bits), false)));
            }
        } else {
            for pieces in old.chunks((wide / narrow) as usize) {
                // The fourth element of a `uchar3` is poison, and must not spread to the others.
                let place = |(&piece, shift)| {
                    self.with_constant(
                        LLVMShl,
                        builder.resize(builder.freeze(piece), integers(wide), false),
                        shift,
                    )
                };
                new.extend(
                    pieces.iter().zip(shifts.clone()).map(place).reduce(|a, b| builder.binary(LLVMOr, a, b)),
                );
            }
        }
        Some(new.into_iter().map(|part| builder.bitcast(part, to.element().vector(self.lanes))).collect())
    }

    fn is_index(&self, index: Value<'c>, position: usize) -> Value<'c> {
        let index = self.uniform(index).unwrap_or_else(|| self.vector(index));
        let wide = self.builder.resize(index, index.ty().with_element(self.builder.int_type(32)), false);
        self.builder.icmp(EQ, wide, wide.ty().const_int(position as i128))
    }

    fn extract_element(&self, parts: Vec<Value<'c>>, index: Value<'c>) -> Value<'c> {
        if let Some(position) = index.as_const_int() {
            return parts.get(position as usize).copied().unwrap_or(parts[0].ty().poison());
        }
        let mut element = parts[0];
        for (position, &part) in parts.iter().enumerate().skip(1) {
            element = self.builder.select(self.is_index(index, position), part, element);
        }
        element
    }

    fn insert_element(
        &self,
        mut parts: Vec<Value<'c>>,
        element: Value<'c>,
        index: Value<'c>,
    ) -> Vec<Value<'c>> {
        let element = self.vector(element);
        for (position, part) in parts.iter_mut().enumerate() {
            *part = match index.as_const_int() {
                Some(constant) if constant == position as u64 => element,
                Some(_) => *part,
                None => self.builder.select(self.is_index(index, position), element, *part),
            };
        }
        parts
    }
}

/// How many leaves of an aggregate come before the field at `path`.
fn first_leaf(mut ty: Type, path: &[u32]) -> usize {
    let mut before = 0;
    for &index in path {
        let fields = ty.fields();
        before += fields[..index as usize].iter().map(|&field| leaves(field).len()).sum::<usize>();
        ty = fields[index as usize];
    }
    before
}
