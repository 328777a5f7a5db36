//! Rewrites the text syntax of LLVM 2.0 to 3.6 into today's, for LLVM's parser to read.
//!
//! ```text
//! %v = volatile load i32* %p          %v = load volatile i32, ptr %p
//! !0 = metadata !{metadata !"x"}      !0 = !{!"x"}
//! ```
//!
//! The source becomes a tree of tokens, and each statement whose shape is an old one is reshaped.
//! Anything else passes through, so today's syntax is accepted too and LLVM reports the mistakes.
//! What text cannot express becomes a call to an `llvm.legacy.*` function for the pass to lower.
//!
//! This folder uses only the standard library, so that a fuzz target can include it by path.

mod call;
mod constant;
mod function;
mod global;
mod instruction;
mod lexer;
mod module;
mod output;
mod statement;
#[cfg(test)]
mod tests;
mod tree;
mod types;

use std::collections::HashMap;

pub const MAX_BYTES: usize = 256 << 20;
/// Of brackets, levels of pointers and named types inside each other.
pub const MAX_NESTING: usize = 256;
/// Of metadata nodes that each lead to the next, which LLVM follows on its stack.
pub const MAX_METADATA_CHAIN: usize = 10_000;
/// Of the output over the input, which grows where one type must be spelt out many times.
pub const MAX_GROWTH: usize = 32;

/// Starts the names that LLVM's parser must leave to the pass.
pub const LEGACY_PREFIX: &str = "llvm.legacy.";

/// What the LLVM that reads the result still knows.
#[derive(Clone, Copy)]
pub struct Host {
    pub has_mmx_type: bool,
}

#[derive(Debug)]
pub struct Fault {
    pub line: u32,
    pub message: String,
}

type Result<T> = std::result::Result<T, Fault>;

fn fault<T>(line: u32, message: impl Into<String>) -> Result<T> {
    Err(Fault { line, message: message.into() })
}

pub fn too_large() -> String {
    format!("the file is larger than the limit of {} MiB", MAX_BYTES >> 20)
}

fn too_deep<T>(line: u32) -> Result<T> {
    fault(line, format!("nested more than {MAX_NESTING} levels deep"))
}

#[derive(Default)]
pub struct Rewritten {
    /// Starts with its `target` statements, if it has any.
    pub text: Vec<u8>,
    /// For each line of `text`, the line of the source that it came from.
    pub origins: Vec<u32>,
    /// Where the source has each function and variable.
    pub symbol_lines: HashMap<Vec<u8>, u32>,
    pub triple: String,
    pub has_data_layout: bool,
    pub dropped_debug_info: bool,
}

pub fn rewrite(source: &[u8], host: Host) -> Result<Rewritten> {
    if source.len() > MAX_BYTES {
        return fault(1, too_large());
    }
    let source = lexer::decode(source.strip_prefix("\u{feff}".as_bytes()).unwrap_or(source));
    let nodes = tree::parse(&source)?;
    module::rewrite(&nodes, output::Output::new(host, source.len()))
}
