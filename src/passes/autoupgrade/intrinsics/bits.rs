//! Bit counts and bit fields, on integers of any width; and `llvm.isunordered`.

use inkwell::{FloatPredicate, IntPredicate};

use super::row::{Row, Site};
use crate::emit::expr::ir_typed::IrExpr;
use crate::llvm::{Type, Value};

pub const ROWS: &[Row] = &[
    Row::value("ctpop", "iM (iN)", count_ones),
    Row::value("ctlz cttz", "iM (iN)", count_zeros),
    Row::value("part.select", "iN (iN, i32, i32)", select_part),
    Row::value("part.set", "iN (iN, iM, i32, i32)", set_part),
    Row::value("isunordered", "i1 (fN, fN)", is_unordered),
];

/// The result of a count could have another width than its operand.
fn count_ones<'a>(site: &Site<'a>) -> Value<'a> {
    let count = site.ir_expr(0).intrinsic("llvm.ctpop", &[]);
    count.zext_or_trunc(site.result_type()).value
}

fn count_zeros<'a>(site: &Site<'a>) -> Value<'a> {
    let zero_is_poison = site.builder.int_type(1).zero();
    let count = site.ir_expr(0).intrinsic(&format!("llvm.{}", site.name), &[zero_is_poison]);
    count.zext_or_trunc(site.result_type()).value
}

/// `llvm.part.select(whole, from, to)` extracts a bit field into the low bits.
///
/// ```text
/// part.select(0b0110_1000, 3, 6) = 0b1101        part.select(0b0110_1000, 6, 3) = 0b1011
/// ```
fn select_part<'a>(site: &Site<'a>) -> Value<'a> {
    let whole = site.ir_expr(0);
    let field = BitField::new(whole.ty(), site.ir_expr(1), site.ir_expr(2));
    field.low_bits_in_order(whole >> field.start).value
}

/// `llvm.part.set(whole, replacement, from, to)` puts the low bits of `replacement` into a bit field.
fn set_part<'a>(site: &Site<'a>) -> Value<'a> {
    let whole = site.ir_expr(0);
    let field = BitField::new(whole.ty(), site.ir_expr(2), site.ir_expr(3));
    let replacement = site.ir_expr(1).zext_or_trunc(whole.ty());
    let new_bits = field.low_bits_in_order(replacement) << field.start;
    let kept_bits = whole & !(field.low_mask << field.start);
    (kept_bits | new_bits).value
}

fn is_unordered<'a>(site: &Site<'a>) -> Value<'a> {
    site.expr(0).compare_floats(FloatPredicate::UNO, site.expr(1)).value
}

/// The bits between two indices, both included. If the first index is the larger, the bits are reversed.
struct BitField<'a> {
    /// The index of the lowest bit.
    start: IrExpr<'a, 'a>,
    /// The integer's width less the field's. Unlike the field's width, this is always a valid shift count.
    unused_bits: IrExpr<'a, 'a>,
    /// Ones in as many low bits as the field has.
    low_mask: IrExpr<'a, 'a>,
    is_reversed: IrExpr<'a, 'a>,
}

impl<'a> BitField<'a> {
    /// A field in an integer of type `ty`. The indices are `i32`.
    fn new(ty: Type<'a>, from: IrExpr<'a, 'a>, to: IrExpr<'a, 'a>) -> Self {
        let is_reversed = from.icmp(IntPredicate::UGT, to);
        let low = is_reversed.select(to, from);
        let high = is_reversed.select(from, to);
        let top_bit = from.const_int(ty.bits() - 1);
        let unused_bits = (top_bit - (high - low)).zext_or_trunc(ty);
        let start = low.zext_or_trunc(ty);
        let all_ones = start.const_int(-1);
        Self { start, unused_bits, low_mask: all_ones >> unused_bits, is_reversed }
    }

    /// As many low bits of `value` as the field has, reversed if the field is.
    fn low_bits_in_order(&self, value: IrExpr<'a, 'a>) -> IrExpr<'a, 'a> {
        let forwards = || value & self.low_mask;
        let backwards = || value.intrinsic("llvm.bitreverse", &[]) >> self.unused_bits;
        match self.is_reversed.value.as_const_int() {
            Some(0) => forwards(),
            Some(_) => backwards(),
            None => self.is_reversed.select(backwards(), forwards()),
        }
    }
}
