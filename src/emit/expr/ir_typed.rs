//! Arithmetic for lowerings that have only IR types to go by, and no mangled name.
//!
//! [`Expr::from_ir`] wraps a value whose type OpenCL C has. [`IrExpr`] serves where the input may
//! also have a type that OpenCL C lacks, such as `i17`, `i128` or `<1 x float>`.

use std::ops::{Add, BitAnd, BitOr, Mul, Not, Shl, Shr, Sub};

use inkwell::{FloatPredicate, IntPredicate};

use super::value::Expr;
use crate::llvm::{Builder, Opcode, Type, Value};
use crate::signature::Scalar;

impl<'a> Expr<'a> {
    /// Wraps `value`, which must have one of OpenCL C's numeric types. Integers count as unsigned.
    #[track_caller]
    pub fn from_ir(builder: &'a Builder<'a>, value: Value<'a>) -> Self {
        let ty = value.ty();
        let scalar = Scalar::of_lanes(ty).filter(|_| ty.lanes() != Some(1));
        let scalar = scalar.unwrap_or_else(|| panic!("OpenCL C has no type for {ty}"));
        Self::new(builder, value, scalar.with_lanes(ty.lanes().unwrap_or(1)))
    }
}

/// A scalar or vector of any IR type. Each operation is exactly one instruction, on every target.
///
/// As in IR, integers have no sign: the operators are the integer ones, `>>` is `lshr`, and the
/// methods are named after their instructions.
#[derive(Clone, Copy)]
pub struct IrExpr<'b, 'c> {
    builder: &'b Builder<'c>,
    pub value: Value<'c>,
}

impl<'b, 'c> IrExpr<'b, 'c> {
    pub fn new(builder: &'b Builder<'c>, value: Value<'c>) -> Self {
        Self { builder, value }
    }

    fn with(self, value: Value<'c>) -> Self {
        Self { value, ..self }
    }

    fn binary(self, opcode: Opcode, right: Self) -> Self {
        self.with(self.builder.binary(opcode, self.value, right.value))
    }

    pub fn ty(self) -> Type<'c> {
        self.value.ty()
    }

    /// A constant of this integer type.
    pub fn const_int(self, number: impl Into<i128>) -> Self {
        self.with(self.ty().const_int(number.into()))
    }

    /// A constant of this floating-point type.
    pub fn const_float(self, number: f64) -> Self {
        self.with(self.ty().const_float(number))
    }

    pub fn zext_or_trunc(self, to: Type<'c>) -> Self {
        self.with(self.builder.resize(self.value, to, false))
    }

    pub fn sext_or_trunc(self, to: Type<'c>) -> Self {
        self.with(self.builder.resize(self.value, to, true))
    }

    pub fn bitcast(self, to: Type<'c>) -> Self {
        self.with(self.builder.bitcast(self.value, to))
    }

    /// This scalar in each lane of a vector, even a vector of one lane.
    pub fn splat(self, lanes: u32) -> Self {
        self.with(self.builder.splat(self.value, lanes))
    }

    pub fn ashr(self, count: Self) -> Self {
        self.binary(Opcode::LLVMAShr, count)
    }

    pub fn fdiv(self, divisor: Self) -> Self {
        self.binary(Opcode::LLVMFDiv, divisor)
    }

    pub fn icmp(self, predicate: IntPredicate, right: Self) -> Self {
        self.with(self.builder.icmp(predicate, self.value, right.value))
    }

    pub fn fcmp(self, predicate: FloatPredicate, right: Self) -> Self {
        self.with(self.builder.fcmp(predicate, self.value, right.value))
    }

    /// `self` is the condition.
    pub fn select(self, if_true: Self, if_false: Self) -> Self {
        self.with(self.builder.select(self.value, if_true.value, if_false.value))
    }

    /// Calls an intrinsic that is overloaded on this type, with `self` as its first argument.
    pub fn intrinsic(self, name: &str, others: &[Value<'c>]) -> Self {
        let arguments = [&[self.value], others].concat();
        self.with(self.builder.intrinsic(name, &[self.ty()], &arguments))
    }
}

macro_rules! integer_operators {
    ($($trait:ident::$method:ident => $opcode:ident;)*) => {$(
        impl $trait for IrExpr<'_, '_> {
            type Output = Self;

            fn $method(self, right: Self) -> Self {
                self.binary(Opcode::$opcode, right)
            }
        }
    )*};
}

integer_operators! {
    Add::add => LLVMAdd;
    Sub::sub => LLVMSub;
    Mul::mul => LLVMMul;
    BitAnd::bitand => LLVMAnd;
    BitOr::bitor => LLVMOr;
    Shl::shl => LLVMShl;
    Shr::shr => LLVMLShr;
}

impl Not for IrExpr<'_, '_> {
    type Output = Self;

    fn not(self) -> Self {
        self.binary(Opcode::LLVMXor, self.const_int(-1))
    }
}
