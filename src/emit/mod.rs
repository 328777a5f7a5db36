//! What passes share to write code.

pub mod calls;
pub mod expr;
pub mod module_flags;
pub mod output_file;
pub mod subset;
pub mod visibility;
