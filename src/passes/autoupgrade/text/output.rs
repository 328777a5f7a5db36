//! Writes nodes as text, and records which line of the source each line of that text came from.

use std::collections::{HashMap, HashSet};

use super::error::{Result, SyntaxError};
use super::lexer::{encode, is_number_after, symbol_name};
use super::limits::MAX_GROWTH;
use super::node::{Kind, NO_LINE, Node};
use super::placeholders::PLACEHOLDERS;

/// A smaller source may grow as much as one of this size.
const MIN_SIZE_FOR_GROWTH_LIMIT: usize = 1 << 20;

/// What the LLVM that will parse the result supports.
#[derive(Clone, Copy)]
pub struct Host {
    /// LLVM 20 removed the type `x86_mmx`.
    pub has_mmx_type: bool,
}

/// A file in today's syntax.
#[derive(Default)]
pub struct Rewritten {
    /// Starts with the `target` statements, if there are any.
    pub text: Vec<u8>,
    /// For each line of `text`, the line of the source that it came from.
    pub source_lines: Vec<u32>,
    /// The line of the source that has each function and variable.
    pub symbol_lines: HashMap<Vec<u8>, u32>,
    pub triple: String,
    pub has_data_layout: bool,
    pub dropped_debug_info: bool,
}

pub struct Output {
    pub result: Rewritten,
    /// For some symbol names, the token to write wherever the symbol appears.
    pub renamed_symbols: HashMap<Vec<u8>, String>,
    /// Each metadata node such as `!12` that was written. The caller takes them out as it defines them.
    pub referenced_metadata: Vec<String>,
    /// The names of the placeholders that were written, and so need a declaration.
    pub referenced_placeholders: HashSet<&'static str>,
    host: Host,
    max_size: usize,
    /// The line of the source that the text's last line came from.
    source_line: u32,
}

impl Output {
    pub fn new(host: Host, source_size: usize) -> Self {
        Self {
            result: Rewritten { source_lines: vec![1], ..Rewritten::default() },
            renamed_symbols: HashMap::new(),
            referenced_metadata: Vec::new(),
            referenced_placeholders: HashSet::new(),
            host,
            max_size: source_size.max(MIN_SIZE_FOR_GROWTH_LIMIT) * MAX_GROWTH,
            source_line: 1,
        }
    }

    /// Today's spelling of a token, for the changes that do not depend on where it stands.
    pub fn current_spelling<'a>(&'a self, token: &'a str) -> &'a str {
        match token {
            "x86_mmx" if !self.host.has_mmx_type => "<1 x i64>",
            "singlethread" => "syncscope(\"singlethread\")",
            "x86_64_win64cc" => "win64cc",
            "webkit_jscc" => "cc 12",
            "opaque" => "{}",
            "hotpatch" => "",
            _ if token.starts_with('@') && !self.renamed_symbols.is_empty() => {
                self.renamed_symbols.get(&symbol_name(token)).map_or(token, String::as_str)
            }
            _ => token,
        }
    }

    /// Starts a new line wherever the nodes' source line changes.
    pub fn write(&mut self, nodes: &[Node]) -> Result<()> {
        for node in nodes {
            if node.line != NO_LINE && node.line != self.source_line {
                self.source_line = node.line;
                self.write_text("\n")?;
            }
            match &node.kind {
                Kind::Token(token) => self.write_token(token)?,
                Kind::Group(brackets, items) => {
                    self.write_text(brackets.open())?;
                    self.write(items)?;
                    self.write_text(brackets.close())?;
                }
                Kind::Pointer { address_space: None, .. } => self.write_text("ptr")?,
                Kind::Pointer { address_space: Some(number), .. } => {
                    self.write_text(&format!("ptr addrspace({number})"))?;
                }
            }
        }
        Ok(())
    }

    fn write_token(&mut self, token: &str) -> Result<()> {
        if is_number_after('!', token) {
            self.referenced_metadata.push(token.to_owned());
        }
        if let Some(placeholder) = PLACEHOLDERS.iter().find(|placeholder| placeholder.name == token) {
            self.referenced_placeholders.insert(placeholder.name);
        }
        let spelling = self.current_spelling(token);
        if spelling == token {
            self.write_text(token)
        } else {
            // A new spelling may borrow from `self`, so it is copied.
            let spelling = spelling.to_owned();
            self.write_text(&spelling)
        }
    }

    /// Appends `text` and a space.
    fn write_text(&mut self, text: &str) -> Result<()> {
        if self.result.text.len() > self.max_size {
            let message = format!("in today's syntax the file is over {MAX_GROWTH} times as large");
            return Err(SyntaxError::new(self.source_line, message));
        }
        for _ in text.matches('\n') {
            self.result.source_lines.push(self.source_line);
        }
        self.result.text.extend_from_slice(&encode(text));
        self.result.text.push(b' ');
        Ok(())
    }
}
