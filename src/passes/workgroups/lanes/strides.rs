//! The scalar side of strided values: the first lane, and the test that the stride holds.
//!
//! [`Rules`](crate::passes::workgroups::divergence::shape::Rules) says which stride each operation is likely to
//! have. This module gives the condition under which it has it.

use inkwell::IntPredicate::{self, EQ, NE, SGE, SGT, SLE, SLT, UGE, UGT, ULE};

use super::batch::{Batch, Strided, Widened};
use crate::llvm::Opcode::*;
use crate::llvm::{Type, Value};
use crate::passes::workgroups::divergence::assumptions::Early;
use crate::passes::workgroups::divergence::shape::{CLAMPS, Shape, intrinsic_among, is_division};

impl<'c> Batch<'_, '_, 'c> {
    /// A value whose stride is certain.
    pub fn stride_from(&self, first: Value<'c>, stride: i64) -> Strided<'c> {
        let ty = self.offset_type(first);
        let steps =
            Vec::from_iter((0..self.lanes).map(|lane| ty.const_int(i128::from(lane) * i128::from(stride))));
        self.offset_from(first, self.flag(true), Value::const_vector(&steps))
    }

    pub fn offset_from(&self, first: Value<'c>, holds: Value<'c>, offsets: Value<'c>) -> Strided<'c> {
        let vector = match first.ty().address_space() {
            Some(_) => self.builder.offset_address(first, offsets),
            None => self.builder.binary(LLVMAdd, self.splat(first), offsets),
        };
        Strided { first, holds, offsets, vector, fails_often: false }
    }

    pub fn offset_type(&self, first: Value<'c>) -> Type<'c> {
        if first.ty().is_int() { first.ty() } else { self.builder.int_type(self.run.target.pointer_bits()) }
    }

    /// `value` is uniform or strided.
    pub fn strided(&self, value: Value<'c>) -> Strided<'c> {
        match self.values.get(&value) {
            Some(Widened::Strided(strided)) => *strided,
            _ => self.stride_from(self.uniform(value).expect("the value is not varying"), 0),
        }
    }

    pub fn first(&self, value: Value<'c>) -> Value<'c> {
        self.uniform(value).unwrap_or_else(|| self.strided(value).first)
    }

    pub fn holds(&self, value: Value<'c>) -> Value<'c> {
        if self.shape(value).is_certain() { self.flag(true) } else { self.strided(value).holds }
    }

    pub fn widen_strided(&self, instruction: Value<'c>, stride: i64, is_certain: bool) -> Strided<'c> {
        if is_certain {
            return self.stride_from(self.first_of(instruction), stride);
        }
        let (first, holds) = if instruction.opcode() == Some(LLVMSelect) {
            self.select_first(instruction, stride)
        } else if matches!(instruction.opcode(), Some(LLVMSExt | LLVMZExt)) {
            self.extend_first(instruction)
        } else {
            let first = self.first_of(instruction);
            let inherited =
                instruction.operands().fold(self.flag(true), |all, one| self.both(all, self.holds(one)));
            (first, self.both(inherited, self.keeps_stride(instruction, first)))
        };
        let has_uniform_period = (is_division(instruction)
            || matches!(instruction.opcode(), Some(LLVMAnd | LLVMOr | LLVMXor | LLVMAShr | LLVMLShr)))
            && !instruction.operands().any(Value::is_constant);
        let inherits =
            |operand| matches!(self.values.get(&operand), Some(Widened::Strided(own)) if own.fails_often);
        let follows_flag = instruction.opcode() == Some(LLVMSelect)
            && instruction.operand(0).is_some_and(|flag| self.uniform(flag).is_some());
        let fails_often = has_uniform_period || follows_flag || instruction.operands().any(inherits);
        if let Some(source) = self.shifted_operand(instruction) {
            return Strided { fails_often, ..self.offset_from(first, holds, self.strided(source).offsets) };
        }

        let in_general = || self.widen_varying(instruction);
        let vector = if is_division(instruction) {
            self.builder.if_likely(holds, || vec![self.stride_from(first, stride).vector], in_general)[0]
        } else {
            in_general()[0]
        };
        let as_integers =
            |lanes| self.builder.cast(LLVMPtrToInt, lanes, self.offset_type(first).vector(self.lanes));
        let offsets = self.builder.binary(LLVMSub, as_integers(vector), as_integers(self.splat(first)));
        Strided { first, holds, offsets, vector, fails_often }
    }

    /// Widens an instruction before the region starts. Returns the condition under which it has its shape.
    pub fn widen_early(&self, early: Early<'c>) -> (Widened<'c>, Value<'c>) {
        let instruction = early.instruction;
        if instruction.operands().all(|operand| self.uniform(operand).is_some()) {
            return (Widened::Uniform(self.run_once(instruction)), self.flag(true));
        }
        let stride = early.shape.stride().expect("it is not varying");
        let (first, holds) = if instruction.opcode() == Some(LLVMSelect) {
            self.select_first(instruction, stride)
        } else if matches!(instruction.opcode(), Some(LLVMSExt | LLVMZExt)) {
            self.extend_first(instruction)
        } else {
            let first = self.first_of(instruction);
            let holds = match instruction.int_predicate() {
                Some(predicate) => self.lanes_agree(instruction, predicate, first),
                None if early.is_assumed => self.keeps_stride(instruction, first),
                None => self.flag(true),
            };
            (first, holds)
        };
        match early.shape {
            Shape::Uniform => (Widened::Uniform(first), holds),
            _ => (Widened::Strided(self.stride_from(first, stride)), holds),
        }
    }

    /// Whether a comparison of strided integers gives in all lanes the `result` that it gives in the first.
    fn lanes_agree(&self, comparison: Value<'c>, predicate: IntPredicate, result: Value<'c>) -> Value<'c> {
        let builder = self.builder;
        let [left, right] =
            [0, 1].map(|index| self.span(comparison.operand(index).expect("it has two operands")));
        if matches!(predicate, EQ | NE) {
            // The side that grows faster must not catch up with the other.
            let (faster, slower) = if left.length > right.length { (left, right) } else { (right, left) };
            let lead = builder.binary(LLVMSub, slower.first, faster.first);
            let gain = faster.length - slower.length;
            return if gain == 0 {
                self.flag(true)
            } else {
                builder.icmp(UGT, lead, lead.ty().const_int(gain))
            };
        }
        // Two straight lines cross at most once.
        let is_signed = matches!(predicate, SLT | SLE | SGT | SGE);
        let are_straight =
            self.both(self.does_not_wrap(left, is_signed), self.does_not_wrap(right, is_signed));
        let in_last = builder.icmp(predicate, self.last(left), self.last(right));
        self.both(are_straight, builder.icmp(EQ, result, in_last))
    }

    pub fn span(&self, value: Value<'c>) -> Span<'c> {
        let stride = self.shape(value).stride().expect("the value is not varying");
        Span { first: self.first(value), length: i128::from(stride) * i128::from(self.lanes - 1) }
    }

    fn last(&self, lanes: Span<'c>) -> Value<'c> {
        self.with_constant(LLVMAdd, lanes.first, lanes.length)
    }

    /// The operand to which `instruction` adds something uniform, if that is all it does.
    fn shifted_operand(&self, instruction: Value<'c>) -> Option<Value<'c>> {
        let mut strided =
            instruction.operands().enumerate().filter(|&(_, value)| self.uniform(value).is_none());
        let (position, operand) = strided.next()?;
        let is_shift = match instruction.opcode()? {
            LLVMAdd => true,
            LLVMSub | LLVMGetElementPtr => position == 0,
            _ => false,
        };
        (is_shift && strided.next().is_none()).then_some(operand)
    }

    /// The operation on the first lanes. That lane may be inactive, so nothing may trap or be poison.
    fn first_of(&self, instruction: Value<'c>) -> Value<'c> {
        let operands = Vec::from_iter(instruction.operands().map(|operand| self.first(operand)));
        if let Some(clamp) = intrinsic_among(instruction, &CLAMPS) {
            return self.builder.intrinsic(clamp, &[instruction.ty()], &operands[..2]);
        }
        // The stride of a division holds only where both operands are positive.
        match instruction.opcode() {
            Some(LLVMSDiv | LLVMUDiv) => {
                self.builder.binary(LLVMUDiv, operands[0], self.nonzero(operands[1]))
            }
            Some(LLVMSRem | LLVMURem) => {
                self.builder.binary(LLVMURem, operands[0], self.nonzero(operands[1]))
            }
            _ => {
                let first = self.builder.copy_of(instruction, &operands);
                first.drop_poison_flags();
                first
            }
        }
    }

    /// A division may be tested early, where the region would not have made it.
    fn nonzero(&self, divisor: Value<'c>) -> Value<'c> {
        let ty = divisor.ty();
        self.builder.intrinsic("llvm.umax", &[ty], &[self.builder.freeze(divisor), ty.const_int(1)])
    }

    /// A `select` has the stride of an arm if all active lanes take that arm.
    fn select_first(&self, select: Value<'c>, stride: i64) -> (Value<'c>, Value<'c>) {
        let builder = self.builder;
        let [condition, if_true, if_false] =
            [0, 1, 2].map(|index| select.operand(index).expect("it is a select"));
        let (all_true, all_false) = match self.uniform(condition) {
            Some(condition) => (condition, self.flag(true)),
            None => {
                // A `select` may have a poison condition as long as nothing depends on its result.
                let taken = self.active_where(builder.freeze(self.vector(condition)));
                (self.are_equal(taken, self.mask), self.are_equal(taken, taken.ty().zero()))
            }
        };
        let arm = |value: Value<'c>| match self.shape(value).stride() {
            Some(own) if own == stride => (self.first(value), self.holds(value)),
            _ => (value.ty().zero(), self.flag(false)),
        };
        let ((true_first, true_holds), (false_first, false_holds)) = (arm(if_true), arm(if_false));
        let holds = builder.select(all_true, true_holds, self.both(all_false, false_holds));
        (builder.select(all_true, true_first, false_first), holds)
    }

    /// Whether `instruction`, whose first lane is `result`, has its stride, given that its operands have theirs.
    fn keeps_stride(&self, instruction: Value<'c>, result: Value<'c>) -> Value<'c> {
        let builder = self.builder;
        let mut operands = Vec::from_iter(instruction.operands());
        if self.shape(operands[0]) == Shape::Uniform {
            operands.swap(0, 1);
        }
        let stride = self.shape(operands[0]).stride().expect("the operand is strided");
        if stride == 0 {
            return self.flag(true);
        }
        let lanes = self.span(operands[0]);
        let last = || self.last(lanes);
        let other = || self.first(operands[1]);

        if let Some(clamp) = intrinsic_among(instruction, &CLAMPS) {
            let clamped_last = builder.intrinsic(clamp, &[result.ty()], &[last(), other()]);
            let is_unclamped =
                self.both(builder.icmp(EQ, result, lanes.first), builder.icmp(EQ, clamped_last, last()));
            return self.both(self.does_not_wrap(lanes, clamp.starts_with("llvm.s")), is_unclamped);
        }
        match instruction.opcode().expect("it is an instruction") {
            opcode @ (LLVMSExt | LLVMZExt) => self.does_not_wrap(lanes, opcode == LLVMSExt),
            opcode @ (LLVMAShr | LLVMLShr) => {
                let does_not_wrap = self.does_not_wrap(lanes, opcode == LLVMAShr);
                if self.shape(instruction).stride() != Some(0) {
                    return does_not_wrap;
                }
                self.both(does_not_wrap, builder.icmp(EQ, result, builder.binary(opcode, last(), other())))
            }
            opcode @ (LLVMUDiv | LLVMURem | LLVMSDiv | LLVMSRem) => {
                let remainder = builder.binary(LLVMURem, lanes.first, self.nonzero(other()));
                let to_next_multiple = builder.binary(LLVMSub, other(), remainder);
                let has_one_quotient =
                    builder.icmp(UGT, to_next_multiple, result.ty().const_int(lanes.length));
                let is_in_range = if matches!(opcode, LLVMUDiv | LLVMURem) {
                    self.does_not_wrap(lanes, false)
                } else {
                    let greatest = (1 << (result.ty().bits() - 1)) - 1 - lanes.length;
                    let is_positive = builder.icmp(SGT, other(), result.ty().zero());
                    self.both(builder.icmp(ULE, lanes.first, result.ty().const_int(greatest)), is_positive)
                };
                self.both(is_in_range, has_one_quotient)
            }
            LLVMAnd => match other().as_const_int() {
                // A remainder by a power of two, which is also how LLVM writes the `zext` of a `trunc`.
                Some(mask) if mask.wrapping_add(1).is_power_of_two() && i128::from(mask) >= lanes.length => {
                    builder.icmp(ULE, result, result.ty().const_int(i128::from(mask) - lanes.length))
                }
                _ => {
                    let changing = self.changing_bits(lanes, stride);
                    builder.icmp(EQ, builder.binary(LLVMAnd, changing, other()), changing)
                }
            },
            LLVMOr | LLVMXor => {
                let touched = builder.binary(LLVMAnd, self.changing_bits(lanes, stride), other());
                builder.icmp(EQ, touched, result.ty().zero())
            }
            _ => self.flag(true),
        }
    }

    pub fn does_not_wrap(&self, lanes: Span<'c>, is_signed: bool) -> Value<'c> {
        if lanes.length == 0 {
            return self.flag(true);
        }
        let ty = lanes.first.ty();
        let least = if is_signed { -(1 << (ty.bits() - 1)) } else { 0 };
        let greatest = least + (1 << ty.bits()) - 1;
        let (predicate, end) = match (lanes.length > 0, is_signed) {
            (true, true) => (SLE, greatest),
            (true, false) => (ULE, greatest),
            (false, true) => (SGE, least),
            (false, false) => (UGE, least),
        };
        self.builder.icmp(predicate, lanes.first, ty.const_int(end - lanes.length))
    }

    /// The bits that may differ between lanes: from the lowest of the positive `stride`, up to the highest in which
    /// the first and the last lane differ.
    fn changing_bits(&self, lanes: Span<'c>, stride: i64) -> Value<'c> {
        let (builder, ty) = (self.builder, lanes.first.ty());
        let difference = builder.binary(LLVMXor, lanes.first, self.last(lanes));
        let same_bits = builder.intrinsic("llvm.ctlz", &[ty], &[difference, self.flag(true)]);
        let up_to_highest = builder.binary(LLVMLShr, ty.const_int(-1), same_bits);
        self.with_constant(LLVMAnd, up_to_highest, -(stride & -stride))
    }
}

/// The values of a strided integer, from `first` to `first + length`.
#[derive(Clone, Copy)]
pub struct Span<'c> {
    first: Value<'c>,
    length: i128,
}
