//! OpenCL C's view of a call: names, mangled signatures, and the values behind a target's ABI.

pub mod abi;
mod demangle;
mod mangle;
pub mod names;
pub mod spir;
#[cfg(test)]
mod tests;
mod types;

pub use demangle::split_symbol;
pub use types::{Numeric, Pointer, Scalar, Signature, SourceType, Space};

/// A symbol as people write it. LLVM's own demangler fails on some OpenCL names.
pub fn display_symbol(symbol: &str) -> String {
    Signature::demangle(symbol)
        .map_or_else(|| crate::llvm::demangle(symbol), |signature| signature.to_string())
}
