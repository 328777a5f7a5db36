//! Constants, wherever they stand.
//!
//! LLVM has lost most of its constant expressions. Inside a function such an expression becomes an
//! instruction, and so does any expression around it.

use super::tree::{Node, Nodes, Piece, nodes};
use super::types::Types;

fn is_division(operator: &str) -> bool {
    matches!(operator, "udiv" | "sdiv" | "urem" | "srem")
}

/// Whether the instruction names the type of its two operands once.
fn is_binary(operator: &str) -> bool {
    is_division(operator)
        || matches!(operator, "add" | "sub" | "mul" | "shl" | "lshr" | "ashr" | "and" | "or" | "xor")
        || matches!(operator, "fadd" | "fsub" | "fmul" | "fdiv" | "frem" | "icmp" | "fcmp")
}

/// Whether every supported LLVM still has this operator in constants.
fn survives(operator: &str) -> bool {
    matches!(
        operator,
        "add" | "sub" | "xor" | "getelementptr" | "trunc" | "ptrtoint" | "inttoptr" | "bitcast"
    ) || matches!(operator, "addrspacecast" | "extractelement" | "insertelement" | "shufflevector")
}

pub fn is_operator(word: &str) -> bool {
    is_binary(word)
        || survives(word)
        || matches!(word, "zext" | "sext" | "fptrunc" | "fpext" | "fptoui" | "fptosi" | "uitofp" | "sitofp")
        || matches!(word, "select" | "fneg" | "extractvalue" | "insertvalue")
}

pub fn is_flag(word: &str) -> bool {
    matches!(word, "inbounds" | "nuw" | "nsw" | "nusw" | "exact")
}

/// The number of nodes in the constant expression that `nodes` start with, if they do.
pub fn expression_length(nodes: &[Node]) -> Option<usize> {
    let operator = Some(nodes.word(0)).filter(|word| is_operator(word))?;
    let operands = if operator.ends_with("cmp") { 2 } else { nodes.span(1, is_flag) };
    let operands = if nodes.word(operands) == "inrange" { operands + 2 } else { operands };
    (nodes.word(operands) == "(").then_some(operands + 1)
}

/// Today's form of an instruction or expression whose operator and flags are `head`.
pub fn respell<'s>(head: &[Node<'s>], operands: &[Node<'s>], types: &Types<'s>) -> [Vec<Node<'s>>; 2] {
    match (head.word(0), types.implied_by(operands)) {
        ("getelementptr" | "load", Some(pointee)) => [head.to_vec(), nodes![pointee, ",", operands]],
        // Until LLVM 2.6 these served floating point too.
        (operator @ ("add" | "sub" | "mul"), _) if operands.first().is_some_and(|ty| types.is_float(ty)) => {
            [nodes![format!("f{operator}")], operands.to_vec()]
        }
        _ => [head.to_vec(), operands.to_vec()],
    }
}

/// Until LLVM 3.3 a `bitcast` could keep a pointer's bits and change its address space. For such
/// operands, gives those of a `ptrtoint`, and what follows its result in an `inttoptr`.
pub fn through_integer<'s>(operands: &[Node<'s>], types: &Types<'s>) -> Option<[Vec<Node<'s>>; 2]> {
    let (from, to) = operands.split_at(operands.find("to")?);
    (types.space(from.get(..1)?)? != types.space(to.skip(1))?).then(|| [nodes![from, "to i64"], to.to_vec()])
}

/// Instructions that must run before the one being rewritten.
#[derive(Default)]
pub struct Preamble<'s> {
    pub code: Vec<Node<'s>>,
    /// Whether they will also run when that instruction does not, and so must not trap.
    pub is_speculative: bool,
    count: usize,
}

impl<'s> Preamble<'s> {
    /// Returns the instruction's result. A name, unlike a number, leaves the others as they are.
    pub fn add(&mut self, instruction: Vec<Node<'s>>) -> Node<'s> {
        self.count += 1;
        let name = Node::atom(format!("%.upgraded.{}", self.count));
        self.code.extend(nodes![name, "=", instruction]);
        name
    }
}

/// Rewrites the constants and metadata among `nodes`, at any depth.
pub fn rewrite<'s>(
    nodes: &[Node<'s>],
    types: &Types<'s>,
    mut preamble: Option<&mut Preamble<'s>>,
) -> Vec<Node<'s>> {
    let (mut rewritten, mut rest) = (Vec::with_capacity(nodes.len()), nodes);
    while let Some(node) = rest.first() {
        let mut length = 1;
        match (node.text(), rest.word(1)) {
            (",", "align") if rest.word(2) == "0" => length = 3,
            ("align", "0") => length = 2,
            ("comdat", name) if name.starts_with('$') && rest.word(2) != "=" => {
                rewritten.extend(nodes![node, Node::round(nodes![rest[1]])]);
                length = 2;
            }
            ("!", "{") => {
                let operands: Vec<_> =
                    rest[1].items().iter().filter(|item| !item.is("metadata")).cloned().collect();
                rewritten.extend(nodes![node, rest[1].with_items(rewrite(&operands, types, None))]);
                length = 2;
            }
            ("(", _) => {
                rewritten.push(node.with_items(rewrite(node.items(), types, preamble.as_deref_mut())))
            }
            // An aggregate constant cannot hold the result of an instruction.
            ("[" | "{" | "<", _) => rewritten.push(node.with_items(rewrite(node.items(), types, None))),
            _ => match expression_length(rest) {
                Some(whole) => {
                    rewritten.extend(expression(&rest[..whole], types, preamble.as_deref_mut()));
                    length = whole;
                }
                None => rewritten.push(node.clone()),
            },
        }
        rest = &rest[length..];
    }
    rewritten
}

fn expression<'s>(
    whole: &[Node<'s>],
    types: &Types<'s>,
    preamble: Option<&mut Preamble<'s>>,
) -> Vec<Node<'s>> {
    let (head, group) = (&whole[..whole.len() - 1], &whole[whole.len() - 1]);
    if head.word(0) == "bitcast"
        && let Some([to_integer, rest]) = through_integer(group.items(), types)
    {
        let operands = nodes!["i64", "ptrtoint", Node::round(to_integer), rest];
        return expression(&nodes!["inttoptr", group.with_items(operands)], types, preamble);
    }
    let mut preamble = preamble.filter(|preamble| !preamble.is_speculative || !is_division(head.word(0)));
    let count_before = preamble.as_ref().map(|preamble| preamble.count);
    let operands = rewrite(group.items(), types, preamble.as_deref_mut());
    let [head, mut operands] = respell(head, &operands, types);
    match preamble.filter(|preamble| !survives(head.word(0)) || Some(preamble.count) != count_before) {
        None => nodes![head, group.with_items(operands)],
        Some(preamble) => {
            let second_type =
                operands.find(",").map(|comma| comma + 1).filter(|&index| index < operands.len());
            if let Some(index) = second_type.filter(|_| is_binary(head.word(0))) {
                operands.remove(index);
            }
            vec![preamble.add(nodes![head, operands])]
        }
    }
}
