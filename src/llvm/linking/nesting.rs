//! Refuses IR text that nests so deeply that LLVM would overflow its stack or take exponential time.
//!
//! - The parser recurses for each bracket.
//! - The parser and `IRMover` walk a named type once for each mention, so they see it fully expanded.
//! - The verifier recurses from each metadata node to its operands.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

const MAX_DEPTH: usize = 256;
const MAX_PARTS: usize = 100_000;
const MAX_METADATA_CHAIN: usize = 10_000;

pub fn check(text: &[u8]) -> Result<(), String> {
    if depth_of_brackets(text) > MAX_DEPTH {
        return Err(format!("its brackets nest more than {MAX_DEPTH} deep"));
    }
    if longest_metadata_chain(text) > MAX_METADATA_CHAIN {
        return Err(format!("it has a chain of more than {MAX_METADATA_CHAIN} metadata nodes"));
    }
    for ty in named_types(text) {
        if ty.depth > MAX_DEPTH {
            return Err(format!("its named types nest more than {MAX_DEPTH} deep"));
        }
        if ty.parts > MAX_PARTS {
            return Err(format!("a named type, spelt out, holds more than {MAX_PARTS} others"));
        }
    }
    Ok(())
}

/// The deepest nesting of brackets, outside strings and comments.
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

/// How deeply named types nest in a fully expanded one, and how many there are. Both count the type itself.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
struct Extent {
    depth: usize,
    parts: usize,
}

/// The extent of each named type that is defined on a line of its own. Only fields defined earlier count.
fn named_types(text: &[u8]) -> Vec<Extent> {
    let mut extents = Vec::new();
    let mut by_name = HashMap::<_, Extent>::new();
    for line in text.split(|&byte| byte == b'\n') {
        let defines_type = line.starts_with(b"%") && line.windows(6).any(|word| word == b"= type");
        if !defines_type {
            continue;
        }
        let mut names = line.split(|&byte| byte == b'%').skip(1).map(leading_name);
        let Some(name) = names.next() else { continue };
        let mut extent = Extent { depth: 1, parts: 1 };
        for field in names.filter_map(|name| by_name.get(name)) {
            extent.depth = extent.depth.max(1 + field.depth);
            extent.parts = extent.parts.saturating_add(field.parts);
        }
        by_name.insert(name, extent);
        extents.push(extent);
    }
    extents
}

/// The name that `text` starts with, without any quotes.
fn leading_name(text: &[u8]) -> &[u8] {
    let (text, delimiters): (_, &[u8]) = match text.strip_prefix(b"\"") {
        Some(quoted) => (quoted, b"\""),
        None => (text, b" ,=]}>\r"),
    };
    text.split(|byte| delimiters.contains(byte)).next().unwrap_or(text)
}

/// Each numbered metadata node with the numbers of those that it mentions, in the order of the text.
fn metadata_nodes(text: &[u8]) -> Vec<(u32, Vec<u32>)> {
    let number = |text: &[u8]| {
        let digits = text.iter().take_while(|byte| byte.is_ascii_digit()).count();
        str::from_utf8(&text[..digits]).ok()?.parse::<u32>().ok()
    };
    let node = |line: &[u8]| {
        let mut mentions = line.trim_ascii_start().strip_prefix(b"!")?.split(|&byte| byte == b'!');
        Some((number(mentions.next()?)?, mentions.filter_map(number).collect()))
    };
    text.split(|&byte| byte == b'\n').filter_map(node).collect()
}

/// The most nodes on a path of a depth-first search, which does not follow a cycle round.
fn longest_metadata_chain(text: &[u8]) -> usize {
    let nodes = metadata_nodes(text);
    let operands: HashMap<_, _> = nodes.iter().map(|(node, operands)| (*node, operands)).collect();
    // The longest chain from each node that has been entered. It is 0 until the node is left.
    let mut lengths = HashMap::new();
    let mut pending: Vec<_> = nodes.iter().rev().map(|&(node, _)| (node, false)).collect();
    while let Some((node, is_leaving)) = pending.pop() {
        let Some(operands) = operands.get(&node) else { continue };
        if is_leaving {
            let longest = operands.iter().filter_map(|operand| lengths.get(operand)).max();
            lengths.insert(node, 1 + longest.unwrap_or(&0));
        } else if let Entry::Vacant(entry) = lengths.entry(node) {
            entry.insert(0);
            pending.push((node, true));
            pending.extend(operands.iter().rev().map(|&operand| (operand, false)));
        }
    }
    lengths.into_values().max().unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn measures_a_chain_of_metadata_in_any_order() {
        let mut random = crate::test_seed::random(9);
        for _ in 0..500 {
            let length = random.usize(1..30);
            let mut line = |node: usize| {
                let (next, any_later) = (node + 1, random.usize(node..length));
                format!("!{node} = distinct !{{!\"x\", !{any_later}, !{next}}}")
            };
            let mut lines: Vec<_> = (0..length).map(&mut line).collect();
            random.shuffle(&mut lines);
            assert_eq!(longest_metadata_chain(lines.join("\r\n").as_bytes()), length, "{lines:?}");
        }
    }

    #[test]
    fn measures_random_types() {
        let mut random = crate::test_seed::random(8);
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
            assert!(named_types(text.as_bytes()).into_iter().eq(types[1..].iter().map(|ty| ty.1)), "{text}");
        }
    }
}
