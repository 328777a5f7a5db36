//! Bit counts and bit fields.

use inkwell::{FloatPredicate, IntPredicate};

use super::Row;
use crate::llvm::Opcode::*;
use crate::llvm::{Builder, Value};

pub const ROWS: &[Row] = &[
    Row::value("ctpop", "iM (iN)", |b, x| {
        b.resize(b.intrinsic("llvm.ctpop", &[x[0].ty()], &[x[0]]), x.call.ty(), false)
    }),
    Row::value("ctlz cttz", "iM (iN)", |b, x| {
        let zero_is_poison = b.int_type(1).zero();
        let count = b.intrinsic(&format!("llvm.{}", x.name), &[x[0].ty()], &[x[0], zero_is_poison]);
        b.resize(count, x.call.ty(), false)
    }),
    Row::value("part.select", "iN (iN, i32, i32)", |b, x| {
        let field = Field::new(b, x[0], x[1], x[2]);
        field.oriented(b, b.binary(LLVMLShr, x[0], field.start))
    }),
    Row::value("part.set", "iN (iN, iM, i32, i32)", |b, x| {
        let field = Field::new(b, x[0], x[2], x[3]);
        let new = b.binary(LLVMShl, field.oriented(b, b.resize(x[1], x[0].ty(), false)), field.start);
        let outside = b.binary(LLVMXor, b.binary(LLVMShl, field.mask, field.start), x[0].ty().const_int(-1));
        b.binary(LLVMOr, b.binary(LLVMAnd, x[0], outside), new)
    }),
    Row::value("isunordered", "i1 (fN, fN)", |b, x| b.fcmp(FloatPredicate::UNO, x[0], x[1])),
];

/// The bits between two indices, both included. They count backwards if the first is the larger.
struct Field<'c> {
    start: Value<'c>,
    /// The bits of the integer less those of the field, which is always a valid shift.
    spare: Value<'c>,
    /// Ones in as many low bits as the field has.
    mask: Value<'c>,
    is_reversed: Value<'c>,
}

impl<'c> Field<'c> {
    fn new(b: &Builder<'c>, whole: Value<'c>, from: Value<'c>, to: Value<'c>) -> Self {
        let (ty, is_reversed) = (whole.ty(), b.icmp(IntPredicate::UGT, from, to));
        let (low, high) = (b.select(is_reversed, to, from), b.select(is_reversed, from, to));
        let spare =
            b.resize(b.binary(LLVMSub, b.i32(ty.bits() - 1), b.binary(LLVMSub, high, low)), ty, false);
        Self {
            start: b.resize(low, ty, false),
            spare,
            mask: b.binary(LLVMLShr, ty.const_int(-1), spare),
            is_reversed,
        }
    }

    /// As many low bits of `value` as the field has, in the field's direction.
    fn oriented(&self, b: &Builder<'c>, value: Value<'c>) -> Value<'c> {
        let forwards = || b.binary(LLVMAnd, value, self.mask);
        let backwards =
            || b.binary(LLVMLShr, b.intrinsic("llvm.bitreverse", &[value.ty()], &[value]), self.spare);
        match self.is_reversed.as_const_int() {
            Some(0) => forwards(),
            Some(_) => backwards(),
            None => b.select(self.is_reversed, backwards(), forwards()),
        }
    }
}
