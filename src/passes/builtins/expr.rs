//! A value with its source type, so that lowerings read like OpenCL C.

use std::ops::{Add, Div, Mul, Sub};

use crate::llvm::{Builder, Opcode, Value};
use crate::signature::Numeric;

#[derive(Clone, Copy)]
pub struct Expr<'b, 'c> {
    pub builder: &'b Builder<'c>,
    pub value: Value<'c>,
    pub ty: Numeric,
}

impl<'b, 'c> Expr<'b, 'c> {
    pub fn new(builder: &'b Builder<'c>, value: Value<'c>, ty: Numeric) -> Self {
        Self { builder, value, ty }
    }

    /// Another value of the same type.
    pub fn with(self, value: Value<'c>) -> Self {
        Self { value, ..self }
    }

    /// A scalar spreads over the lanes of `model`.
    pub fn shaped_like(self, model: Self) -> Self {
        if self.ty.lanes == model.ty.lanes {
            return self;
        }
        Self::new(
            self.builder,
            self.builder.splat(self.value, model.ty.lanes),
            self.ty.scalar.with_lanes(model.ty.lanes),
        )
    }

    pub fn lane(self, index: u32) -> Self {
        if !self.ty.is_vector() {
            return self;
        }
        Self::new(
            self.builder,
            self.builder.extract_lane(self.value, self.builder.i32(index)),
            self.ty.scalar.with_lanes(1),
        )
    }

    /// Calls an intrinsic that is overloaded on this type, with `self` as its first argument.
    pub fn intrinsic(self, name: &str, others: &[Self]) -> Self {
        let arguments: Vec<_> =
            [self].iter().chain(others).map(|argument| argument.shaped_like(self).value).collect();
        self.with(self.builder.intrinsic(name, &[self.value.ty()], &arguments))
    }

    /// Picks by the kind of element: floating-point, signed or unsigned.
    pub fn by_kind<T>(self, float: T, signed: T, unsigned: T) -> T {
        match self.ty.scalar {
            scalar if scalar.is_float() => float,
            scalar if scalar.is_signed_int() => signed,
            _ => unsigned,
        }
    }

    pub fn min(self, other: Self) -> Self {
        self.intrinsic(self.by_kind("llvm.minnum", "llvm.smin", "llvm.umin"), &[other])
    }

    pub fn max(self, other: Self) -> Self {
        self.intrinsic(self.by_kind("llvm.maxnum", "llvm.smax", "llvm.umax"), &[other])
    }
}

macro_rules! operator {
    ($trait:ident::$method:ident => $float:ident, $signed:ident, $unsigned:ident) => {
        impl $trait for Expr<'_, '_> {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                let operation = self.by_kind(Opcode::$float, Opcode::$signed, Opcode::$unsigned);
                self.with(self.builder.binary(operation, self.value, other.shaped_like(self).value))
            }
        }
    };
}

operator!(Add::add => LLVMFAdd, LLVMAdd, LLVMAdd);
operator!(Sub::sub => LLVMFSub, LLVMSub, LLVMSub);
operator!(Mul::mul => LLVMFMul, LLVMMul, LLVMMul);
operator!(Div::div => LLVMFDiv, LLVMSDiv, LLVMUDiv);
