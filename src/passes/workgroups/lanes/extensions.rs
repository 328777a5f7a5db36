//! The stride of an extended index, such as `sext(k * n + x)`.
//!
//! Kernels index with `int`, and the extension keeps the stride only if the lanes do not straddle the end of that
//! type. But an operation with `nsw` gives the true result in each active lane, so the extension moves through it
//! to its operands. Only `x` then needs a test, and one test serves every index that is made from it.

use super::batch::Batch;
use crate::llvm::Opcode::*;
use crate::llvm::{Type, Value};
use crate::passes::workgroups::divergence::shape::Shape;

/// How many operations the extension moves through, which keeps the time linear.
const MAX_DEPTH: u32 = 6;

impl<'c> Batch<'_, '_, 'c> {
    /// The first lane of a `sext` or a `zext`, and the condition under which its stride holds.
    pub fn extend_first(&self, extension: Value<'c>) -> (Value<'c>, Value<'c>) {
        let operand = extension.operand(0).expect("a cast has an operand");
        self.extend(operand, extension.ty(), extension.is_sign_extension(), MAX_DEPTH)
    }

    fn extend(&self, value: Value<'c>, to: Type<'c>, is_signed: bool, depth: u32) -> (Value<'c>, Value<'c>) {
        if let Some(&first) = self.extended.get(&value).filter(|first| is_signed && first.ty() == to) {
            return (first, self.flag(true));
        }
        let first = || self.builder.resize(self.first(value), to, is_signed);
        if self.shape(value) == Shape::Uniform {
            return (first(), self.flag(true));
        }
        let Some(opcode) = value.opcode().filter(|_| depth > 0 && self.is_true_arithmetic(value, is_signed))
        else {
            return (first(), self.both(self.holds(value), self.does_not_wrap(self.span(value), is_signed)));
        };
        let extend =
            |index| self.extend(value.operand(index).expect("it has two operands"), to, is_signed, depth - 1);
        let ((left, left_holds), (right, right_holds)) = (extend(0), extend(1));
        let opcode = if opcode == LLVMOr { LLVMAdd } else { opcode };
        (self.builder.binary(opcode, left, right), self.both(left_holds, right_holds))
    }

    /// Whether `value` cannot wrap, and has the stride that the same operation has on wider integers.
    fn is_true_arithmetic(&self, value: Value<'c>, is_signed: bool) -> bool {
        let is_linear = match value.opcode() {
            Some(LLVMAdd | LLVMSub | LLVMOr) => true,
            // The analysis takes a factor as signed.
            Some(LLVMMul) => is_signed && value.operand(1).is_some_and(Value::is_constant),
            Some(LLVMShl) => value.operand(1).is_some_and(Value::is_constant),
            _ => false,
        };
        is_linear && value.has_no_wrap(is_signed)
    }

    /// Extends a strided value ahead of its users, if an extension may move through one of them. Returns the
    /// condition under which its stride holds.
    pub fn extend_early(&mut self, value: Value<'c>) -> Value<'c> {
        let size = self.builder.int_type(self.run.target.pointer_bits());
        let is_narrow = value.ty().is_int() && value.ty().bits() < size.bits();
        let passes_extension =
            |user| self.is_true_arithmetic(user, true) && self.shape(user).stride().is_some();
        if !is_narrow || !value.users().any(passes_extension) {
            return self.flag(true);
        }
        let (first, holds) = self.extend(value, size, true, MAX_DEPTH);
        self.extended.insert(value, first);
        holds
    }
}
