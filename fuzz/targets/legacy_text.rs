//! Any text is rewritten, or refused at one of its lines.
#![no_main]

#[path = "../../src/passes/autoupgrade/text/mod.rs"]
mod text;

libfuzzer_sys::fuzz_target!(|source: &[u8]| {
    if let Err(fault) = text::rewrite(source, text::Host { has_mmx_type: source.len().is_multiple_of(2) }) {
        let lines = String::from_utf8_lossy(source).replace("\r\n", "\n").split(['\r', '\n']).count();
        assert!(fault.line as usize <= lines);
    }
});
