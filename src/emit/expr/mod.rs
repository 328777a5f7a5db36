//! A value with its source type, so that lowerings read like OpenCL C.
//!
//! The left operand decides the type. The right one may be a literal, or a scalar that spreads over
//! the lanes. A comparison gives lanes of `bool`.

mod casts;
pub mod ir_typed;
mod lanes;
mod operators;

use inkwell::{FloatPredicate, IntPredicate};

pub use operators::Operand;

use crate::llvm::{Architecture, Builder, Family, Value};
use crate::signature::{Numeric, Scalar};

#[derive(Clone, Copy)]
pub struct Expr<'a> {
    pub builder: &'a Builder<'a>,
    pub value: Value<'a>,
    pub ty: Numeric,
}

impl<'a> Expr<'a> {
    pub fn new(builder: &'a Builder<'a>, value: Value<'a>, ty: Numeric) -> Self {
        Self { builder, value, ty }
    }

    /// Another value of the same type.
    pub fn with(self, value: Value<'a>) -> Self {
        Self { value, ..self }
    }

    /// Another value with as many lanes, of `scalar`.
    pub fn with_as(self, value: Value<'a>, scalar: Scalar) -> Self {
        Self::new(self.builder, value, scalar.with_lanes(self.ty.lanes))
    }

    /// A literal, or a scalar, as a value of this type.
    pub fn like(self, operand: impl Operand<'a>) -> Self {
        operand.typed(self.builder, self.ty)
    }

    /// The width of a lane.
    pub fn bits(self) -> u32 {
        self.ty.scalar.bits()
    }

    /// Picks by the kind of element: floating-point, signed or unsigned.
    pub fn by_kind<T>(self, float: T, signed: T, unsigned: T) -> T {
        match self.ty.scalar {
            scalar if scalar.is_float() => float,
            scalar if scalar.is_signed_int() => signed,
            _ => unsigned,
        }
    }

    /// Calls an intrinsic that is overloaded on this type, with `self` as its first argument.
    pub fn intrinsic(self, name: &str, others: &[Self]) -> Self {
        let arguments: Vec<_> = [self].iter().chain(others).map(|&other| self.like(other).value).collect();
        self.with(self.builder.intrinsic(name, &[self.value.ty()], &arguments))
    }

    /// Calls an integer intrinsic such as `llvm.ctlz`, and tells it that no operand gives poison.
    pub fn total_intrinsic(self, name: &str) -> Self {
        let never_poison = self.builder.int_type(1).zero();
        self.with(self.builder.intrinsic(name, &[self.value.ty()], &[self.value, never_poison]))
    }

    /// Of floats, the operand that is not NaN.
    pub fn min(self, other: impl Operand<'a>) -> Self {
        self.pick(self.by_kind("llvm.minnum", "llvm.smin", "llvm.umin"), self.like(other))
    }

    /// Of floats, the operand that is not NaN.
    pub fn max(self, other: impl Operand<'a>) -> Self {
        self.pick(self.by_kind("llvm.maxnum", "llvm.smax", "llvm.umax"), self.like(other))
    }

    fn pick(self, intrinsic: &str, other: Self) -> Self {
        // OpenCL's `NAN` has the bits of a signalling NaN on MIPS, and the intrinsics may give NaN for those.
        if self.ty.scalar.is_float() && self.builder.architecture() == Architecture::Mips {
            let (first, second) = (self.is_nan().select(other, self), other.is_nan().select(self, other));
            return first.intrinsic(intrinsic, &[second]);
        }
        self.intrinsic(intrinsic, &[other])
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

    /// Keeps the type, so the least integer stays as it is.
    pub fn abs(self) -> Self {
        match self.ty.scalar {
            scalar if scalar.is_float() => self.intrinsic("llvm.fabs", &[]),
            scalar if scalar.is_signed_int() => self.total_intrinsic("llvm.abs"),
            _ => self,
        }
    }

    pub fn copysign(self, sign: Self) -> Self {
        self.intrinsic("llvm.copysign", &[sign])
    }

    pub fn sqrt(self) -> Self {
        self.intrinsic("llvm.sqrt", &[])
    }

    /// `self * factor + addend`, fused only where that is fast.
    pub fn mul_add(self, factor: impl Operand<'a>, addend: impl Operand<'a>) -> Self {
        self.intrinsic("llvm.fmuladd", &[self.like(factor), self.like(addend)])
    }

    /// Picks lane by lane; `self` is a comparison's result. A single `bool` picks a whole vector.
    pub fn select(self, if_true: Self, if_false: impl Operand<'a>) -> Self {
        assert!(self.ty.scalar == Scalar::Bool, "selecting by {}", self.ty);
        // Before version 1.4, SPIR-V wants a condition for each lane.
        let condition =
            if self.builder.family() == Family::Spir { self.spread(if_true.ty.lanes) } else { self };
        if_true.with(self.builder.select(condition.value, if_true.value, if_true.like(if_false).value))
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

    /// Neither zero, infinite nor NaN.
    pub fn is_ordinary(self) -> Self {
        // The two comparisons would become `llvm.is.fpclass`, which `llvm-spirv` gets wrong for subnormals.
        if self.builder.family() == Family::Spir {
            let size = self.as_signed() & self.ty.scalar.signed().greatest();
            return size.gt(0) & size.lt(self.like(f64::INFINITY).as_signed());
        }
        self.abs().gt(0) & self.abs().lt(f64::INFINITY)
    }

    /// Whether the top bit is set, be it of -0.0, a NaN or an unsigned integer.
    pub fn sign_bit(self) -> Self {
        self.as_signed().lt(0)
    }
}

/// As in C, only `ne` holds for NaN.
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
