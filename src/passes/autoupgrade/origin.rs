//! The file that a module was read from, so that diagnostics can start with `old.ll:12:`.

use std::collections::HashMap;
use std::path::Path;

use crate::llvm::Symbol;

pub struct Origin {
    pub path: String,
    /// The line that declares or defines each function and variable. Empty for bitcode.
    pub symbol_lines: HashMap<Vec<u8>, u32>,
}

impl Origin {
    pub fn new(path: &Path) -> Self {
        Self { path: path.display().to_string(), symbol_lines: HashMap::new() }
    }

    /// Prefixes `message` with the file's path.
    pub fn in_file(&self, message: &str) -> String {
        format!("{}: {message}", self.path)
    }

    /// Prefixes `message` with the file's path and `line`.
    pub fn at_line(&self, line: u32, message: &str) -> String {
        format!("{}:{line}: {message}", self.path)
    }

    /// Prefixes `message` with the file's path, and with the line of `symbol` if that is known.
    pub fn at_symbol(&self, symbol: Symbol, message: &str) -> String {
        match self.symbol_lines.get(&symbol.raw_name()) {
            Some(&line) => self.at_line(line, message),
            None => self.in_file(message),
        }
    }
}
