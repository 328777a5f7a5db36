//! Values, types, symbols and modules, and the builder of instructions.

pub mod aggregates;
pub mod atomic;
pub mod attributes;
pub mod builder;
pub mod call;
pub mod check;
pub mod debug_info;
pub mod dispatch;
pub mod function;
pub mod hints;
pub mod instruction;
pub mod intrinsic;
pub mod memory;
pub mod metadata;
pub mod module;
pub mod source_types;
pub mod symbol;
pub mod types;
pub mod value;
