//! In OpenCL C, an integer division by zero, or of the least integer by -1, gives an unspecified value. In
//! LLVM it is undefined behaviour, and CPUs trap. So such a divisor is replaced with 1:
//!
//! ```llvm
//! %q = udiv i32 %n, %d    ; becomes:  %is_unsafe = icmp eq i32 %d, 0
//!                         ;           %safe = select i1 %is_unsafe, i32 1, i32 %d
//!                         ;           %q = udiv i32 %n, %safe
//! ```
//!
//! The guard reads only the divisor. LLVM can therefore hoist it out of a loop if the divisor is invariant,
//! and fold it if the divisor's range is known.

use inkwell::IntPredicate::{EQ, ULT};

use crate::llvm::Opcode::{self, *};
use crate::llvm::{Builder, Function, Value};

pub fn guard_divisors(functions: &[Function]) -> bool {
    let instructions = functions.iter().copied().flat_map(Function::instructions);
    let divisions: Vec<_> = instructions.filter(|&instruction| needs_guard(instruction)).collect();
    for &division in &divisions {
        guard(division);
    }
    !divisions.is_empty()
}

fn needs_guard(instruction: Value) -> bool {
    let is_signed = match instruction.opcode() {
        Some(LLVMUDiv | LLVMURem) => false,
        Some(LLVMSDiv | LLVMSRem) => true,
        _ => return false,
    };
    let divisor = instruction.operand(1).expect("a division has two operands");
    !is_safe_constant(divisor, is_signed) && !is_guarded(divisor, is_signed)
}

fn guard(division: Value) {
    let builder = Builder::before(division);
    let opcode = division.opcode().expect("a division is an instruction");
    let [dividend, mut divisor] = operands_of(division, opcode).expect("a division has two operands");
    let ty = division.ty();
    // An `undef` lane could pass the test and still be zero in the division. Other scalars are not frozen,
    // because that would hide their range from LLVM.
    if ty.lanes().is_some() || divisor.is_undefined() {
        divisor = builder.freeze(divisor);
    }

    let is_unsafe = if matches!(opcode, LLVMUDiv | LLVMURem) {
        builder.icmp(EQ, divisor, ty.zero())
    } else {
        // Adding 1 maps -1 and 0 to 0 and 1, so that one unsigned comparison finds both.
        let incremented = builder.binary(LLVMAdd, divisor, ty.const_int(1));
        builder.icmp(ULT, incremented, ty.const_int(2))
    };
    let safe_divisor = builder.select(is_unsafe, ty.const_int(1), divisor);
    let mut result = builder.binary(opcode, dividend, safe_divisor);
    // A divisor of -1 has become 1. That gives the same remainder, but the quotient must be negated.
    if opcode == LLVMSDiv {
        let negated = builder.binary(LLVMSub, ty.zero(), result);
        let is_minus_one = builder.icmp(EQ, divisor, ty.const_int(-1));
        result = builder.select(is_minus_one, negated, result);
    }
    division.replace_all_uses_with(result);
    division.erase();
}

/// Whether `divisor` is a constant with no lane that is 0 or, in a signed division, -1.
fn is_safe_constant(divisor: Value, is_signed: bool) -> bool {
    let Some(lanes) = divisor.integer_lanes() else { return false };
    let lane_type = divisor.ty().element();
    let has_zero = lanes.contains(&lane_type.zero());
    let may_overflow = is_signed && lanes.contains(&lane_type.const_int(-1));
    !has_zero && !may_overflow
}

/// Whether `divisor` is the `select` that [`guard`] emits, so that a second run adds no second guard.
fn is_guarded(divisor: Value, is_signed: bool) -> bool {
    let ty = divisor.ty();
    let Some([condition, replacement, original]) = operands_of(divisor, LLVMSelect) else { return false };
    let Some([compared, bound]) = operands_of(condition, LLVMICmp) else { return false };
    let tests_for_unsafe_divisor = if is_signed {
        condition.int_predicate() == Some(ULT)
            && operands_of(compared, LLVMAdd) == Some([original, ty.const_int(1)])
            && bound == ty.const_int(2)
    } else {
        condition.int_predicate() == Some(EQ) && compared == original && bound == ty.zero()
    };
    tests_for_unsafe_divisor && replacement == ty.const_int(1)
}

/// The operands of `value`, if it has this opcode and `COUNT` of them.
fn operands_of<const COUNT: usize>(value: Value, opcode: Opcode) -> Option<[Value; COUNT]> {
    if value.opcode() != Some(opcode) {
        return None;
    }
    let operands: Vec<_> = value.operands().collect();
    operands.try_into().ok()
}
