//! How a value changes from one lane of a batch to the next.

use crate::device::work_item::Primitive;
use crate::llvm::Opcode::*;
use crate::llvm::{Memory, Target, Value};

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Shape {
    Uniform,
    /// An integer or a pointer that grows by `stride` from lane to lane, wrapping as its type does. The address
    /// of `a[2 * get_global_id(0)]` has stride 8 if `a` holds floats.
    ///
    /// Unless it `is_certain`, that is only what is likely, and a test at run time tells. For example, the `sext`
    /// of an index keeps its stride unless the lanes straddle the greatest `int`, and `min(i, n)` keeps it except
    /// at the edge.
    Strided {
        stride: i64,
        is_certain: bool,
    },
    Varying,
}

impl Shape {
    pub const CONSECUTIVE: Self = Self::Strided { stride: 1, is_certain: true };

    pub fn stride(self) -> Option<i64> {
        match self {
            Self::Uniform => Some(0),
            Self::Strided { stride, .. } => Some(stride),
            Self::Varying => None,
        }
    }

    pub fn is_certain(self) -> bool {
        matches!(self, Self::Uniform | Self::Strided { is_certain: true, .. })
    }

    /// The shape of a value that, in all lanes at once, is one or the other.
    pub fn join(self, other: Self) -> Self {
        match self.stride() {
            _ if self == other => self,
            Some(stride) if other.stride() == Some(stride) => {
                Self::Strided { stride, is_certain: self.is_certain() && other.is_certain() }
            }
            _ => Self::Varying,
        }
    }
}

/// The intrinsics that clamp an index on one side.
pub const CLAMPS: [&str; 4] = ["llvm.smin", "llvm.smax", "llvm.umin", "llvm.umax"];

/// The name of the intrinsic that `instruction` calls, without the suffixes of its types.
pub fn intrinsic_among(instruction: Value, names: &[&'static str]) -> Option<&'static str> {
    let callee = instruction.as_call()?.callee().name();
    let is_called = |name: &&str| callee.strip_prefix(name).is_some_and(|rest| rest.starts_with('.'));
    names.iter().copied().find(is_called)
}

/// The rules by which an instruction's shape follows from its operands'.
#[derive(Clone, Copy)]
pub struct Rules<'a> {
    pub target: Target<'a>,
    pub lanes: u32,
}

impl Rules<'_> {
    /// `instruction` is no phi, and `operands` has the shape of each operand.
    pub fn shape_of(self, instruction: Value, operands: &[Shape]) -> Shape {
        if runs_for_each_lane(instruction) {
            return Shape::Varying;
        }
        if operands.iter().all(|&shape| shape == Shape::Uniform) {
            return Shape::Uniform;
        }
        let Some((stride, always_holds)) = self.stride_of(instruction, operands) else {
            return Shape::Varying;
        };
        // The tests at run time assume that the lanes span less than half of the type's range.
        let span = i128::from(stride).abs() * i128::from(self.lanes);
        if !matches!(self.bits(instruction), 8..=64) || span >= 1 << (self.bits(instruction) - 1) {
            return Shape::Varying;
        }
        Shape::Strided { stride, is_certain: always_holds && operands.iter().all(|shape| shape.is_certain()) }
    }

    /// The width of a scalar integer or pointer, or 0.
    fn bits(self, value: Value) -> u32 {
        match value.ty() {
            ty if ty.address_space().is_some() => 8 * self.target.size_of(ty) as u32,
            ty if ty.is_int() && ty.lanes().is_none() => ty.bits(),
            _ => 0,
        }
    }

    /// The result's stride, and whether it holds whenever those of the operands do.
    fn stride_of(self, instruction: Value, operands: &[Shape]) -> Option<(i64, bool)> {
        let opcode = instruction.opcode()?;
        let stride = |index: usize| operands[index].stride();
        let constant = instruction.operand(1).and_then(Value::as_const_int);
        match opcode {
            LLVMAdd => Some((stride(0)?.checked_add(stride(1)?)?, true)),
            LLVMSub => Some((stride(0)?.checked_sub(stride(1)?)?, true)),
            LLVMMul if stride(0) == Some(0) && stride(1) == Some(0) => Some((0, true)),
            LLVMShl if stride(0) == Some(0) && operands[1] == Shape::Uniform => Some((0, true)),
            LLVMMul => {
                let unused_bits = 64 - self.bits(instruction).clamp(1, 64);
                let factor = (constant? as i64) << unused_bits >> unused_bits;
                Some((stride(0)?.checked_mul(factor)?, true))
            }
            LLVMShl => Some((stride(0)?.checked_mul(1 << constant.filter(|&count| count < 63)?)?, true)),
            LLVMTrunc | LLVMFreeze => Some((stride(0)?, true)),
            LLVMPtrToInt if self.bits(instruction) <= self.bits(instruction.operand(0)?) => {
                Some((stride(0)?, true))
            }
            LLVMSExt | LLVMZExt => Some((stride(0)?, false)),
            LLVMGetElementPtr => Some((self.stride_of_address(instruction, operands)?, true)),
            LLVMSelect => {
                // Lanes that choose different pointers may be in different objects.
                let is_uniform = operands[0] == Shape::Uniform;
                if is_uniform && stride(1) == Some(0) && stride(2) == Some(0) {
                    return Some((0, true));
                }
                let likely = [stride(1), stride(2)].into_iter().flatten().find(|&stride| stride != 0)?;
                let arms_agree = stride(1) == stride(2);
                let is_usable = instruction.ty().is_int() || is_uniform && arms_agree;
                is_usable.then_some((likely, is_uniform && arms_agree))
            }
            _ => self.stride_beside_uniform(instruction, operands),
        }
    }

    /// The operations that keep a stride only with a uniform second operand, and mostly only for some values.
    fn stride_beside_uniform(self, instruction: Value, operands: &[Shape]) -> Option<(i64, bool)> {
        let opcode = instruction.opcode()?;
        let is_clamp = intrinsic_among(instruction, &CLAMPS).is_some();
        let commutes = is_clamp || matches!(opcode, LLVMAnd | LLVMOr | LLVMXor);
        let (stride, uniform_position) = match operands {
            [first, Shape::Uniform, ..] => (first.stride()?, 1),
            [Shape::Uniform, second, ..] if commutes => (second.stride()?, 0),
            _ => return None,
        };
        if is_clamp {
            return Some((stride, false));
        }
        let constant = instruction.operand(uniform_position)?.as_const_int();
        let stride_bits = u64::try_from(stride).ok()?;
        let span = stride_bits.checked_mul(u64::from(self.lanes) - 1)?;
        // The bits that differ between the lanes even where no carry leaves them.
        let lowest_bit = stride_bits & stride_bits.wrapping_neg();
        let lane_bits = span.checked_next_power_of_two()?.wrapping_sub(1) & lowest_bit.wrapping_neg() | span;
        let exceeds_span = |divisor: Option<u64>| divisor.is_none_or(|divisor| divisor > span);
        match opcode {
            LLVMAnd if constant.is_none_or(|mask| mask & lane_bits == lane_bits) => Some((stride, false)),
            LLVMOr | LLVMXor if constant.is_none_or(|bits| bits & lane_bits == 0) => {
                let is_below_stride = constant.is_some_and(|bits| bits < lowest_bit);
                Some((stride, is_below_stride))
            }
            LLVMAShr | LLVMLShr if constant.is_none() => Some((0, false)),
            LLVMAShr | LLVMLShr => {
                let count = constant.filter(|&count| count < 63)?;
                if u64::from(stride.trailing_zeros()) >= count {
                    Some((stride >> count, false))
                } else {
                    exceeds_span(Some(1 << count)).then_some((0, false))
                }
            }
            LLVMUDiv | LLVMSDiv if exceeds_span(constant) => Some((0, false)),
            LLVMURem | LLVMSRem if exceeds_span(constant) => Some((stride, false)),
            _ => None,
        }
    }

    fn stride_of_address(self, address: Value, operands: &[Shape]) -> Option<i64> {
        let mut stride = operands[0].stride()?;
        let mut indexed = address.indexed_type();
        for (position, index) in address.operands().enumerate().skip(1) {
            if position > 1 {
                let is_struct = indexed.is_aggregate() && indexed.array_length().is_none();
                let part = if is_struct { index.as_const_int()? as usize } else { 0 };
                indexed = indexed.parts()[part];
            }
            if operands[position] == Shape::Uniform {
                continue;
            }
            // A narrower index is extended, and so may wrap apart from the address.
            if self.bits(index) != self.bits(address) {
                return None;
            }
            let size = i64::try_from(self.target.size_of(indexed)).ok()?;
            stride = stride.checked_add(operands[position].stride()?.checked_mul(size)?)?;
        }
        Some(stride)
    }
}

/// Whether each work-item must run `instruction` itself, even if all give it the same operands.
pub fn runs_for_each_lane(instruction: Value) -> bool {
    if let Some(call) = instruction.as_call() {
        let may_differ = call.memory() != Memory::None || call.target().is_none();
        return may_differ || Primitive::called_by(instruction).is_some();
    }
    instruction.is_atomic_update()
        || instruction.is_atomic_or_volatile()
        || instruction.opcode() == Some(LLVMAlloca)
}

pub fn is_division(instruction: Value) -> bool {
    matches!(instruction.opcode(), Some(LLVMUDiv | LLVMSDiv | LLVMURem | LLVMSRem))
}
