//! The type itself, and what can stand in for one.

use crate::llvm::{Builder, Value};
use crate::signature::{Numeric, Scalar};

/// An IR value that is a scalar or a vector of numbers.
#[derive(Clone, Copy)]
pub struct Expr<'a> {
    /// Where operations on it are emitted.
    pub builder: &'a Builder<'a>,
    pub value: Value<'a>,
    /// Unlike the IR type, this says whether an integer is signed.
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
}

/// An expression or a literal.
pub trait Operand<'a>: Copy {
    /// This operand as a value of type `ty`.
    fn typed(self, builder: &'a Builder<'a>, ty: Numeric) -> Expr<'a>;
}

/// A scalar spreads over the lanes, and an integer takes on the signedness. Any other difference of type is a
/// bug.
impl<'a> Operand<'a> for Expr<'a> {
    #[track_caller]
    fn typed(self, builder: &'a Builder<'a>, ty: Numeric) -> Expr<'a> {
        let value = self.spread(ty.lanes).value;
        assert!(value.ty() == ty.ir_type(builder.context()), "using {} as {ty}", self.ty);
        Expr::new(builder, value, ty)
    }
}

impl<'a> Operand<'a> for f64 {
    fn typed(self, builder: &'a Builder<'a>, ty: Numeric) -> Expr<'a> {
        Expr::new(builder, ty.ir_type(builder.context()).const_float(self), ty)
    }
}

macro_rules! integer_literals {
    ($($integer:ty),*) => {$(
        impl<'a> Operand<'a> for $integer {
            fn typed(self, builder: &'a Builder<'a>, ty: Numeric) -> Expr<'a> {
                if ty.scalar.is_float() {
                    return (self as f64).typed(builder, ty);
                }
                Expr::new(builder, ty.ir_type(builder.context()).const_int(self.into()), ty)
            }
        }
    )*};
}

integer_literals!(i32, u32, i64, u64, i128);
