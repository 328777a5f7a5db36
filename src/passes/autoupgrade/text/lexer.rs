//! Cuts the source into tokens. A string is one token, a label includes its colon, and comments are dropped.

use std::borrow::Cow;

use super::error::{Result, SyntaxError};

/// Makes one character of each byte, because LLVM's strings need not be UTF-8.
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

/// Whether `text` is a number such as names an unnamed value, or gives an integer type's width.
pub fn is_number(text: &str) -> bool {
    text.parse::<u32>().is_ok()
}

/// Whether `token` is `prefix` and a number, as `%12`, `!12` and `i12` are.
pub fn is_number_after(prefix: char, token: &str) -> bool {
    token.strip_prefix(prefix).is_some_and(is_number)
}

/// The name that a token such as `@"\01main"` stands for, without its sigil, quotes and escapes.
pub fn symbol_name(token: &str) -> Vec<u8> {
    let escaped = encode(token.get(1..).unwrap_or_default().trim_matches('"'));
    let mut name = Vec::new();
    let mut rest = &*escaped;
    loop {
        let (byte, length) = match *rest {
            [] => return name,
            [b'\\', b'\\', ..] => (b'\\', 2),
            [b'\\', high, low, ..] => match parse_hex_byte(high, low) {
                Some(byte) => (byte, 3),
                None => (b'\\', 1),
            },
            [byte, ..] => (byte, 1),
        };
        name.push(byte);
        rest = &rest[length..];
    }
}

fn parse_hex_byte(high: u8, low: u8) -> Option<u8> {
    let high = char::from(high).to_digit(16)?;
    let low = char::from(low).to_digit(16)?;
    Some((high * 16 + low) as u8)
}

pub struct Lexer<'s> {
    rest: &'s str,
    line: u32,
}

impl<'s> Lexer<'s> {
    pub fn new(source: &'s str) -> Self {
        Self { rest: source, line: 1 }
    }

    /// The next token and the line that it starts on, or none at the end of the source.
    pub fn next_token(&mut self) -> Result<Option<(&'s str, u32)>> {
        loop {
            let line = self.line;
            let ignored_length = match self.rest.as_bytes() {
                [] => return Ok(None),
                [0, ..] => {
                    let message = "this is not IR text in ASCII or UTF-8: it has a zero byte";
                    return Err(SyntaxError::new(line, message));
                }
                [b' ' | b'\t' | b'\r' | b'\n', ..] => 1,
                [b';', ..] => self.rest.find(['\r', '\n']).unwrap_or(self.rest.len()),
                [b'/', b'*', ..] => self.length_through("*/", 2, "comment")?,
                _ => {
                    let length = self.token_length()?;
                    return Ok(Some((self.advance(length), line)));
                }
            };
            self.advance(ignored_length);
        }
    }

    /// Consumes and returns `length` bytes. A line ends with `\n`, `\r\n` or a lone `\r`.
    fn advance(&mut self, length: usize) -> &'s str {
        let (consumed, rest) = self.rest.split_at(length);
        self.rest = rest;
        self.line += consumed.matches('\n').count() as u32;
        if consumed == "\r" && !rest.starts_with('\n') {
            self.line += 1;
        }
        consumed
    }

    /// The length of the text up to and including the first `terminator` from `start` on.
    fn length_through(&self, terminator: &str, start: usize, description: &str) -> Result<usize> {
        match self.rest[start..].find(terminator) {
            Some(position) => Ok(start + position + terminator.len()),
            None => Err(SyntaxError::new(self.line, format!("this {description} never ends"))),
        }
    }

    /// A token is a word or a string, either of which may follow a sigil; or one character of punctuation.
    fn token_length(&self) -> Result<usize> {
        let bytes = self.rest.as_bytes();
        let sigil_length = if b"%@!#^$".contains(&bytes[0]) { 1 } else { 0 };
        let length = if bytes.get(sigil_length) == Some(&b'"') {
            self.length_through("\"", sigil_length + 1, "string")?
        } else {
            sigil_length + bytes[sigil_length..].iter().take_while(|&&byte| is_word_byte(byte)).count()
        };

        let is_punctuation = length == 0;
        if is_punctuation {
            return Ok(1);
        }
        let is_label = bytes.get(length) == Some(&b':');
        if is_label {
            return Ok(length + 1);
        }
        Ok(length_before_keyword(&self.rest[..length]).unwrap_or(length))
    }
}

fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"-+$._\\".contains(&byte) || !byte.is_ascii()
}

/// LLVM's lexer ends a number at its last digit, so `4x` and `i8addrspace` are two tokens each.
/// For such a word, returns the length of the first.
fn length_before_keyword(word: &str) -> Option<usize> {
    let first = match word.strip_suffix('x') {
        Some(first) => first,
        None if word.starts_with('i') => word.strip_suffix("addrspace")?,
        None => return None,
    };
    let digits = first.strip_prefix('i').unwrap_or(first);
    digits.parse::<u64>().is_ok().then_some(first.len())
}
