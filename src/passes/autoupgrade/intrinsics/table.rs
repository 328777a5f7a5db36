//! Looks a legacy intrinsic's name up in the rows of all families.

use super::row::Row;
use super::{atomic, bits, exceptions, gpu, neon, runtime, x86};

const FAMILIES: [&[Row]; 7] =
    [atomic::ROWS, bits::ROWS, runtime::ROWS, exceptions::ROWS, x86::ROWS, neon::ROWS, gpu::ROWS];

/// A row, and the one of its names that matched.
#[derive(Clone, Copy)]
pub struct NamedRow {
    pub row: &'static Row,
    pub name: &'static str,
}

/// The rows that list `name`, with or without its type suffixes. `name` lacks `llvm.`.
pub fn rows_named(name: &str) -> Vec<NamedRow> {
    let base_name = strip_type_suffixes(name);
    let mut found = Vec::new();
    for row in FAMILIES.into_iter().flatten() {
        let mut names = row.names.split_ascii_whitespace();
        if let Some(name) = names.find(|&listed| listed == name || listed == base_name) {
            found.push(NamedRow { row, name });
        }
    }
    found
}

/// `atomic.swap.i32.p0i32` becomes `atomic.swap`.
fn strip_type_suffixes(mut name: &str) -> &str {
    while let Some((rest, suffix)) = name.rsplit_once('.')
        && is_mangled_type(suffix)
    {
        name = rest;
    }
    name
}

fn is_mangled_type(suffix: &str) -> bool {
    matches!(suffix.as_bytes(), [b'i' | b'f' | b'p' | b'v', b'0'..=b'9', ..] | b"ppcf128")
}
