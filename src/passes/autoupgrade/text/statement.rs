//! Finds where statements start. Line ends do not tell, since a statement may span several.

use super::constant;
use super::global::is_qualifier;
use super::tree::{Node, Nodes};
use super::types::is_type;

/// Cuts `nodes` wherever `starts`, given the statement so far and all that follows, says so.
fn split<'n, 's>(nodes: &'n [Node<'s>], starts: impl Fn(&[Node], &[Node]) -> bool) -> Vec<&'n [Node<'s>]> {
    let (mut statements, mut start) = (Vec::new(), 0);
    for index in 1..=nodes.len() {
        if index == nodes.len() || starts(&nodes[start..index], &nodes[index..]) {
            statements.push(&nodes[start..index]);
            start = index;
        }
    }
    statements
}

fn last<'n>(nodes: &'n [Node]) -> &'n str {
    nodes.last().map_or("", Node::text)
}

pub fn top_level<'n, 's>(nodes: &'n [Node<'s>]) -> Vec<&'n [Node<'s>]> {
    split(nodes, |before, next| match next.word(0) {
        "define" | "declare" | "module" | "attributes" | "uselistorder" | "uselistorder_bb" => true,
        "target" => next.word(1) != "(",
        "deplibs" | "source_filename" => true,
        name if next.word(1) == "=" => name.starts_with(['%', '@', '!', '$', '^']),
        // Types and variables once needed no name.
        "type" => last(before) != "=",
        "unnamed_addr" | "local_unnamed_addr" | "addrspace" => false,
        word if is_qualifier(word) || word == "global" || word == "constant" => {
            let keyword = before.len().saturating_sub(if last(before) == "(" { 2 } else { 1 });
            let previous = before.word(keyword);
            let is_in_header =
                matches!(previous, "=" | "define" | "declare" | "alias") || previous.starts_with('!');
            !is_in_header && !is_qualifier(previous)
        }
        _ => false,
    })
}

pub fn is_label(node: &Node) -> bool {
    node.text().ends_with(':')
}

pub fn has_name(instruction: &[Node]) -> bool {
    instruction.word(0).starts_with('%') && instruction.word(1) == "="
}

/// The labels and instructions of a function's body.
pub fn in_body<'n, 's>(nodes: &'n [Node<'s>]) -> Vec<&'n [Node<'s>]> {
    split(nodes, |before, next| {
        if is_label(&next[0]) || before.last().is_some_and(is_label) || has_name(next) {
            return true;
        }
        let continues =
            matches!(last(before), "=" | "tail" | "musttail" | "notail" | "volatile" | "atomicrmw");
        !continues && starts_instruction(next)
    })
}

fn starts_instruction(nodes: &[Node]) -> bool {
    match nodes.word(0) {
        "volatile" => matches!(nodes.word(1), "load" | "store"),
        "unwind" => !matches!(nodes.word(1), "label" | "to"),
        // These were attributes too.
        "zext" | "sext" => is_type(nodes.word(1)) && nodes.word(2) != "=",
        "ret" | "br" | "switch" | "indirectbr" | "invoke" | "resume" | "unreachable" | "callbr"
        | "alloca" | "load" | "store" | "fence" | "cmpxchg" | "atomicrmw" | "phi" | "call" | "tail"
        | "musttail" | "notail" | "va_arg" | "landingpad" | "malloc" | "free" | "getresult" | "vicmp"
        | "vfcmp" | "freeze" | "catchswitch" | "catchret" | "cleanupret" | "catchpad" | "cleanuppad" => true,
        word if constant::is_operator(word) => constant::expression_length(nodes).is_none(),
        word => word.starts_with("#dbg_"),
    }
}
