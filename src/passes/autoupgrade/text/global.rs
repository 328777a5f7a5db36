//! Rewrites global variables and aliases.
//!
//! ```text
//! @v = global i32 0 addrspace(1)          @v = addrspace(1) global i32 0
//! @d = dllimport global i32               @d = external dllimport global i32
//! @a = alias weak i32* @v                 @a = weak alias i32, ptr @v
//! ```

use super::node::{AppendNodes, Node, NodeSlice, nodes};
use super::types::NamedTypes;
use super::{constant, qualifiers};

/// `definition` is what follows the `=`.
pub fn rewrite<'s>(definition: &[Node<'s>], types: &NamedTypes<'s>) -> Vec<Node<'s>> {
    let definition = constant::rewrite(definition, types);
    let (leading, rest) = qualifiers::split_leading(&definition);
    if rest.text_at(0) == "alias" {
        rewrite_alias(leading, rest, types)
    } else {
        rewrite_variable(leading, rest)
    }
}

/// `rest` starts with `global` or `constant`.
fn rewrite_variable<'s>(leading: &[Node<'s>], rest: &[Node<'s>]) -> Vec<Node<'s>> {
    // LLVM 2.2 put `addrspace(N)`, which is two nodes, after the initializer.
    let start = rest.position_of("addrspace").unwrap_or(rest.len());
    let end = rest.len().min(start + 2);
    let address_space = &rest[start..end];
    let mut new_qualifiers = qualifiers::rewrite(&nodes![leading, address_space]);

    // `dllimport` was a linkage, and implied `external`.
    if new_qualifiers.position_of("dllimport").is_some() && !qualifiers::is_linkage(new_qualifiers.text_at(0))
    {
        new_qualifiers.insert(0, Node::token("external"));
    }
    nodes![new_qualifiers, rest[..start], rest[end..]]
}

/// `rest` starts with `alias`.
fn rewrite_alias<'s>(leading: &[Node<'s>], rest: &[Node<'s>], types: &NamedTypes<'s>) -> Vec<Node<'s>> {
    // Until LLVM 3.5 the linkage came after the keyword.
    let (trailing, aliasee) = qualifiers::split_leading(&rest[1..]);
    nodes![qualifiers::rewrite(&nodes![leading, trailing]), rest[0], with_value_type(aliasee, types)]
}

/// Puts the alias's value type before `aliasee`, unless it is there already.
fn with_value_type<'s>(aliasee: &[Node<'s>], types: &NamedTypes<'s>) -> Vec<Node<'s>> {
    if aliasee.position_of(",").is_some() {
        return aliasee.to_vec();
    }
    // A cast has no type before it, so its destination type serves.
    let pointer_type = match aliasee {
        [opcode, operands] if opcode.text().ends_with("cast") || opcode.is("inttoptr") => {
            operands.items().last()
        }
        _ => aliasee.first(),
    };
    match pointer_type.and_then(|pointer_type| types.pointee(pointer_type)) {
        Some(pointee) => nodes![pointee, ",", aliasee],
        None => nodes!["i8,", aliasee],
    }
}
