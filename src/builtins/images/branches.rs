//! Branches on what is the same for all work-items.

use crate::emit::expr::Expr;
use crate::llvm::{Builder, Value};
use crate::signature::{Numeric, Scalar};

/// A condition that may be known at compile time. Then only the code for that answer is built.
#[derive(Clone, Copy)]
pub enum Flag<'a> {
    Known(bool),
    Computed(Expr<'a>),
}

impl<'a> Flag<'a> {
    pub fn branch(self, if_set: impl FnOnce() -> Expr<'a>, if_clear: impl FnOnce() -> Expr<'a>) -> Expr<'a> {
        let condition = match self {
            Self::Known(true) => return if_set(),
            Self::Known(false) => return if_clear(),
            Self::Computed(condition) => condition,
        };
        let mut ty = Scalar::Bool.with_lanes(1);
        let then = || {
            let result = if_set();
            ty = result.ty;
            Some(result.value)
        };
        let value = condition.builder.if_else(condition.value, then, || Some(if_clear().value));
        Expr::new(condition.builder, value.expect("both sides have a value"), ty)
    }

    /// The same without a branch, for a few instructions.
    pub fn select(self, if_set: impl FnOnce() -> Expr<'a>, if_clear: Expr<'a>) -> Expr<'a> {
        match self {
            Self::Known(true) => if_set(),
            Self::Known(false) => if_clear,
            Self::Computed(condition) => condition.select(if_set(), if_clear),
        }
    }
}

/// A choice, and the condition under which it is the right one.
pub type Case<'a, Choice> = (Choice, Expr<'a>);

/// Runs `emit` for the first of `cases` whose condition holds, or else for `default`.
pub fn dispatch<'a, Choice: Copy>(
    builder: &Builder<'a>,
    cases: &[Case<'a, Choice>],
    default: Choice,
    emit: &dyn Fn(Choice) -> Option<Value<'a>>,
) -> Option<Value<'a>> {
    match cases {
        [] => emit(default),
        [(choice, applies), rest @ ..] => {
            builder.if_else(applies.value, || emit(*choice), || dispatch(builder, rest, default, emit))
        }
    }
}

/// The same, where each choice gives a number of type `ty`.
pub fn dispatch_number<'a, Choice: Copy>(
    builder: &'a Builder<'a>,
    ty: Numeric,
    cases: &[Case<'a, Choice>],
    default: Choice,
    emit: impl Fn(Choice) -> Expr<'a>,
) -> Expr<'a> {
    let value = dispatch(builder, cases, default, &|choice| Some(emit(choice).value));
    Expr::new(builder, value.expect("each choice has a value"), ty)
}
