//! NEON's widening and narrowing arithmetic. A name's last letter says whether it is signed.

use super::{Row, Site};
use crate::llvm::Opcode::{self, *};
use crate::llvm::{Builder, Value};

const LONG: &str = "Wide (Narrow, Narrow)";
const WIDE: &str = "Wide (Wide, Narrow)";
const ACCUMULATING: &str = "Wide (Wide, Narrow, Narrow)";
const HIGH_HALF: &str = "Narrow (Wide, Wide)";

pub const ROWS: &[Row] = &[
    Row::value("arm.neon.vmovn", "Narrow (Wide)", |b, x| b.resize(x[0], x.call.ty(), false)),
    Row::value("arm.neon.vmovls arm.neon.vmovlu", "Wide (Narrow)", |b, x| widened(b, x, 0)),
    Row::value("arm.neon.vaddls arm.neon.vaddlu", LONG, |b, x| widely(b, x, LLVMAdd, 0)),
    Row::value("arm.neon.vaddws arm.neon.vaddwu", WIDE, |b, x| widely(b, x, LLVMAdd, 0)),
    Row::value("arm.neon.vsubls arm.neon.vsublu", LONG, |b, x| widely(b, x, LLVMSub, 0)),
    Row::value("arm.neon.vsubws arm.neon.vsubwu", WIDE, |b, x| widely(b, x, LLVMSub, 0)),
    Row::value("arm.neon.vmlals arm.neon.vmlalu", ACCUMULATING, |b, x| {
        b.binary(LLVMAdd, x[0], widely(b, x, LLVMMul, 1))
    }),
    Row::value("arm.neon.vmlsls arm.neon.vmlslu", ACCUMULATING, |b, x| {
        b.binary(LLVMSub, x[0], widely(b, x, LLVMMul, 1))
    }),
    Row::value("arm.neon.vaddhn", HIGH_HALF, |b, x| high_half(b, x, LLVMAdd)),
    Row::value("arm.neon.vsubhn", HIGH_HALF, |b, x| high_half(b, x, LLVMSub)),
];

fn widened<'c>(b: &Builder<'c>, x: &Site<'_, 'c>, operand: usize) -> Value<'c> {
    b.resize(x[operand], x.call.ty(), x.name.ends_with('s'))
}

/// Combines the operand `first` and the next, at the width of the result.
fn widely<'c>(b: &Builder<'c>, x: &Site<'_, 'c>, operation: Opcode, first: usize) -> Value<'c> {
    b.binary(operation, widened(b, x, first), widened(b, x, first + 1))
}

fn high_half<'c>(b: &Builder<'c>, x: &Site<'_, 'c>, operation: Opcode) -> Value<'c> {
    let half = x[0].ty().const_int(x.call.ty().element_bits().into());
    b.resize(b.binary(LLVMLShr, b.binary(operation, x[0], x[1]), half), x.call.ty(), false)
}
