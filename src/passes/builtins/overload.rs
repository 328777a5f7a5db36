//! A row in the tables of builtins, and the families of overloads that rows accept.

use super::expr::Expr;
use crate::signature::{Numeric, SourceType};

pub struct Builtin {
    pub name: &'static str,
    /// The result type for these parameters, or none if the builtin has no such overload.
    pub result: fn(&[SourceType]) -> Option<SourceType>,
    pub lowering: Lowering,
}

pub enum Lowering {
    Inline(for<'b, 'c> fn(&[Expr<'b, 'c>]) -> Expr<'b, 'c>),
    /// The C library's function of the same name, lane by lane.
    Libm,
}

/// `COUNT` parameters of one type, which is the result's too.
fn uniform<const COUNT: usize>(parameters: &[SourceType]) -> Option<Numeric> {
    let first = parameters.first()?;
    (parameters.len() == COUNT && parameters.iter().all(|other| other == first))
        .then(|| first.as_numeric())?
}

pub fn floats<const COUNT: usize>(parameters: &[SourceType]) -> Option<SourceType> {
    uniform::<COUNT>(parameters).filter(|ty| ty.scalar.is_float()).map(SourceType::Numeric)
}

/// A number of any type, then more of that type or all of its element's.
pub fn bounded<const COUNT: usize>(parameters: &[SourceType]) -> Option<SourceType> {
    let (first, bounds) = parameters.split_first()?;
    let element = SourceType::Numeric(first.as_numeric()?.scalar.with_lanes(1));
    let all_are = |ty: &SourceType| bounds.iter().all(|bound| bound == ty);
    (parameters.len() == COUNT && (all_are(first) || all_are(&element))).then(|| first.clone())
}
