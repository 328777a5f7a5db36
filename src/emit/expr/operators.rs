//! Rust's operators, as LLVM's instructions. Integers wrap.

use std::ops::{Add, BitAnd, BitOr, BitXor, Div, Mul, Neg, Not, Shl, Shr, Sub};

use super::value::{Expr, Operand};
use crate::llvm::Opcode;

/// A row gives the opcodes for floats, for signed integers and for unsigned ones.
macro_rules! operators {
    ($($trait:ident::$method:ident => $float:expr, $signed:ident, $unsigned:ident;)*) => {$(
        impl<'a, Right: Operand<'a>> $trait<Right> for Expr<'a> {
            type Output = Self;

            fn $method(self, other: Right) -> Self {
                let operation = self.by_kind($float, Some(Opcode::$signed), Some(Opcode::$unsigned));
                let operation = operation.expect("bit operations take integers");
                self.with(self.builder.binary(operation, self.value, self.like(other).value))
            }
        }

        operators!(literal on the left: $trait::$method for f64, i32);
    )*};
    (literal on the left: $trait:ident::$method:ident for $($literal:ty),*) => {$(
        impl<'a> $trait<Expr<'a>> for $literal {
            type Output = Expr<'a>;

            fn $method(self, other: Expr<'a>) -> Expr<'a> {
                other.like(self).$method(other)
            }
        }
    )*};
}

operators! {
    Add::add => Some(Opcode::LLVMFAdd), LLVMAdd, LLVMAdd;
    Sub::sub => Some(Opcode::LLVMFSub), LLVMSub, LLVMSub;
    Mul::mul => Some(Opcode::LLVMFMul), LLVMMul, LLVMMul;
    Div::div => Some(Opcode::LLVMFDiv), LLVMSDiv, LLVMUDiv;
    BitAnd::bitand => None, LLVMAnd, LLVMAnd;
    BitOr::bitor => None, LLVMOr, LLVMOr;
    BitXor::bitxor => None, LLVMXor, LLVMXor;
    // Unlike OpenCL C's, these give poison for a count of the lane's width or more.
    Shl::shl => None, LLVMShl, LLVMShl;
    Shr::shr => None, LLVMAShr, LLVMLShr;
}

impl Neg for Expr<'_> {
    type Output = Self;

    fn neg(self) -> Self {
        if self.ty.scalar.is_float() { self.with(self.builder.fneg(self.value)) } else { 0 - self }
    }
}

/// Flips every bit, so it negates a comparison too.
impl Not for Expr<'_> {
    type Output = Self;

    fn not(self) -> Self {
        self ^ -1
    }
}
