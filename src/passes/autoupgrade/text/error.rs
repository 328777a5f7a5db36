//! The rewriter's error type.

/// Why the source cannot be rewritten. Most mistakes pass through instead, for LLVM's parser to report.
#[derive(Debug)]
pub struct SyntaxError {
    /// Counts from 1.
    pub line: u32,
    pub message: String,
}

impl SyntaxError {
    pub fn new(line: u32, message: impl Into<String>) -> Self {
        Self { line, message: message.into() }
    }
}

pub type Result<T> = std::result::Result<T, SyntaxError>;
