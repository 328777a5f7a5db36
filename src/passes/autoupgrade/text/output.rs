//! Writes nodes as text, and remembers which line of the source each came from.

use std::collections::{HashMap, HashSet};

use super::instruction::STAND_INS;
use super::lexer::{encode, symbol_name};
use super::tree::{Kind, Node};
use super::{Host, MAX_GROWTH, Result, Rewritten, fault};

/// Whether `word` is like `!12`.
pub fn is_node_number(word: &str) -> bool {
    word.strip_prefix('!').is_some_and(|number| number.parse::<u32>().is_ok())
}

pub struct Output {
    pub result: Rewritten,
    /// New tokens for some symbols.
    pub renamed: HashMap<Vec<u8>, String>,
    /// The numbered metadata nodes that were mentioned.
    pub nodes_in_use: Vec<String>,
    pub stand_ins_in_use: HashSet<&'static str>,
    host: Host,
    limit: usize,
    line: u32,
}

impl Output {
    pub fn new(host: Host, source_size: usize) -> Self {
        Self {
            result: Rewritten { origins: vec![1], ..Rewritten::default() },
            renamed: HashMap::new(),
            nodes_in_use: Vec::new(),
            stand_ins_in_use: HashSet::new(),
            host,
            limit: source_size.max(1 << 20) * MAX_GROWTH,
            line: 1,
        }
    }

    /// Today's spelling of a token, wherever it stands.
    pub fn spelling<'a>(&'a self, token: &'a str) -> &'a str {
        match token {
            "x86_mmx" if !self.host.has_mmx_type => "<1 x i64>",
            "singlethread" => "syncscope(\"singlethread\")",
            "x86_64_win64cc" => "win64cc",
            "webkit_jscc" => "cc 12",
            "opaque" => "{}",
            "hotpatch" => "",
            _ if token.starts_with('@') && !self.renamed.is_empty() => {
                self.renamed.get(&symbol_name(token)).map_or(token, String::as_str)
            }
            _ => token,
        }
    }

    pub fn write(&mut self, nodes: &[Node]) -> Result<()> {
        for node in nodes {
            if node.line != 0 && node.line != self.line {
                self.line = node.line;
                self.put("\n")?;
            }
            match &node.kind {
                Kind::Atom(token) => self.atom(token)?,
                Kind::Group(brackets, items) => {
                    self.put(brackets.open())?;
                    self.write(items)?;
                    self.put(brackets.close())?;
                }
                Kind::Pointer { space: None, .. } => self.put("ptr")?,
                Kind::Pointer { space: Some(space), .. } => self.put(&format!("ptr addrspace({space})"))?,
            }
        }
        Ok(())
    }

    fn atom(&mut self, token: &str) -> Result<()> {
        if is_node_number(token) {
            self.nodes_in_use.push(token.to_owned());
        }
        self.stand_ins_in_use.extend(STAND_INS.iter().map(|row| row.0).find(|&name| name == token));
        match self.spelling(token) {
            same if same == token => self.put(token),
            other => self.put(&String::from(other)),
        }
    }

    fn put(&mut self, text: &str) -> Result<()> {
        if self.result.text.len() > self.limit {
            return fault(
                self.line,
                format!("in today's syntax the file is over {MAX_GROWTH} times as large"),
            );
        }
        self.result.origins.extend(text.matches('\n').map(|_| self.line));
        self.result.text.extend_from_slice(&encode(text));
        self.result.text.push(b' ');
        Ok(())
    }
}
