//! Whatever is read as a signature can be written, and reads back the same.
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
        assert_eq!(Signature::demangle(&signature.mangle()), Some(signature));
    }
    demangle::split_symbol(rest);
});
