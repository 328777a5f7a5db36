//! OpenCL C's view of a call: names, mangled signatures, and the values behind a target's ABI.

pub mod abi;
mod demangle;
mod display;
mod mangle;
mod scalars;
pub mod spir;
#[cfg(test)]
mod tests;
mod types;

pub use demangle::split_symbol;
pub use display::display_symbol;
pub use types::{Numeric, Pointer, Scalar, Signature, SourceType, Space};
