//! Cuts a list of nodes into statements.
//!
//! IR has no terminator for a statement, and one may span several lines. So a statement ends where a node
//! looks like the start of the next.

use super::node::{Node, NodeSlice};
use super::opcodes::{constant_expression_length, was_ever_constant_expression};
use super::qualifiers::is_qualifier;
use super::types::starts_type;

/// Cuts a file into definitions, declarations and the like.
pub fn split_file<'n, 's>(nodes: &'n [Node<'s>]) -> Vec<&'n [Node<'s>]> {
    split(nodes, starts_top_level_statement)
}

/// Cuts a function's body into labels and instructions.
pub fn split_body<'n, 's>(nodes: &'n [Node<'s>]) -> Vec<&'n [Node<'s>]> {
    split(nodes, starts_body_statement)
}

pub fn is_label(node: &Node) -> bool {
    node.text().ends_with(':')
}

/// Whether `instruction` starts with `%name =`.
pub fn has_result_name(instruction: &[Node]) -> bool {
    instruction.text_at(0).starts_with('%') && instruction.text_at(1) == "="
}

/// Whether a variable that has no name can start with `word`, as `internal global i32 0` could in LLVM 2.x.
pub fn can_start_unnamed_variable(word: &str) -> bool {
    is_qualifier(word) || word == "global" || word == "constant"
}

/// `starts_statement` is given the current statement so far, and all the nodes that follow. Neither is empty.
fn split<'n, 's>(
    nodes: &'n [Node<'s>],
    starts_statement: impl Fn(&[Node], &[Node]) -> bool,
) -> Vec<&'n [Node<'s>]> {
    let mut statements = Vec::new();
    let mut start = 0;
    for index in 1..=nodes.len() {
        let current = &nodes[start..index];
        if index == nodes.len() || starts_statement(current, &nodes[index..]) {
            statements.push(current);
            start = index;
        }
    }
    statements
}

fn starts_top_level_statement(current: &[Node], next: &[Node]) -> bool {
    match next.text_at(0) {
        "define" | "declare" | "module" | "attributes" | "uselistorder" | "uselistorder_bb" => true,
        "deplibs" | "source_filename" => true,
        // `target("name")` is a type.
        "target" => next.text_at(1) != "(",
        name if next.text_at(1) == "=" => name.starts_with(['%', '@', '!', '$', '^']),
        // In LLVM 2.x a type needed no name.
        "type" => current.text_from_end(1) != "=",
        // These qualifiers can also follow a function's parameters or a variable's initializer.
        "unnamed_addr" | "local_unnamed_addr" | "addrspace" => false,
        word if can_start_unnamed_variable(word) => !expects_qualifier(current),
        _ => false,
    }
}

/// Whether a qualifier, `global` or `constant` that comes next is still part of the `current` statement.
fn expects_qualifier(current: &[Node]) -> bool {
    // Looks past the argument of a qualifier such as `addrspace(1)`.
    let has_argument = current.len() > 1 && current.text_from_end(1) == "(";
    let previous = current.text_from_end(if has_argument { 2 } else { 1 });
    // A declaration has its metadata attachments before its qualifiers.
    let is_attachment = previous.starts_with('!');
    matches!(previous, "=" | "define" | "declare" | "alias") || is_attachment || is_qualifier(previous)
}

fn starts_body_statement(current: &[Node], next: &[Node]) -> bool {
    if is_label(&next[0]) || current.last().is_some_and(is_label) || has_result_name(next) {
        return true;
    }
    let expects_opcode =
        matches!(current.text_from_end(1), "=" | "tail" | "musttail" | "notail" | "volatile" | "atomicrmw");
    !expects_opcode && starts_instruction(next)
}

fn starts_instruction(nodes: &[Node]) -> bool {
    match nodes.text_at(0) {
        // In LLVM 2.x this came before the opcode, and today it comes after.
        "volatile" => matches!(nodes.text_at(1), "load" | "store"),
        // Besides the old instruction, this is part of `invoke` and `cleanupret`.
        "unwind" => !matches!(nodes.text_at(1), "label" | "to"),
        // In LLVM 2.x these were also attributes, which could end a call.
        "zext" | "sext" => starts_type(nodes.text_at(1)) && nodes.text_at(2) != "=",
        "ret" | "br" | "switch" | "indirectbr" | "invoke" | "resume" | "unreachable" | "callbr"
        | "alloca" | "load" | "store" | "fence" | "cmpxchg" | "atomicrmw" | "phi" | "call" | "tail"
        | "musttail" | "notail" | "va_arg" | "landingpad" | "malloc" | "free" | "getresult" | "vicmp"
        | "vfcmp" | "freeze" | "catchswitch" | "catchret" | "cleanupret" | "catchpad" | "cleanuppad" => true,
        opcode if was_ever_constant_expression(opcode) => constant_expression_length(nodes).is_none(),
        word => is_debug_record(word),
    }
}

/// Whether `word` starts one of today's debug records, such as `#dbg_value(...)`.
pub fn is_debug_record(word: &str) -> bool {
    word.starts_with("#dbg_")
}
