//! Any list of passes comes apart into keys and values with no separator left in them.
#![no_main]

#[path = "../../src/config/syntax.rs"]
mod syntax;

libfuzzer_sys::fuzz_target!(|text: &str| {
    for pass in syntax::split_list(text) {
        let (name, options) = syntax::split_pass(pass);
        assert!(!name.contains('<'));
        for (key, value) in syntax::split_options(options.unwrap_or_default()) {
            assert!(!key.contains(['=', ';']) && !value.is_some_and(|value| value.contains(';')));
        }
    }
});
