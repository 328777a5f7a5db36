//! Comparisons, and selecting by their results.

use inkwell::{FloatPredicate, IntPredicate};

use super::value::{Expr, Operand};
use crate::llvm::Family;
use crate::signature::Scalar;

impl<'a> Expr<'a> {
    /// Picks lane by lane; `self` is a comparison's result. A single `bool` picks a whole vector.
    pub fn select(self, if_true: Self, if_false: impl Operand<'a>) -> Self {
        assert!(self.ty.scalar == Scalar::Bool, "selecting by {}", self.ty);
        // Before version 1.4, SPIR-V wants a condition for each lane.
        let condition =
            if self.builder.family() == Family::Spir { self.spread(if_true.ty.lanes) } else { self };
        if_true.with(self.builder.select(condition.value, if_true.value, if_true.like(if_false).value))
    }

    /// `self < limit ? self : limit`. It gives `limit` for NaN, and unlike `min` is one instruction on x86.
    pub fn at_most(self, limit: impl Operand<'a>) -> Self {
        let limit = self.like(limit);
        self.lt(limit).select(self, limit)
    }

    /// `self > limit ? self : limit`. It gives `limit` for NaN, and unlike `max` is one instruction on x86.
    pub fn at_least(self, limit: impl Operand<'a>) -> Self {
        let limit = self.like(limit);
        self.gt(limit).select(self, limit)
    }

    pub fn compare_floats(self, predicate: FloatPredicate, other: impl Operand<'a>) -> Self {
        self.with_as(self.builder.fcmp(predicate, self.value, self.like(other).value), Scalar::Bool)
    }

    fn compare_ints(self, predicate: IntPredicate, other: impl Operand<'a>) -> Self {
        self.with_as(self.builder.icmp(predicate, self.value, self.like(other).value), Scalar::Bool)
    }

    pub fn is_nan(self) -> Self {
        self.compare_floats(FloatPredicate::UNO, 0.0)
    }

    pub fn is_infinite(self) -> Self {
        self.abs().eq(f64::INFINITY)
    }

    /// Neither zero, infinite nor NaN, as in `APFloat::isFiniteNonZero`.
    pub fn is_finite_non_zero(self) -> Self {
        // Two comparisons of floats would become `llvm.is.fpclass`, which `llvm-spirv` gets wrong for
        // subnormals. So SPIR compares the bits.
        if self.builder.family() == Family::Spir {
            let magnitude = self.as_signed() & self.ty.scalar.signed().greatest();
            return magnitude.gt(0) & magnitude.lt(self.like(f64::INFINITY).as_signed());
        }
        self.abs().gt(0) & self.abs().lt(f64::INFINITY)
    }

    /// Whether the top bit is set, be it of -0.0, a NaN or an unsigned integer.
    pub fn sign_bit(self) -> Self {
        self.as_signed().lt(0)
    }
}

/// A row gives the predicates for floats, for signed integers and for unsigned ones. As in C, only `ne` holds
/// for NaN.
macro_rules! comparisons {
    ($($method:ident => $float:ident, $signed:ident, $unsigned:ident;)*) => {
        impl<'a> Expr<'a> {$(
            pub fn $method(self, other: impl Operand<'a>) -> Self {
                match self.by_kind(None, Some(IntPredicate::$signed), Some(IntPredicate::$unsigned)) {
                    Some(predicate) => self.compare_ints(predicate, other),
                    None => self.compare_floats(FloatPredicate::$float, other),
                }
            }
        )*}
    };
}

comparisons! {
    eq => OEQ, EQ, EQ;
    ne => UNE, NE, NE;
    lt => OLT, SLT, ULT;
    le => OLE, SLE, ULE;
    gt => OGT, SGT, UGT;
    ge => OGE, SGE, UGE;
}
