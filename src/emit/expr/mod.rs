//! A value with its source type, so that lowerings read like OpenCL C.
//!
//! The left operand decides the type. The right one may be a literal, or a scalar that spreads over the
//! lanes. A comparison gives lanes of `bool`. Each operation emits its instruction at once, so the order of
//! evaluation in Rust is the order in the IR.

mod casts;
mod comparisons;
mod intrinsics;
pub mod ir_typed;
mod lanes;
mod operators;
mod value;

pub use value::{Expr, Operand};
