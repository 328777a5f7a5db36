//! In OpenCL C, an integer division by zero, or of the least integer by -1, gives some value. In LLVM it is
//! undefined, and CPUs trap.
//!
//! ```llvm
//! %q = udiv i32 %n, %d    ; becomes:  %z = icmp eq i32 %d, 0
//!                         ;           %s = select i1 %z, i32 1, i32 %d
//!                         ;           %q = udiv i32 %n, %s
//! ```
//!
//! The tests read only the divisor. So they leave a loop if it does, and LLVM folds them where it knows enough.

use inkwell::IntPredicate::{EQ, ULT};
use inkwell::module::Module;

use crate::llvm::Opcode::{self, *};
use crate::llvm::{Builder, Function, ModuleExt, Value};

pub fn guard_divisors(module: &Module) -> bool {
    let needs_guard = |instruction: &Value| match instruction.opcode() {
        Some(LLVMUDiv | LLVMURem) => !is_safe(divisor(*instruction), false),
        Some(LLVMSDiv | LLVMSRem) => !is_safe(divisor(*instruction), true),
        _ => false,
    };
    let divisions: Vec<_> =
        module.definitions().flat_map(Function::instructions).filter(needs_guard).collect();
    divisions.iter().for_each(|&division| guard(division));
    !divisions.is_empty()
}

fn divisor(division: Value) -> Value {
    division.operand(1).expect("a division has two operands")
}

fn guard(division: Value) {
    let (builder, ty) = (Builder::before(division), division.ty());
    let operation = division.opcode().expect("a division is an instruction");
    let mut divisor = divisor(division);
    // A lane that was never written could otherwise pass the test, and still be zero. Freezing a scalar
    // would hide from LLVM what it knows of it.
    if ty.lanes().is_some() || divisor.is_undefined() {
        divisor = builder.freeze(divisor);
    }
    let is_unsafe = if matches!(operation, LLVMUDiv | LLVMURem) {
        builder.icmp(EQ, divisor, ty.zero())
    } else {
        builder.icmp(ULT, builder.binary(LLVMAdd, divisor, ty.const_int(1)), ty.const_int(2))
    };
    let dividend = division.operand(0).expect("a division has two operands");
    let mut result = builder.binary(operation, dividend, builder.select(is_unsafe, ty.const_int(1), divisor));
    // A remainder by -1 is that by 1, but the quotient has the other sign.
    if operation == LLVMSDiv {
        let negated = builder.binary(LLVMSub, ty.zero(), result);
        result = builder.select(builder.icmp(EQ, divisor, ty.const_int(-1)), negated, result);
    }
    division.replace_all_uses_with(result);
    division.erase();
}

/// Whether `divisor` is a harmless constant, or has a guard already.
fn is_safe(divisor: Value, is_signed: bool) -> bool {
    let ty = divisor.ty();
    if let Some(lanes) = divisor.integer_lanes() {
        let (zero, minus_one) = (ty.element().zero(), ty.element().const_int(-1));
        return lanes.into_iter().all(|lane| lane != zero && !(is_signed && lane == minus_one));
    }
    let Some([test, one, original]) = operands(divisor, LLVMSelect) else { return false };
    let Some([tested, limit]) = operands(test, LLVMICmp) else { return false };
    let is_our_test = if is_signed {
        test.int_predicate() == Some(ULT)
            && limit == ty.const_int(2)
            && operands(tested, LLVMAdd) == Some([original, ty.const_int(1)])
    } else {
        test.int_predicate() == Some(EQ) && limit == ty.zero() && tested == original
    };
    is_our_test && one == ty.const_int(1)
}

/// The operands of `value`, if it is such an operation.
fn operands<const COUNT: usize>(value: Value, operation: Opcode) -> Option<[Value; COUNT]> {
    (value.opcode() == Some(operation)).then(|| Vec::from_iter(value.operands()).try_into().ok())?
}
