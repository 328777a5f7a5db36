//! Builtins that compute lane by lane, as plain IR.

use inkwell::{FloatPredicate, IntPredicate};

use super::site::Site;
use crate::emit::calls::Lowered;
use crate::llvm::{FastMath, Opcode, Value};

/// For a builtin whose last operand allows an approximation.
pub fn maybe_fast<'c>(site: &Site<'_, 'c>, intrinsic: &str) -> Value<'c> {
    let flag = site.operands.len() - 1;
    if site.constant(flag) != 0 {
        site.builder.set_fast_math(FastMath::ALL);
    }
    site.call_llvm(intrinsic, &site.operands[..flag])
}

pub fn select<'c>(site: &Site<'_, 'c>) -> Lowered<'c> {
    Ok(Some(site.builder.select(site.mask(0), site.operands[1], site.operands[2])))
}

pub fn all<'c>(site: &Site<'_, 'c>) -> Lowered<'c> {
    reduce_nonzero(site, "llvm.vector.reduce.and")
}

pub fn any<'c>(site: &Site<'_, 'c>) -> Lowered<'c> {
    reduce_nonzero(site, "llvm.vector.reduce.or")
}

fn reduce_nonzero<'c>(site: &Site<'_, 'c>, reduction: &str) -> Lowered<'c> {
    let nonzero = site.builder.icmp(IntPredicate::NE, site.operands[0], site.operands[0].ty().zero());
    Ok(Some(site.builder.intrinsic(reduction, &[nonzero.ty()], &[nonzero])))
}

pub fn leading_zeros<'c>(site: &Site<'_, 'c>) -> Lowered<'c> {
    never_poison(site, "llvm.ctlz")
}

pub fn absolute<'c>(site: &Site<'_, 'c>) -> Lowered<'c> {
    never_poison(site, "llvm.abs")
}

/// For an intrinsic whose second argument would make an edge case poison.
fn never_poison<'c>(site: &Site<'_, 'c>, intrinsic: &str) -> Lowered<'c> {
    Ok(Some(site.call_llvm(intrinsic, &[site.operands[0], site.builder.int_type(1).zero()])))
}

pub fn count_bits<'c>(site: &Site<'_, 'c>) -> Lowered<'c> {
    Ok(Some(site.call_llvm("llvm.ctpop", &[site.builder.resize(site.operands[0], site.call.ty(), false)])))
}

pub fn add_with_carry<'c>(site: &Site<'_, 'c>) -> Lowered<'c> {
    let pair = site.call_llvm("llvm.uadd.with.overflow", &site.operands[1..]);
    site.store_output(site.builder.extract_field(pair, 0));
    Ok(Some(site.builder.resize(site.builder.extract_field(pair, 1), site.call.ty(), false)))
}

pub fn divide<'c>(site: &Site<'_, 'c>) -> Lowered<'c> {
    Ok(Some(site.builder.binary(Opcode::LLVMFDiv, site.operands[0], site.operands[1])))
}

pub fn reciprocal<'c>(site: &Site<'_, 'c>) -> Lowered<'c> {
    Ok(Some(one_over(site, site.operands[0])))
}

pub fn reciprocal_root<'c>(site: &Site<'_, 'c>) -> Lowered<'c> {
    Ok(Some(one_over(site, site.call_llvm("llvm.sqrt", &site.operands))))
}

/// The quotient, flagged where no refinement can follow.
pub fn flagged_divide<'c>(site: &Site<'_, 'c>) -> Lowered<'c> {
    let quotient = site.builder.binary(Opcode::LLVMFDiv, site.operands[1], site.operands[2]);
    site.store_flags(is_not_positive_finite(site, site.call_llvm("llvm.fabs", &[quotient])));
    Ok(Some(quotient))
}

/// 1/sqrt(x), but sqrt(x) itself in the flagged lanes, as on Intel's hardware.
pub fn flagged_reciprocal_root<'c>(site: &Site<'_, 'c>) -> Lowered<'c> {
    let root = site.call_llvm("llvm.sqrt", &site.operands[1..]);
    let flags = is_not_positive_finite(site, site.operands[1]);
    site.store_flags(flags);
    Ok(Some(site.builder.select(flags, root, one_over(site, root))))
}

fn one_over<'c>(site: &Site<'_, 'c>, value: Value<'c>) -> Value<'c> {
    site.builder.binary(Opcode::LLVMFDiv, value.ty().const_float(1.0), value)
}

fn is_not_positive_finite<'c>(site: &Site<'_, 'c>, value: Value<'c>) -> Value<'c> {
    let compare = |predicate, limit| site.builder.fcmp(predicate, value, value.ty().const_float(limit));
    let (low_or_nan, infinite) =
        (compare(FloatPredicate::ULE, 0.0), compare(FloatPredicate::OEQ, f64::INFINITY));
    site.builder.binary(Opcode::LLVMOr, low_or_nan, infinite)
}
