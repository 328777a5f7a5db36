//! Rewrites the text syntax of LLVM 2.0 to 3.6 into today's, for LLVM's parser to read.
//!
//! ```text
//! %v = volatile load i32* %p          %v = load volatile i32, ptr %p
//! !0 = metadata !{metadata !"x"}      !0 = !{!"x"}
//! ```
//!
//! This is no full parser of IR. [`lexer`] and [`parser`] only group the tokens by their brackets,
//! [`statement`] cuts that tree into statements, and [`module`] rewrites each statement that has an old form.
//! Anything else passes through, so today's syntax is accepted too, and LLVM reports the mistakes.
//! What text cannot express becomes a call to one of the [`placeholders`], which the pass lowers later.
//!
//! This folder uses only the standard library, so that a fuzz target can include it by path.

mod constant;
mod dialect;
mod error;
mod file_info;
mod function;
mod global;
mod instruction;
mod lexer;
pub mod limits;
mod metadata;
mod module;
mod node;
mod opcodes;
mod operation;
mod output;
mod parser;
pub mod placeholders;
mod preamble;
mod prototype;
mod qualifiers;
mod statement;
#[cfg(test)]
mod tests;
mod types;

pub use output::{Host, Rewritten};

use error::{Result, SyntaxError};
use output::Output;

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

pub fn rewrite(source: &[u8], host: Host) -> Result<Rewritten> {
    if source.len() > limits::MAX_BYTES {
        return Err(SyntaxError::new(1, limits::too_large_message()));
    }
    let source = lexer::decode(source.strip_prefix(BYTE_ORDER_MARK).unwrap_or(source));
    let nodes = parser::parse(&source)?;
    module::rewrite(&nodes, Output::new(host, source.len()))
}
