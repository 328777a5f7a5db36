//! OpenCL C's view of a call: names, mangled signatures, and the values behind a target's ABI.

pub mod abi;
mod demangle;
mod mangle;
mod scalars;
pub mod spir;
#[cfg(test)]
mod tests;
mod types;

pub use demangle::split_symbol;
pub use types::{Numeric, Pointer, Scalar, Signature, SourceType, Space};

/// A symbol as people write it. LLVM's own demangler fails on some OpenCL names.
pub fn display_symbol(symbol: &str) -> String {
    if let Some(signature) = Signature::demangle(symbol) {
        return signature.to_string();
    }
    let readable = crate::llvm::demangle(&without_space_of_this(symbol));
    if readable.starts_with("_Z") { symbol.to_owned() } else { readable }
}

/// In C++ for OpenCL a method's name holds the address space of `this`, where LLVM expects none.
fn without_space_of_this(symbol: &str) -> String {
    let named = Space::NAMED.iter().map(|(_, keyword)| format!("CL{keyword}"));
    let numbered = (1..=5).map(|number| format!("AS{number}"));
    let mut plain = symbol.to_owned();
    for space in named.chain(numbered).filter(|_| symbol.starts_with("_Z")) {
        plain = plain.replace(&format!("NU{}{space}", space.len()), "N");
    }
    plain
}
