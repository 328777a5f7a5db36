//! What upgrading old IR needs.

mod intrinsic;
mod symbols;
mod text;
mod unwind;

pub use intrinsic::*;
pub use symbols::*;
pub use text::*;
pub use unwind::*;

pub use super::Block;
