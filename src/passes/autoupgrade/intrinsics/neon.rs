//! NEON's widening and narrowing arithmetic, which is now plain IR.
//!
//! A name's last letter says whether narrow operands are signed or unsigned:
//!
//! ```text
//! @llvm.arm.neon.vaddls(<8 x i8> %a, <8 x i8> %b)     add (sext %a to <8 x i16>), (sext %b to <8 x i16>)
//! ```

use super::row::{Row, Site};
use crate::emit::expr::ir_typed::IrExpr;
use crate::llvm::Value;

const LONG: &str = "Wide (Narrow, Narrow)";
const WIDE: &str = "Wide (Wide, Narrow)";
const ACCUMULATE: &str = "Wide (Wide, Narrow, Narrow)";
const HIGH_HALF: &str = "Narrow (Wide, Wide)";

pub const ROWS: &[Row] = &[
    Row::value("arm.neon.vmovn", "Narrow (Wide)", |x| x.ir_expr(0).zext_or_trunc(x.result_type()).value),
    Row::value("arm.neon.vmovls arm.neon.vmovlu", "Wide (Narrow)", |x| widened(x, 0).value),
    Row::value("arm.neon.vaddls arm.neon.vaddlu", LONG, add),
    Row::value("arm.neon.vaddws arm.neon.vaddwu", WIDE, add),
    Row::value("arm.neon.vsubls arm.neon.vsublu", LONG, subtract),
    Row::value("arm.neon.vsubws arm.neon.vsubwu", WIDE, subtract),
    Row::value("arm.neon.vmlals arm.neon.vmlalu", ACCUMULATE, multiply_and_add),
    Row::value("arm.neon.vmlsls arm.neon.vmlslu", ACCUMULATE, multiply_and_subtract),
    Row::value("arm.neon.vaddhn", HIGH_HALF, |x| high_half(x, x.ir_expr(0) + x.ir_expr(1))),
    Row::value("arm.neon.vsubhn", HIGH_HALF, |x| high_half(x, x.ir_expr(0) - x.ir_expr(1))),
];

/// An argument, extended to the result's type unless it has that already.
fn widened<'a>(site: &Site<'a>, index: usize) -> IrExpr<'a, 'a> {
    let argument = site.ir_expr(index);
    let is_signed = site.name.ends_with('s');
    if is_signed {
        argument.sext_or_trunc(site.result_type())
    } else {
        argument.zext_or_trunc(site.result_type())
    }
}

fn add<'a>(site: &Site<'a>) -> Value<'a> {
    (widened(site, 0) + widened(site, 1)).value
}

fn subtract<'a>(site: &Site<'a>) -> Value<'a> {
    (widened(site, 0) - widened(site, 1)).value
}

fn multiply_and_add<'a>(site: &Site<'a>) -> Value<'a> {
    (site.ir_expr(0) + widened(site, 1) * widened(site, 2)).value
}

fn multiply_and_subtract<'a>(site: &Site<'a>) -> Value<'a> {
    (site.ir_expr(0) - widened(site, 1) * widened(site, 2)).value
}

/// The upper half of each lane of `wide`, as the result's type.
fn high_half<'a>(site: &Site<'a>, wide: IrExpr<'a, 'a>) -> Value<'a> {
    let narrow_type = site.result_type();
    let shifted = wide >> wide.const_int(narrow_type.element_bits());
    shifted.zext_or_trunc(narrow_type).value
}
