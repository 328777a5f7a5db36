//! What calls, declarations and definitions share: a result, a name, parameters and their attributes.
//!
//! ```text
//! call i8 @f(i8 %a sext, %T* byval %t) zext          call zeroext i8 @f(i8 signext %a, ptr byval(%T) %t)
//! ```

use super::node::{AppendNodes, Node, NodeSlice, join_with_commas, nodes};
use super::opcodes::constant_expression_length;
use super::types::{NamedTypes, starts_type};

/// A call or a function, cut into its parts:
///
/// ```text
/// define internal   i8   @f     (i32 %x)     nounwind { ... }
/// prefix            ty   name   parameters   suffix
/// ```
pub struct Prototype<'n, 's> {
    pub prefix: &'n [Node<'s>],
    /// The result's type. In a call, it may be the callee's type instead.
    pub ty: &'n [Node<'s>],
    /// In a call this is the callee, which may also be a constant expression or inline assembly.
    pub name: &'n [Node<'s>],
    pub parameters: &'n Node<'s>,
    pub suffix: &'n [Node<'s>],
}

impl<'n, 's> Prototype<'n, 's> {
    /// Returns none if there is no parameter list.
    pub fn parse(nodes: &'n [Node<'s>]) -> Option<Self> {
        let type_start = nodes.skip_while(0, |text| !starts_type(text));
        // Parentheses right after the result's type make it a function type.
        let name_start = nodes.skip_while(type_start + 1, |text| text == "(");
        let parameters_index = match constant_expression_length(nodes.starting_at(name_start)) {
            Some(length) => name_start + length,
            None => nodes.skip_while(name_start + 1, |text| text != "("),
        };
        if nodes.text_at(parameters_index) != "(" {
            return None;
        }
        Some(Self {
            prefix: &nodes[..type_start],
            ty: &nodes[type_start..name_start],
            name: &nodes[name_start..parameters_index],
            parameters: &nodes[parameters_index],
            suffix: &nodes[parameters_index + 1..],
        })
    }

    /// Returns none unless `statement` declares or defines a function.
    pub fn of_function(statement: &'n [Node<'s>]) -> Option<Self> {
        if matches!(statement.text_at(0), "define" | "declare") { Self::parse(statement) } else { None }
    }

    pub fn is_definition(&self) -> bool {
        self.prefix.text_at(0) == "define"
    }

    /// Puts the parts together again, with each attribute in today's spelling and place.
    pub fn rewrite(&self, types: &NamedTypes<'s>) -> Vec<Node<'s>> {
        // Until LLVM 2.4 the result's attributes came after the parameters.
        let (result_attributes, suffix): (Vec<_>, Vec<_>) =
            self.suffix.iter().cloned().partition(|node| is_old_result_attribute(node.text()));
        let prefix = respell_attributes(&nodes![self.prefix, result_attributes], None);

        let needs_element_type = self.arguments_that_need_element_type();
        let mut parameters = Vec::new();
        for (index, parameter) in self.parameters.items().split_at_commas().into_iter().enumerate() {
            parameters.push(rewrite_parameter(
                parameter,
                needs_element_type.get(index) == Some(&true),
                types,
            ));
        }
        nodes![prefix, self.ty, self.name, self.parameters.with_items(join_with_commas(&parameters)), suffix]
    }

    /// For the first arguments, whether each needs an `elementtype` attribute, now that its pointer
    /// is opaque.
    fn arguments_that_need_element_type(&self) -> Vec<bool> {
        if self.name.text_at(0) == "asm" {
            return indirect_asm_arguments(self.name.text_from_end(1).trim_matches('"'));
        }
        let Some(intrinsic) = self.name.text_at(0).strip_prefix("@llvm.") else { return Vec::new() };
        let without_suffix = intrinsic.split_once(".p0").map_or(intrinsic, |(name, _)| name);
        match without_suffix {
            "arm.ldrex" | "arm.ldaex" | "aarch64.ldxr" | "aarch64.ldaxr" => vec![true],
            "arm.strex" | "arm.stlex" | "aarch64.stxr" | "aarch64.stlxr" => vec![false, true],
            _ => Vec::new(),
        }
    }
}

/// For each argument of inline assembly, whether its constraint is indirect, as `*m` and `=*m` are.
fn indirect_asm_arguments(constraints: &str) -> Vec<bool> {
    let mut is_indirect = Vec::new();
    for constraint in constraints.split(',') {
        // A direct output is a result, and a clobber is no value at all.
        let is_direct_output = constraint.starts_with('=') && !constraint.starts_with("=*");
        let is_clobber = constraint.starts_with('~');
        if !is_direct_output && !is_clobber {
            is_indirect.push(constraint.trim_start_matches('=').starts_with('*'));
        }
    }
    is_indirect
}

fn is_old_result_attribute(word: &str) -> bool {
    matches!(word, "zeroext" | "signext" | "zext" | "sext" | "inreg" | "noalias")
}

fn is_old_parameter_attribute(word: &str) -> bool {
    is_old_result_attribute(word) || matches!(word, "sret" | "byval" | "nest")
}

/// Rewrites a parameter, or an argument of a call.
fn rewrite_parameter<'s>(
    parameter: &[Node<'s>],
    needs_element_type: bool,
    types: &NamedTypes<'s>,
) -> Vec<Node<'s>> {
    let Some((ty, rest)) = parameter.split_first() else { return Vec::new() };
    let pointee = types.pointee(ty);
    let mut rewritten = nodes![ty];
    if let Some(pointee) = pointee
        && needs_element_type
        && rest.position_of("elementtype").is_none()
    {
        rewritten.extend(nodes!["elementtype", Node::parenthesised(pointee.to_vec())]);
    }
    // In LLVM 2.x a call could put an argument's attributes after its value.
    let (through_value, trailing_attributes) = split_trailing_attributes(rest);
    rewritten.extend(respell_attributes(trailing_attributes, pointee));
    rewritten.extend(respell_attributes(through_value, pointee));
    rewritten
}

/// Splits `%a sext align 4` into `%a` and `sext align 4`.
fn split_trailing_attributes<'n, 's>(nodes: &'n [Node<'s>]) -> (&'n [Node<'s>], &'n [Node<'s>]) {
    let mut end = nodes.len();
    loop {
        if is_old_parameter_attribute(nodes[..end].text_from_end(1)) {
            end -= 1;
        } else if nodes[..end].text_from_end(2) == "align" {
            end -= 2;
        } else {
            return nodes.split_at(end);
        }
    }
}

/// Gives the attributes among `nodes` today's spelling. Those that now take a type get `pointee`.
fn respell_attributes<'s>(nodes: &[Node<'s>], pointee: Option<&[Node<'s>]>) -> Vec<Node<'s>> {
    let mut respelt = Vec::new();
    for (index, node) in nodes.iter().enumerate() {
        // Before parentheses, `zext` is a constant expression, and `byval` has its type already.
        let has_parentheses = nodes.text_at(index + 1) == "(";
        match (node.text(), pointee) {
            _ if has_parentheses => respelt.push(node.clone()),
            ("zext", _) => respelt.push(Node::token("zeroext")),
            ("sext", _) => respelt.push(Node::token("signext")),
            ("byval" | "sret" | "inalloca", Some(pointee)) => {
                respelt.extend(nodes![node, Node::parenthesised(pointee.to_vec())]);
            }
            _ => respelt.push(node.clone()),
        }
    }
    respelt
}
