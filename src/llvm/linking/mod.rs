//! Reading, writing, copying and merging modules.

pub mod mover;
mod nesting;
pub mod old_intrinsics;
pub mod transfer;
