//! Refuses IR text that nests too much for LLVM. Its parser takes stack for each bracket and walks each
//! named type anew, and its mover spells such a type out.

use std::collections::HashMap;

const MAX_DEPTH: usize = 256;
const MAX_PARTS: usize = 100_000;

pub fn check(text: &[u8]) -> Result<(), String> {
    if depth_of_brackets(text) > MAX_DEPTH {
        return Err(format!("its brackets nest more than {MAX_DEPTH} deep"));
    }
    named_types(text).try_for_each(|ty| match ty {
        _ if ty.depth > MAX_DEPTH => Err(format!("its named types nest more than {MAX_DEPTH} deep")),
        _ if ty.parts > MAX_PARTS => {
            Err(format!("a named type, spelt out, holds more than {MAX_PARTS} others"))
        }
        _ => Ok(()),
    })
}

/// Outside strings and comments.
fn depth_of_brackets(text: &[u8]) -> usize {
    let (mut depth, mut deepest, mut skip_to) = (0_usize, 0, None);
    for &byte in text {
        match (skip_to, byte) {
            (Some(end), _) => skip_to = (byte != end).then_some(end),
            (None, b'"') => skip_to = Some(b'"'),
            (None, b';') => skip_to = Some(b'\n'),
            (None, b'(' | b'[' | b'{' | b'<') => depth += 1,
            (None, b')' | b']' | b'}' | b'>') => depth = depth.saturating_sub(1),
            _ => {}
        }
        deepest = deepest.max(depth);
    }
    deepest
}

/// Counts the named types in one, itself included.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
struct Extent {
    depth: usize,
    parts: usize,
}

/// Each type that has a line of its own, with those that are defined before it.
fn named_types(text: &[u8]) -> impl Iterator<Item = Extent> {
    let is_type = |line: &&[u8]| line.starts_with(b"%") && line.windows(6).any(|word| word == b"= type");
    let mut known = HashMap::<_, Extent>::new();
    text.split(|&byte| byte == b'\n').filter(is_type).filter_map(move |line| {
        let mut names = line.split(|&byte| byte == b'%').skip(1).map(leading_name);
        let (name, mut whole) = (names.next()?, Extent { depth: 1, parts: 1 });
        for field in names.filter_map(|name| known.get(name)) {
            whole = Extent { depth: whole.depth.max(1 + field.depth), parts: whole.parts + field.parts };
        }
        known.insert(name, whole);
        Some(whole)
    })
}

fn leading_name(text: &[u8]) -> &[u8] {
    let (text, ends): (_, &[u8]) =
        text.strip_prefix(b"\"").map_or((text, b" ,=]}>\r"), |quoted| (quoted, b"\""));
    text.split(|byte| ends.contains(byte)).next().unwrap_or(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn measures_random_types() {
        let mut random = fastrand::Rng::with_seed(8);
        for _ in 0..500 {
            let (mut text, mut types) =
                (String::new(), vec![("i8".to_owned(), Extent { depth: 0, parts: 0 })]);
            for number in 0..random.u32(1..20) {
                let name = if random.bool() { format!("%t.{number}") } else { format!("%\"t<{number}, (\"") };
                let [(first, one), (second, other)] = [(); 2].map(|()| random.choice(&types).unwrap());
                let end = random.choice(["\n", "\r\n", " ; {{{\n"]).unwrap();
                text += &format!("{name} = type {{ {first}, [2 x {second}] }}{end}");
                types.push((
                    name,
                    Extent { depth: 1 + one.depth.max(other.depth), parts: 1 + one.parts + other.parts },
                ));
            }
            assert_eq!(depth_of_brackets(text.as_bytes()), 2, "{text}");
            assert!(named_types(text.as_bytes()).eq(types[1..].iter().map(|ty| ty.1)), "{text}");
        }
    }
}
