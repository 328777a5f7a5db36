//! A row of the tables of legacy intrinsics, and the call that its lowering is given.

use std::ops::Index;

use crate::emit::expr::Expr;
use crate::emit::expr::ir_typed::IrExpr;
use crate::llvm::{Builder, Call, Target, Type, Value};
use crate::passes::autoupgrade::exception_slot::ExceptionSlot;

pub struct Row {
    /// The names that share this row, separated by spaces. They lack `llvm.`, and mostly their type suffixes.
    pub names: &'static str,
    /// The function type that they had, in the notation of `pattern.rs`.
    pub signature: &'static str,
    lowering: Lowering,
}

enum Lowering {
    Value(for<'a> fn(&Site<'a>) -> Value<'a>),
    Void(fn(&Site)),
}

impl Row {
    /// A row for intrinsics that return a value.
    pub const fn value(
        names: &'static str,
        signature: &'static str,
        lowering: for<'a> fn(&Site<'a>) -> Value<'a>,
    ) -> Self {
        Self { names, signature, lowering: Lowering::Value(lowering) }
    }

    /// A row for intrinsics that return nothing.
    pub const fn void(names: &'static str, signature: &'static str, lowering: fn(&Site)) -> Self {
        Self { names, signature, lowering: Lowering::Void(lowering) }
    }

    /// Emits the replacement for a call, and returns its result if it has one.
    pub fn lower<'a>(&self, site: &Site<'a>) -> Option<Value<'a>> {
        match self.lowering {
            Lowering::Value(lowering) => Some(lowering(site)),
            Lowering::Void(lowering) => {
                lowering(site);
                None
            }
        }
    }
}

/// A call that matches its row's signature. `site[0]` is its first argument.
pub struct Site<'a> {
    /// Inserts before the call.
    pub builder: &'a Builder<'a>,
    pub call: Call<'a>,
    pub arguments: Vec<Value<'a>>,
    /// Which of the row's names the callee has.
    pub name: &'static str,
    pub target: Target<'a>,
    /// That of the calling function, if it uses old exception handling.
    pub exception_slot: Option<ExceptionSlot<'a>>,
}

impl<'a> Site<'a> {
    pub fn result_type(&self) -> Type<'a> {
        self.call.ty()
    }

    /// An argument whose type the row's signature fixes as one of OpenCL C's. Integers count as unsigned.
    pub fn expr(&self, index: usize) -> Expr<'a> {
        Expr::from_ir(self.builder, self[index])
    }

    /// An argument that may have any width or number of lanes.
    pub fn ir_expr(&self, index: usize) -> IrExpr<'a, 'a> {
        IrExpr::new(self.builder, self[index])
    }

    /// Calls the function `name`, which is declared if the module lacks it.
    pub fn call_library(&self, name: &str, result: Type<'a>, arguments: &[Value<'a>]) -> Call<'a> {
        self.builder.call_external(name, result, arguments, |_| {})
    }
}

impl<'a> Index<usize> for Site<'a> {
    type Output = Value<'a>;

    fn index(&self, index: usize) -> &Value<'a> {
        &self.arguments[index]
    }
}
