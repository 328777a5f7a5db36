//! Cuts the source into tokens. A string is one token, and a comment none.

use std::borrow::Cow;
use std::collections::HashSet;

use super::{Result, fault};

/// One character for each byte, because LLVM's strings need not be UTF-8.
pub fn decode(bytes: &[u8]) -> String {
    bytes.iter().copied().map(char::from).collect()
}

/// The inverse of [`decode`].
pub fn encode(text: &str) -> Cow<'_, [u8]> {
    if text.is_ascii() {
        text.as_bytes().into()
    } else {
        text.chars().map(|character| character as u8).collect()
    }
}

/// The name that a token such as `@"\01main"` stands for.
pub fn symbol_name(token: &str) -> Vec<u8> {
    let spelt = encode(token.get(1..).unwrap_or_default().trim_matches('"'));
    let digit = |byte: &u8| char::from(*byte).to_digit(16);
    let (mut name, mut rest) = (Vec::new(), &*spelt);
    loop {
        let (byte, length) = match rest {
            [] => return name,
            [b'\\', b'\\', ..] => (b'\\', 2),
            [b'\\', high, low, ..] => {
                digit(high).zip(digit(low)).map_or((b'\\', 1), |(high, low)| ((high * 16 + low) as u8, 3))
            }
            [byte, ..] => (*byte, 1),
        };
        name.push(byte);
        rest = &rest[length..];
    }
}

pub struct Lexer<'s> {
    rest: &'s str,
    line: u32,
}

impl<'s> Lexer<'s> {
    pub fn new(source: &'s str) -> Self {
        Self { rest: source, line: 1 }
    }

    /// The next token and its line.
    pub fn token(&mut self) -> Result<Option<(&'s str, u32)>> {
        loop {
            let line = self.line;
            let skipped = match self.rest.as_bytes() {
                [] => return Ok(None),
                [0, ..] => return fault(line, "this is not IR text in ASCII or UTF-8: it has a zero byte"),
                [b' ' | b'\t' | b'\r' | b'\n', ..] => 1,
                [b';', ..] => self.rest.find(['\r', '\n']).unwrap_or(self.rest.len()),
                [b'/', b'*', ..] => self.end_of("comment", 2, "*/")?,
                _ => return self.token_length().map(|length| Some((self.take(length), line))),
            };
            self.take(skipped);
        }
    }

    fn take(&mut self, length: usize) -> &'s str {
        let taken;
        (taken, self.rest) = self.rest.split_at(length);
        let is_lone_return = taken == "\r" && !self.rest.starts_with('\n');
        self.line += taken.matches('\n').count() as u32 + u32::from(is_lone_return);
        taken
    }

    fn end_of(&self, what: &str, from: usize, closer: &str) -> Result<usize> {
        match self.rest[from..].find(closer) {
            Some(position) => Ok(from + position + closer.len()),
            None => fault(self.line, format!("this {what} never ends")),
        }
    }

    fn token_length(&self) -> Result<usize> {
        let bytes = self.rest.as_bytes();
        let sigil = usize::from(b"%@!#^$".contains(&bytes[0]));
        let in_word =
            |byte: &&u8| byte.is_ascii_alphanumeric() || b"-+$._\\".contains(byte) || !byte.is_ascii();
        let length = match bytes.get(sigil) {
            Some(b'"') => self.end_of("string", sigil + 1, "\"")?,
            _ => sigil + bytes[sigil..].iter().take_while(in_word).count(),
        };
        let is_label = length > 0 && bytes.get(length) == Some(&b':');
        Ok(if is_label { length + 1 } else { glued_number(&self.rest[..length]).unwrap_or(length.max(1)) })
    }
}

/// The length of the first token in `4x` or `i8addrspace`, which LLVM reads as two.
fn glued_number(word: &str) -> Option<usize> {
    let first =
        word.strip_suffix('x').or_else(|| word.strip_prefix('i').and(word.strip_suffix("addrspace")))?;
    first.strip_prefix('i').unwrap_or(first).parse::<u64>().is_ok().then_some(first.len())
}

/// The strings that the source uses as local names, which needed no `%` in LLVM 2.x.
pub fn quoted_names(source: &str) -> Result<HashSet<&str>> {
    let (mut lexer, mut names, mut recent) = (Lexer::new(source), HashSet::new(), ["", ""]);
    while let Some((token, _)) = lexer.token()? {
        // `"key"="value"` is an attribute.
        if recent[1] == "=" && !token.starts_with('"') {
            names.extend(Some(recent[0].trim_start_matches('%')).filter(|name| name.starts_with('"')));
        }
        recent = [recent[1], token];
    }
    Ok(names)
}
