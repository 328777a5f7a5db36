//! Refuses IR text that would crash LLVM's parser. The parser upgrades x86 intrinsics that LLVM no longer
//! has, and reads their operands without counting them.

use crate::llvm::ir::intrinsic::Intrinsic;

/// The fewest operands that LLVM's upgrades expect, by a part of the name. The first match counts.
const LEAST_OPERANDS: [(&[&str], usize); 4] = [
    (&[".movntdqa"], 1),
    (&[".mask.", ".maskz.", ".mask3.", ".blend", ".pblend", ".vinsert", ".vperm2", ".vfm", ".vfnm"], 3),
    (
        &[
            ".store", ".movnt", ".pmax", ".pmin", ".padd", ".psub", ".pmul", ".pcmp", ".psll", ".psrl",
            ".pshuf",
        ],
        2,
    ),
    (&[".sse", ".ssse3.", ".avx", ".xop.", ".fma"], 1),
];

pub struct TooFewOperands {
    /// Counted from 1.
    pub line: usize,
    pub message: String,
}

pub fn check(text: &[u8]) -> Result<(), TooFewOperands> {
    let mut position = 0;
    for mention in text.split(|&byte| byte == b'@') {
        if let Some((name, operands)) = parse_x86_intrinsic(mention)
            && let Some(least) = least_operands(name)
            && operands < least
            && Intrinsic::named(name).is_none()
        {
            let line = 1 + text[..position].iter().filter(|&&byte| byte == b'\n').count();
            let message =
                format!("{name} has {operands} operands, but LLVM's upgrade of it needs at least {least}");
            return Err(TooFewOperands { line, message });
        }
        position += mention.len() + 1;
    }
    Ok(())
}

fn least_operands(name: &str) -> Option<usize> {
    for (parts, least) in LEAST_OPERANDS {
        if parts.iter().any(|part| name.contains(part)) {
            return Some(least);
        }
    }
    None
}

/// The name and the number of operands, if what follows an `@` declares or calls an intrinsic of x86.
/// None too where an operand names a symbol, and so cuts `mention` short.
fn parse_x86_intrinsic(mention: &[u8]) -> Option<(&str, usize)> {
    let rest = mention.strip_prefix(b"\"").unwrap_or(mention);
    let length = rest.iter().take_while(|byte| byte.is_ascii_alphanumeric() || b"._".contains(byte)).count();
    let name = str::from_utf8(&rest[..length]).ok()?;
    // MMX's intrinsics share parts of these names, and have no such upgrades.
    if !name.starts_with("llvm.x86.") || name.contains(".mmx.") {
        return None;
    }
    let rest = rest[length..].strip_prefix(b"\"").unwrap_or(&rest[length..]);
    let operands = rest.trim_ascii_start().strip_prefix(b"(")?.trim_ascii_start();

    let (mut depth, mut commas) = (0, 0);
    for (index, byte) in operands.iter().enumerate() {
        match byte {
            b')' if depth == 0 => return Some((name, if index == 0 { 0 } else { commas + 1 })),
            b'(' | b'[' | b'{' | b'<' => depth += 1,
            b')' | b']' | b'}' | b'>' => depth -= 1,
            b',' if depth == 0 => commas += 1,
            _ => {}
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_random_operands() {
        let mut random = crate::test_seed::random(10);
        let operands = ["ptr", "<2 x i64> <i64 1, i64 2>", "{ i8, [2 x i8] } %x", "ptr addrspace(1) null"];
        for _ in 0..500 {
            let chosen: Vec<_> = (0..random.usize(..5)).map(|_| random.choice(operands).unwrap()).collect();
            let (quote, space) =
                (random.choice(["", "\""]).unwrap(), random.choice(["", " ", "\r\n"]).unwrap());
            let text = format!(
                "\ndeclare void @{quote}llvm.x86.sse2.storeu.dq{quote}{space}({space}{}) #1, (a, b)",
                chosen.join(", ")
            );
            let refused_line = check(text.as_bytes()).err().map(|fault| fault.line);
            assert_eq!(refused_line, (chosen.len() < 2).then_some(2), "{text}");
        }
    }
}
