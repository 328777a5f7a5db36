//! Refuses IR text that would crash LLVM's parser. The parser upgrades x86 intrinsics that LLVM no longer
//! has, and reads their operands without counting them.

use inkwell::llvm_sys::core::LLVMLookupIntrinsicID;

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
    for (index, line) in text.split(|&byte| byte == b'\n').enumerate() {
        let Some((name, operands)) = declared_intrinsic(line) else { continue };
        let row = LEAST_OPERANDS.iter().find(|(parts, _)| parts.iter().any(|part| name.contains(part)));
        let is_current = || unsafe { LLVMLookupIntrinsicID(name.as_ptr().cast(), name.len()) } != 0;
        if let Some(&(_, least)) = row.filter(|&&(_, least)| operands < least && !is_current()) {
            let message =
                format!("{name} has {operands} operands, but LLVM's upgrade of it needs at least {least}");
            return Err(TooFewOperands { line: index + 1, message });
        }
    }
    Ok(())
}

/// The name and the number of operands, if `line` declares an intrinsic of x86.
fn declared_intrinsic(line: &[u8]) -> Option<(&str, usize)> {
    let line = str::from_utf8(line.trim_ascii_start().strip_prefix(b"declare")?).ok()?;
    let (name, rest) = line.split_once('@')?.1.split_once('(')?;
    let name = name.trim().trim_matches('"');
    let operands = rest.rsplit_once(')')?.0;
    let count = if rest.trim_start().starts_with(')') { 0 } else { 1 + operands.matches(',').count() };
    // MMX's intrinsics share parts of these names, and have no such upgrades.
    (name.starts_with("llvm.x86.") && !name.contains(".mmx.")).then_some((name, count))
}
