//! Infers from a whole file which old conventions it follows, because IR text states no version.

use super::lexer::{is_number, is_number_after};
use super::node::{Node, NodeSlice};
use super::opcodes::is_instruction_flag;

#[derive(Clone, Copy)]
pub struct Dialect {
    /// Whether a `load` or `getelementptr` states its type, as they do from LLVM 3.7 on.
    pub has_explicit_types: bool,
    /// Whether there is debug info from before the `!DI*` nodes. It is dropped.
    pub has_old_debug_info: bool,
    /// Whether a TBAA root has a null parent, which LLVM now rejects. All TBAA tags are dropped then.
    pub has_old_tbaa_root: bool,
    /// Whether a label `1:` has the name "1", which `%"1"` refers to, as it did before LLVM 9.
    pub has_numbers_as_label_names: bool,
}

impl Dialect {
    pub fn detect(file: &[Node]) -> Self {
        let has_explicit_types = occurs(file, &starts_with_explicit_type);
        let has_numbers_as_label_names = !has_explicit_types
            && (occurs(file, &starts_with_quoted_number) || !occurs(file, &starts_with_numbered_label));
        let has_old_debug_info = occurs(file, &|nodes| is_debug_name(nodes.text_at(0)))
            && !occurs(file, &|nodes| nodes.text_at(0).starts_with("!DI"));
        let has_old_tbaa_root = occurs(file, &starts_with_old_tbaa_root);
        Self { has_explicit_types, has_old_debug_info, has_old_tbaa_root, has_numbers_as_label_names }
    }

    /// Whether `name` is that of a debug intrinsic or of debug metadata, and is dropped.
    pub fn drops(self, name: &str) -> bool {
        self.has_old_debug_info && is_debug_name(name)
    }
}

/// Whether `matches` accepts the nodes from some position on, at any depth.
fn occurs(nodes: &[Node], matches: &impl Fn(&[Node]) -> bool) -> bool {
    for (index, node) in nodes.iter().enumerate() {
        if matches(&nodes[index..]) || occurs(node.items(), matches) {
            return true;
        }
    }
    false
}

/// `load i32, ...` or `getelementptr (i32, ...)`
fn starts_with_explicit_type(nodes: &[Node]) -> bool {
    if !matches!(nodes.text_at(0), "load" | "getelementptr") {
        return false;
    }
    let operands = match nodes.starting_at(nodes.skip_while(1, is_instruction_flag)) {
        [parentheses, ..] if parentheses.is("(") => parentheses.items(),
        of_instruction => of_instruction,
    };
    operands.text_at(1) == ","
}

/// `!{metadata !"name", null}`, with or without `metadata`.
fn starts_with_old_tbaa_root(nodes: &[Node]) -> bool {
    let [sigil, tuple, ..] = nodes else { return false };
    if !sigil.is("!") {
        return false;
    }
    let mut operands = tuple.items();
    if operands.text_at(0) == "metadata" {
        operands = &operands[1..];
    }
    operands.text_at(0).starts_with("!\"") && operands.text_at(2) == "null"
}

/// `label %1`
fn starts_with_numbered_label(nodes: &[Node]) -> bool {
    nodes.text_at(0) == "label" && is_number_after('%', nodes.text_at(1))
}

/// `%"1"`
fn starts_with_quoted_number(nodes: &[Node]) -> bool {
    nodes.text_at(0).strip_prefix("%\"").is_some_and(|rest| is_number(rest.trim_end_matches('"')))
}

fn is_debug_name(word: &str) -> bool {
    word == "!dbg" || word.starts_with("!llvm.dbg.") || word.starts_with("@llvm.dbg.")
}
