//! The builtins that concern a work-item's group: ids, sizes, barriers and collectives. Each is written once,
//! over the few primitives of a [`device::Device`].

mod amdgpu;
pub mod ballots;
pub mod collectives;
mod cpu;
mod device;
mod nvptx;
mod targets;
pub mod work_items;
