//! Basic blocks, branches, and LLVM's transformations of them.

pub mod block;
pub mod flow;
pub mod transform;
