//! Combines the atomic updates that all lanes make to one address, as in counting, into one.

use inkwell::AtomicRMWBinOp::*;

use super::batch::Batch;
use crate::llvm::Value;
use crate::passes::workgroups::divergence::analysis::Divergence;
use crate::passes::workgroups::divergence::shape::Shape;

/// The intrinsic that combines the lanes' operands of an `atomicrmw`, and the operand that changes nothing. None if
/// the lanes must update one by one: if they use different addresses, or need the old value.
pub fn combining_reduction<'c>(
    update: Value<'c>,
    divergence: &Divergence<'c>,
) -> Option<(&'static str, i128)> {
    if update.is_used()
        || !update.ty().is_int()
        || update.ty().bits() > 64
        || divergence.shape(update.operand(0)?) != Shape::Uniform
    {
        return None;
    }
    let least = -(1 << (update.ty().bits() - 1));
    Some(match update.atomic_operation()? {
        Add | Sub => ("llvm.vector.reduce.add", 0),
        And => ("llvm.vector.reduce.and", -1),
        Or => ("llvm.vector.reduce.or", 0),
        Xor => ("llvm.vector.reduce.xor", 0),
        Max => ("llvm.vector.reduce.smax", least),
        Min => ("llvm.vector.reduce.smin", -1 - least),
        UMax => ("llvm.vector.reduce.umax", 0),
        UMin => ("llvm.vector.reduce.umin", -1),
        _ => return None,
    })
}

impl<'c> Batch<'_, '_, 'c> {
    /// No other work-item can tell this from updates that follow each other at once.
    pub fn combine_updates(&self, update: Value<'c>) -> Option<Vec<Value<'c>>> {
        let (reduction, neutral) = combining_reduction(update, self.divergence)?;
        let (address, operands) = (self.uniform(update.operand(0)?)?, self.vector(update.operand(1)?));
        let active = self.builder.select(self.mask, operands, operands.ty().const_int(neutral));
        self.builder
            .copy_of(update, &[address, self.builder.intrinsic(reduction, &[active.ty()], &[active])]);
        Some(Vec::new())
    }
}
