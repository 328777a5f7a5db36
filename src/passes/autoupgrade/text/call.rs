//! What calls, declarations and definitions share: a result, a name, parameters and attributes.

use super::constant::expression_length;
use super::tree::{Node, Nodes, Piece, nodes, with_commas};
use super::types::{Types, is_type};

/// `define internal` `i8` `@f` `(i32 %x)` `nounwind`, or the like for a call.
pub struct Prototype<'n, 's> {
    pub prefix: &'n [Node<'s>],
    /// The result's type. In a call, it may be the callee's instead.
    pub ty: &'n [Node<'s>],
    pub callee: &'n [Node<'s>],
    pub parameters: &'n Node<'s>,
    pub suffix: &'n [Node<'s>],
}

impl<'n, 's> Prototype<'n, 's> {
    pub fn parse(nodes: &'n [Node<'s>]) -> Option<Self> {
        let ty = nodes.span(0, |text| !is_type(text));
        let callee = nodes.span(ty + 1, |text| text == "(");
        let parameters = match expression_length(nodes.skip(callee)) {
            Some(length) => callee + length,
            None => nodes.span(callee + 1, |text| text != "("),
        };
        Some(Self {
            parameters: nodes.get(parameters).filter(|group| group.is("("))?,
            prefix: &nodes[..ty],
            ty: &nodes[ty..callee],
            callee: &nodes[callee..parameters],
            suffix: &nodes[parameters + 1..],
        })
    }

    /// Puts it together again, with each attribute in today's spelling and place.
    pub fn rewrite(&self, types: &Types<'s>) -> Vec<Node<'s>> {
        // Until LLVM 2.4 the result's attributes came after the parameters.
        let of_result = |node: &Node| {
            matches!(node.text(), "zeroext" | "signext" | "zext" | "sext" | "inreg" | "noalias")
        };
        let (result_attributes, suffix): (Vec<_>, Vec<_>) = self.suffix.iter().cloned().partition(of_result);
        let prefix = attributes(&nodes![self.prefix, result_attributes], None);

        let mut in_memory = self.operands_in_memory().into_iter();
        let parameters = self.parameters.items().operands();
        let parameters =
            parameters.iter().map(|nodes| parameter(nodes, in_memory.next() == Some(true), types));
        nodes![prefix, self.ty, self.callee, self.parameters.with_items(with_commas(parameters)), suffix]
    }

    /// For each operand, whether it is an address that LLVM now needs the `elementtype` of.
    fn operands_in_memory(&self) -> Vec<bool> {
        if self.callee.word(0) == "asm" {
            let constraints = self.callee.word(self.callee.len() - 1).trim_matches('"').split(',');
            let has_operand =
                |constraint: &&str| !constraint.starts_with(['=', '~']) || constraint.starts_with("=*");
            let is_indirect = |constraint: &str| constraint.trim_start_matches('=').starts_with('*');
            return constraints.filter(has_operand).map(is_indirect).collect();
        }
        let name = self.callee.word(0).split(".p0").next().unwrap_or_default();
        match name.strip_prefix("@llvm.").unwrap_or_default() {
            "arm.ldrex" | "arm.ldaex" | "aarch64.ldxr" | "aarch64.ldaxr" => vec![true],
            "arm.strex" | "arm.stlex" | "aarch64.stxr" | "aarch64.stlxr" => vec![false, true],
            _ => Vec::new(),
        }
    }
}

fn parameter<'s>(nodes: &[Node<'s>], is_in_memory: bool, types: &Types<'s>) -> Vec<Node<'s>> {
    let Some((ty, rest)) = nodes.split_first() else { return Vec::new() };
    // In LLVM 2.x a call could put an argument's attributes after its value.
    let mut value_end = rest.len();
    while let Some(last) = value_end.checked_sub(1) {
        value_end = match rest.word(last) {
            "zeroext" | "signext" | "zext" | "sext" | "inreg" | "sret" | "byval" | "noalias" | "nest" => last,
            _ if last > 0 && rest.word(last - 1) == "align" => last - 1,
            _ => break,
        };
    }
    let pointee = types.pointee(ty);
    let element_type = match pointee.filter(|_| is_in_memory && rest.find("elementtype").is_none()) {
        Some(pointee) => nodes!["elementtype", Node::round(pointee.to_vec())],
        None => Vec::new(),
    };
    nodes![ty, element_type, attributes(&rest[value_end..], pointee), attributes(&rest[..value_end], pointee)]
}

/// Respells the attributes among `nodes`, which describe a pointer to `pointee` if there is one.
fn attributes<'s>(nodes: &[Node<'s>], pointee: Option<&[Node<'s>]>) -> Vec<Node<'s>> {
    let respell = |(index, node): (usize, &Node<'s>)| match (node.text(), pointee) {
        _ if nodes.word(index + 1) == "(" => nodes![node],
        ("zext", _) => nodes!["zeroext"],
        ("sext", _) => nodes!["signext"],
        ("byval" | "sret" | "inalloca", Some(pointee)) => nodes![node, Node::round(pointee.to_vec())],
        _ => nodes![node],
    };
    nodes.iter().enumerate().flat_map(respell).collect()
}
