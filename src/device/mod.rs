//! What the passes share to read device code. Nothing here changes a module.

pub mod amdgpu;
pub mod call_graph;
pub mod features;
pub mod graph;
pub mod kernels;
pub mod origin;
pub mod pointer_slots;
pub mod pointer_uses;
pub mod printf_format;
pub mod producer;
pub mod work_item;
