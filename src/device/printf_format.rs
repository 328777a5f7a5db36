//! The format strings of OpenCL C's `printf`.
//!
//! Beside OpenCL's own syntax this reads what C adds: `*` for a width or precision, and the `ll`, `j`,
//! `z`, `t` and `L` modifiers. A `%` that starts no valid conversion is text.

#[derive(Clone, PartialEq, Eq, Debug)]
pub enum Directive<'f> {
    /// Printed as it is.
    Text(&'f [u8]),
    Conversion(Conversion<'f>),
}

#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Conversion<'f> {
    /// The whole conversion specification, from the `%` to the specifier.
    pub spelling: &'f [u8],
    /// The flags, width and precision. They have the same syntax and meaning in C's `printf`.
    pub layout: &'f [u8],
    /// The `n` of `vn`, or 1.
    pub lanes: u32,
    pub length: Length,
    /// The final letter, such as `d`.
    pub specifier: u8,
}

/// A length modifier, by the integer type that it stands for.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Length {
    Char,
    Short,
    /// `hl`, or no modifier.
    Int,
    Long,
    /// As wide as a pointer.
    Size,
}

/// The first match wins, so `hh` and `hl` come before `h`, and `ll` before `l`.
const LENGTHS: [(&str, Length); 9] = [
    ("hh", Length::Char),
    ("hl", Length::Int),
    ("h", Length::Short),
    ("ll", Length::Long),
    ("l", Length::Long),
    ("j", Length::Long),
    ("L", Length::Long),
    ("z", Length::Size),
    ("t", Length::Size),
];

const VECTORS: [(&str, u32); 5] = [("v2", 2), ("v3", 3), ("v4", 4), ("v8", 8), ("v16", 16)];

impl Conversion<'_> {
    pub fn is_integer(&self) -> bool {
        b"diouxX".contains(&self.specifier)
    }

    pub fn is_signed(&self) -> bool {
        b"di".contains(&self.specifier)
    }

    pub fn is_float(&self) -> bool {
        b"aAeEfFgG".contains(&self.specifier)
    }

    /// How many `int` arguments come first, for a `*` as the width or the precision.
    pub fn stars(&self) -> usize {
        self.layout.iter().filter(|&&byte| byte == b'*').count()
    }
}

pub fn parse(format: &[u8]) -> Vec<Directive<'_>> {
    let mut directives = Vec::new();
    let mut rest = format;
    while !rest.is_empty() {
        let text_length = rest.iter().take_while(|&&byte| byte != b'%').count();
        if text_length > 0 {
            directives.push(Directive::Text(&rest[..text_length]));
            rest = &rest[text_length..];
        } else if let Some(conversion) = parse_conversion(rest) {
            rest = &rest[conversion.spelling.len()..];
            directives.push(Directive::Conversion(conversion));
        } else {
            // Both `%%` and a stray `%` print one percent sign.
            directives.push(Directive::Text(b"%"));
            rest = rest.strip_prefix(b"%%").unwrap_or(&rest[1..]);
        }
    }
    directives
}

/// The conversion that `text` starts with: `%[flags][width][.precision][vector][length]specifier`.
fn parse_conversion(text: &[u8]) -> Option<Conversion<'_>> {
    let mut rest = text.strip_prefix(b"%")?;
    skip_while(&mut rest, |byte| b"-+ #0".contains(&byte));
    skip_number_or_star(&mut rest);
    if let Some(precision) = rest.strip_prefix(b".") {
        rest = precision;
        skip_number_or_star(&mut rest);
    }
    let layout = &text[1..text.len() - rest.len()];
    let lanes = take_one_of(&mut rest, &VECTORS).unwrap_or(1);
    let length = take_one_of(&mut rest, &LENGTHS).unwrap_or(Length::Int);
    let (&specifier, rest) = rest.split_first()?;
    let spelling = &text[..text.len() - rest.len()];

    let conversion = Conversion { spelling, layout, lanes, length, specifier };
    let is_scalar = lanes == 1;
    let is_valid = if conversion.is_integer() {
        true
    } else if conversion.is_float() {
        // A vector's length modifier gives the size of its elements, and no floating-point type has one byte.
        is_scalar || length != Length::Char
    } else {
        is_scalar && b"csp".contains(&specifier)
    };
    is_valid.then_some(conversion)
}

fn skip_while(text: &mut &[u8], should_skip: impl Fn(u8) -> bool) {
    let count = text.iter().take_while(|&&byte| should_skip(byte)).count();
    *text = &text[count..];
}

/// Skips a width or a precision.
fn skip_number_or_star(text: &mut &[u8]) {
    match text.strip_prefix(b"*") {
        Some(rest) => *text = rest,
        None => skip_while(text, |byte| byte.is_ascii_digit()),
    }
}

/// Skips the first of `choices` that `text` starts with, and returns its meaning.
fn take_one_of<Meaning: Copy>(text: &mut &[u8], choices: &[(&str, Meaning)]) -> Option<Meaning> {
    for &(spelling, meaning) in choices {
        if let Some(rest) = text.strip_prefix(spelling.as_bytes()) {
            *text = rest;
            return Some(meaning);
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_back_random_conversions() {
        let mut random = crate::test_seed::random(12);
        for _ in 0..5000 {
            let layout = [["", "-", "+0", " #"], ["", "7", "*", "120"], ["", ".", ".*", ".03"]]
                .map(|choices| random.choice(choices).unwrap())
                .concat();
            let (vector, lanes) = if random.bool() { random.choice(VECTORS).unwrap() } else { ("", 1) };
            let (modifier, length) = random.choice(LENGTHS).unwrap();
            let letters = if length == Length::Char { "diouxX" } else { "diouxXaAeEfFgG" };
            let specifier = *random.choice(letters.as_bytes()).unwrap();
            let spelling = format!("%{layout}{vector}{modifier}{}", specifier as char);

            let (spelling, layout) = (spelling.as_bytes(), layout.as_bytes());
            let expected = [
                Directive::Text(b"v4"),
                Directive::Conversion(Conversion { spelling, layout, lanes, length, specifier }),
                Directive::Text(b"%"),
                Directive::Text(b"d"),
            ];
            assert_eq!(parse(&[b"v4", spelling, b"%%d"].concat()), expected);
        }
    }

    #[test]
    fn loses_nothing_of_any_text() {
        let mut random = crate::test_seed::random(13);
        for _ in 0..20_000 {
            let format: Vec<u8> =
                (0..random.usize(..12)).map(|_| *random.choice(b"%%%v1246hl.*dfsn \xff").unwrap()).collect();
            let spell = |directive| match directive {
                Directive::Text(text) => text,
                Directive::Conversion(conversion) => conversion.spelling,
            };
            let mut spelt = parse(&format).into_iter().map(spell).collect::<Vec<_>>().concat();
            let mut original = format.clone();
            for text in [&mut spelt, &mut original] {
                // `%%` is read as one percent sign, so runs of them are not compared.
                text.dedup_by(|next, previous| *next == b'%' && *previous == b'%');
            }
            assert_eq!(spelt, original);
        }
    }
}
