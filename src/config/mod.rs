//! Reads `passes.toml` and LLVM's notation for passes and their options. Nothing here runs a pass.

mod file;
mod invocation;
mod options;
pub mod syntax;

pub use file::Config;
pub use invocation::{Invocation, Registry};
