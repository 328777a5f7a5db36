//! Limits on the source, which keep the rewriter and LLVM's parser from running out of stack or memory.

use super::error::SyntaxError;

/// The size of the source.
pub const MAX_BYTES: usize = 256 << 20;

/// The depth of brackets, levels of pointers and named types inside each other.
pub const MAX_NESTING: usize = 256;

/// The length of a chain of metadata nodes that each refer to the next. LLVM follows those by recursion.
pub const MAX_METADATA_CHAIN: usize = 10_000;

/// The output's size as a multiple of the source's. It grows where a long type must be spelt out many times.
pub const MAX_GROWTH: usize = 32;

pub fn too_large_message() -> String {
    format!("the file is larger than the limit of {} MiB", MAX_BYTES >> 20)
}

pub fn too_deep_error(line: u32) -> SyntaxError {
    SyntaxError::new(line, format!("nested more than {MAX_NESTING} levels deep"))
}
