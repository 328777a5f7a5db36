//! Whatever is read as a signature can be written, and reads back the same unless it is then too long.
#![no_main]

#[path = "../../src/signature/demangle.rs"]
mod demangle;
#[path = "../../src/signature/mangle.rs"]
mod mangle;
#[path = "../../src/signature/types.rs"]
mod types;

use types::*;

libfuzzer_sys::fuzz_target!(|rest: &str| {
    if let Some(signature) = Signature::demangle(&format!("_Z1f{rest}")) {
        let symbol = signature.mangle();
        assert_eq!(Signature::demangle(&symbol), (symbol.len() <= demangle::MAX_BYTES).then_some(signature));
    }
    demangle::split_symbol(rest);
});
