//! The options of `pocl-link`.

use std::path::PathBuf;

use wildmatch::WildMatch;

use crate::pass_api::{OptionKind, Options};

pub struct LinkOptions {
    /// In the order in which they are searched. If there are none, a GPU target links libclc.
    pub libraries: Vec<PathBuf>,
    /// Symbols to link and keep visible, even if the program does not use them.
    pub aux: Vec<String>,
    /// Patterns for the functions that may stay undefined.
    pub allow_undefined: Vec<WildMatch>,
    /// Whether `printf` is the library's, and not the C library's.
    pub device_printf: bool,
    /// Whether all but the kernels and `aux` is internalised at the start of the pipeline.
    pub is_whole_program: bool,
    pub use_cache: bool,
}

impl LinkOptions {
    pub const KEYS: &[(&str, OptionKind)] = &[
        ("lib", OptionKind::Paths),
        ("aux", OptionKind::Texts),
        ("allow-undefined", OptionKind::Texts),
        ("device-printf", OptionKind::Flag),
        ("whole-program", OptionKind::Flag),
        ("no-cache", OptionKind::Flag),
    ];

    pub fn new(options: &Options) -> Self {
        let patterns = options.texts("allow-undefined");
        Self {
            libraries: options.paths("lib").to_vec(),
            aux: options.texts("aux").to_vec(),
            allow_undefined: patterns.iter().map(|pattern| WildMatch::new(pattern)).collect(),
            device_printf: options.flag("device-printf"),
            is_whole_program: options.flag("whole-program"),
            use_cache: !options.flag("no-cache"),
        }
    }
}
