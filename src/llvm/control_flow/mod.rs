//! Basic blocks, branches, and LLVM's transformations of them.

pub mod analyses;
pub mod block;
pub mod branches;
pub mod cloning;
pub mod flow;
pub mod flow_graph;
pub mod transform;
