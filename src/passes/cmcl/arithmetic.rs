//! The builtins that compute on scalars and vectors, as plain IR.

use inkwell::{FloatPredicate, IntPredicate};

use super::site::Site;
use crate::emit::calls::Lowered;
use crate::emit::expr::ir_typed::IrExpr;
use crate::llvm::{FastMath, Value};

/// Calls `intrinsic` with all operands but the last, which says whether the call gets the `fast` flag.
pub fn call_maybe_fast<'c>(site: &Site<'_, 'c>, intrinsic: &str) -> Value<'c> {
    let last = site.operands.len() - 1;
    let is_fast = site.constant(last) != 0;
    if is_fast {
        site.builder.set_fast_math(FastMath::ALL);
    }
    site.call_llvm(intrinsic, &site.operands[..last])
}

pub fn select<'c>(site: &Site<'_, 'c>) -> Lowered<'c> {
    Ok(Some(site.mask(0).select(site.operand(1), site.operand(2)).value))
}

pub fn all<'c>(site: &Site<'_, 'c>) -> Lowered<'c> {
    reduce_nonzero_lanes(site, "llvm.vector.reduce.and")
}

pub fn any<'c>(site: &Site<'_, 'c>) -> Lowered<'c> {
    reduce_nonzero_lanes(site, "llvm.vector.reduce.or")
}

fn reduce_nonzero_lanes<'c>(site: &Site<'_, 'c>, reduction: &str) -> Lowered<'c> {
    let bytes = site.operand(0);
    let is_nonzero = bytes.icmp(IntPredicate::NE, bytes.const_int(0));
    Ok(Some(is_nonzero.intrinsic(reduction, &[]).value))
}

pub fn leading_zeros<'c>(site: &Site<'_, 'c>) -> Lowered<'c> {
    let zero_is_poison = site.builder.int_type(1).zero();
    Ok(Some(site.call_llvm("llvm.ctlz", &[site.operands[0], zero_is_poison])))
}

pub fn absolute<'c>(site: &Site<'_, 'c>) -> Lowered<'c> {
    let int_min_is_poison = site.builder.int_type(1).zero();
    Ok(Some(site.call_llvm("llvm.abs", &[site.operands[0], int_min_is_poison])))
}

/// The result has 32 bits in each lane, whatever the operand has.
pub fn count_bits<'c>(site: &Site<'_, 'c>) -> Lowered<'c> {
    let widened = site.operand(0).zext_or_trunc(site.call.ty());
    Ok(Some(site.call_llvm("llvm.ctpop", &[widened.value])))
}

/// `addc(&sum, left, right)` returns the carry.
pub fn add_with_carry<'c>(site: &Site<'_, 'c>) -> Lowered<'c> {
    let sum_and_carry = site.call_llvm("llvm.uadd.with.overflow", &site.operands[1..]);
    site.store_second_result(site.builder.extract_field(sum_and_carry, 0));
    let carry = site.expr(site.builder.extract_field(sum_and_carry, 1));
    Ok(Some(carry.zext_or_trunc(site.call.ty()).value))
}

pub fn divide<'c>(site: &Site<'_, 'c>) -> Lowered<'c> {
    Ok(Some(site.operand(0).fdiv(site.operand(1)).value))
}

pub fn reciprocal<'c>(site: &Site<'_, 'c>) -> Lowered<'c> {
    Ok(Some(one_over(site.operand(0)).value))
}

pub fn reciprocal_sqrt<'c>(site: &Site<'_, 'c>) -> Lowered<'c> {
    let root = site.expr(site.call_llvm("llvm.sqrt", &site.operands));
    Ok(Some(one_over(root).value))
}

/// `invm(&flags, dividend, divisor)` is the first step of an IEEE division. It returns the quotient, and
/// flags the lanes where that is zero, infinite or NaN, for the caller to skip its refinement steps.
pub fn divide_with_flags<'c>(site: &Site<'_, 'c>) -> Lowered<'c> {
    let quotient = site.operand(1).fdiv(site.operand(2));
    let magnitude = site.expr(site.call_llvm("llvm.fabs", &[quotient.value]));
    site.store_flags(is_not_positive_finite(magnitude));
    Ok(Some(quotient.value))
}

/// `mrsqrt(&flags, x)` is the first step of an IEEE square root, and returns 1/sqrt(x). It flags the lanes
/// where x is not positive and finite, and in those it returns sqrt(x) itself, as Intel's hardware does.
pub fn reciprocal_sqrt_with_flags<'c>(site: &Site<'_, 'c>) -> Lowered<'c> {
    let root = site.expr(site.call_llvm("llvm.sqrt", &site.operands[1..]));
    let is_special = is_not_positive_finite(site.operand(1));
    site.store_flags(is_special);
    Ok(Some(is_special.select(root, one_over(root)).value))
}

fn one_over<'b, 'c>(divisor: IrExpr<'b, 'c>) -> IrExpr<'b, 'c> {
    divisor.const_float(1.0).fdiv(divisor)
}

fn is_not_positive_finite<'b, 'c>(number: IrExpr<'b, 'c>) -> IrExpr<'b, 'c> {
    let is_at_most_zero_or_nan = number.fcmp(FloatPredicate::ULE, number.const_float(0.0));
    let is_infinite = number.fcmp(FloatPredicate::OEQ, number.const_float(f64::INFINITY));
    is_at_most_zero_or_nan | is_infinite
}
