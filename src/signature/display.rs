//! Symbols as people write them, for diagnostics.

use super::types::{Signature, Space};

/// `symbol`, demangled if it can be. LLVM's own demangler fails on some OpenCL names, so it is tried second.
pub fn display_symbol(symbol: &str) -> String {
    if let Some(signature) = Signature::demangle(symbol) {
        return signature.to_string();
    }
    let readable = crate::llvm::demangle(&without_space_of_this(symbol));
    if readable.starts_with("_Z") { symbol.to_owned() } else { readable }
}

/// In C++ for OpenCL a method's name holds the address space of `this`, where LLVM expects none.
fn without_space_of_this(symbol: &str) -> String {
    let mut plain = symbol.to_owned();
    if !symbol.starts_with("_Z") {
        return plain;
    }
    let named = Space::NAMED.iter().map(|(_, keyword)| format!("CL{keyword}"));
    let numbered = (1..=5).map(|number| format!("AS{number}"));
    for qualifier in named.chain(numbered) {
        plain = plain.replace(&format!("NU{}{qualifier}", qualifier.len()), "N");
    }
    plain
}
