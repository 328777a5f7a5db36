//! Operations that are LLVM's intrinsics.

use super::value::{Expr, Operand};
use crate::llvm::Architecture;

impl<'a> Expr<'a> {
    /// Calls an intrinsic that is overloaded on this type, with `self` as its first argument.
    pub fn intrinsic(self, name: &str, others: &[Self]) -> Self {
        let mut arguments = vec![self.value];
        for &other in others {
            arguments.push(self.like(other).value);
        }
        self.with(self.builder.intrinsic(name, &[self.value.ty()], &arguments))
    }

    /// Calls `llvm.ctlz`, `llvm.cttz` or `llvm.abs` with its poison flag off, so that it is defined for every
    /// operand.
    pub fn intrinsic_without_poison(self, name: &str) -> Self {
        let never_poison = self.builder.int_type(1).zero();
        self.with(self.builder.intrinsic(name, &[self.value.ty()], &[self.value, never_poison]))
    }

    /// If one of two floats is NaN, the result is the other.
    pub fn min(self, other: impl Operand<'a>) -> Self {
        self.min_or_max(self.by_kind("llvm.minnum", "llvm.smin", "llvm.umin"), self.like(other))
    }

    /// If one of two floats is NaN, the result is the other.
    pub fn max(self, other: impl Operand<'a>) -> Self {
        self.min_or_max(self.by_kind("llvm.maxnum", "llvm.smax", "llvm.umax"), self.like(other))
    }

    fn min_or_max(self, intrinsic: &str, other: Self) -> Self {
        // OpenCL's `NAN` has the bits of a signalling NaN on MIPS, and the intrinsics may give NaN for those.
        if self.ty.scalar.is_float() && self.builder.architecture() == Architecture::Mips {
            let first = self.is_nan().select(other, self);
            let second = other.is_nan().select(self, other);
            return first.intrinsic(intrinsic, &[second]);
        }
        self.intrinsic(intrinsic, &[other])
    }

    /// The magnitude in the same type, so the least signed integer stays as it is.
    pub fn abs(self) -> Self {
        match self.ty.scalar {
            scalar if scalar.is_float() => self.intrinsic("llvm.fabs", &[]),
            scalar if scalar.is_signed_int() => self.intrinsic_without_poison("llvm.abs"),
            _ => self,
        }
    }

    pub fn copysign(self, sign: Self) -> Self {
        self.intrinsic("llvm.copysign", &[sign])
    }

    pub fn sqrt(self) -> Self {
        self.intrinsic("llvm.sqrt", &[])
    }

    /// `self * factor + addend`, which the back end fuses where that is fast.
    pub fn mul_add(self, factor: impl Operand<'a>, addend: impl Operand<'a>) -> Self {
        self.intrinsic("llvm.fmuladd", &[self.like(factor), self.like(addend)])
    }
}
