//! Rewrites constant expressions, and the other small pieces of syntax that can stand in any statement.
//!
//! LLVM has lost most of its constant expressions. Inside a function such an expression becomes an
//! instruction, and so does any expression around it:
//!
//! ```text
//! ret i64 add (i64 zext (i32 X to i64), i64 1)          %.upgraded.1 = zext i32 X to i64
//!                                                       %.upgraded.2 = add i64 %.upgraded.1, 1
//!                                                       ret i64 %.upgraded.2
//! ```

use super::node::{AppendNodes, Node, NodeSlice, nodes};
use super::opcodes;
use super::operation::{AddressSpaceBitcast, Operation};
use super::preamble::Preamble;
use super::types::NamedTypes;

/// Rewrites `nodes` at any depth, where no instruction can be added: all constants stay constants.
pub fn rewrite<'s>(nodes: &[Node<'s>], types: &NamedTypes<'s>) -> Vec<Node<'s>> {
    rewrite_nodes(nodes, types, None)
}

/// Rewrites the nodes of an instruction. Expressions that LLVM has lost go to `preamble` as instructions.
pub fn rewrite_in_instruction<'s>(
    nodes: &[Node<'s>],
    types: &NamedTypes<'s>,
    preamble: &mut Preamble<'s>,
) -> Vec<Node<'s>> {
    rewrite_nodes(nodes, types, Some(preamble))
}

fn rewrite_nodes<'s>(
    nodes: &[Node<'s>],
    types: &NamedTypes<'s>,
    mut preamble: Option<&mut Preamble<'s>>,
) -> Vec<Node<'s>> {
    let mut rewritten = Vec::with_capacity(nodes.len());
    let mut rest = nodes;
    while let Some(node) = rest.first() {
        let consumed = match (node.text(), rest.text_at(1)) {
            // `align 0` meant the default alignment, and is now an error.
            (",", "align") if rest.text_at(2) == "0" => 3,
            ("align", "0") => 2,
            // `comdat $c` is now `comdat($c)`.
            ("comdat", name) if name.starts_with('$') && rest.text_at(2) != "=" => {
                rewritten.extend(nodes![node, Node::parenthesised(nodes![rest[1]])]);
                2
            }
            ("!", "{") => {
                rewritten.extend(nodes![node, rewrite_metadata_tuple(&rest[1], types)]);
                2
            }
            ("(", _) => {
                rewritten.push(node.with_items(rewrite_nodes(node.items(), types, preamble.as_deref_mut())));
                1
            }
            // An aggregate or vector constant cannot hold the result of an instruction.
            ("[" | "{" | "<", _) => {
                rewritten.push(node.with_items(rewrite(node.items(), types)));
                1
            }
            _ => match opcodes::constant_expression_length(rest) {
                Some(length) => {
                    rewritten.extend(rewrite_expression(&rest[..length], types, preamble.as_deref_mut()));
                    length
                }
                None => {
                    rewritten.push(node.clone());
                    1
                }
            },
        };
        rest = &rest[consumed..];
    }
    rewritten
}

/// Until LLVM 3.6 an operand that is itself metadata had the type `metadata` before it.
fn rewrite_metadata_tuple<'s>(tuple: &Node<'s>, types: &NamedTypes<'s>) -> Node<'s> {
    let operands: Vec<_> = tuple.items().iter().filter(|item| !item.is("metadata")).cloned().collect();
    tuple.with_items(rewrite(&operands, types))
}

/// Returns the expression in today's syntax, or the name of the instruction that now computes it.
fn rewrite_expression<'s>(
    expression: &[Node<'s>],
    types: &NamedTypes<'s>,
    mut preamble: Option<&mut Preamble<'s>>,
) -> Vec<Node<'s>> {
    let (parentheses, opcode_and_flags) =
        expression.split_last().expect("an expression ends with its operands");
    let opcode = opcode_and_flags.text_at(0);
    if opcode == "bitcast"
        && let Some(cast) = AddressSpaceBitcast::recognise(parentheses.items(), types)
    {
        let operands =
            nodes!["i64", "ptrtoint", Node::parenthesised(cast.ptrtoint_operands), cast.destination];
        return rewrite_expression(&nodes!["inttoptr", parentheses.with_items(operands)], types, preamble);
    }

    // A division can trap, so it stays a constant where an instruction would run speculatively.
    if opcodes::is_integer_division(opcode)
        && preamble.as_ref().is_some_and(|preamble| preamble.is_speculative)
    {
        preamble = None;
    }
    let Some(preamble) = preamble else {
        let operation = Operation::rewrite(opcode_and_flags, &rewrite(parentheses.items(), types), types);
        return nodes![operation.opcode_and_flags, parentheses.with_items(operation.operands)];
    };

    let count_before = preamble.added_count();
    let operands = rewrite_in_instruction(parentheses.items(), types, preamble);
    let has_instruction_operand = preamble.added_count() != count_before;
    let mut operation = Operation::rewrite(opcode_and_flags, &operands, types);
    if opcodes::is_still_constant_expression(operation.opcode()) && !has_instruction_operand {
        return nodes![operation.opcode_and_flags, parentheses.with_items(operation.operands)];
    }
    if opcodes::is_binary(operation.opcode()) {
        remove_second_type(&mut operation.operands);
    }
    vec![preamble.add(operation.to_instruction())]
}

/// Turns a binary expression's `i32 1, i32 2` into an instruction's `i32 1, 2`.
fn remove_second_type(operands: &mut Vec<Node>) {
    if let Some(comma) = operands.position_of(",")
        && comma + 1 < operands.len()
    {
        operands.remove(comma + 1);
    }
}
