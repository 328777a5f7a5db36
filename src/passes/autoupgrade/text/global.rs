//! Variables and aliases, and the qualifiers that they share with functions.

use super::constant;
use super::tree::{Node, Nodes, Piece, nodes};
use super::types::Types;

/// The kinds of qualifier, in the order that LLVM demands today.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Qualifier {
    Linkage,
    Preemption,
    Visibility,
    Storage,
    ThreadLocal,
    UnnamedAddress,
    AddressSpace,
    ExternallyInitialized,
}

fn current_linkage(word: &str) -> Option<&'static str> {
    match word {
        "linker_private" | "linker_private_weak" => Some("private"),
        "linker_private_weak_def_auto" | "linkonce_odr_auto_hide" => Some("linkonce_odr"),
        _ => None,
    }
}

fn qualifier(word: &str) -> Option<Qualifier> {
    Some(match current_linkage(word).unwrap_or(word) {
        "private"
        | "internal"
        | "available_externally"
        | "linkonce"
        | "linkonce_odr"
        | "weak"
        | "weak_odr"
        | "common"
        | "appending"
        | "extern_weak"
        | "external" => Qualifier::Linkage,
        "dso_local" | "dso_preemptable" => Qualifier::Preemption,
        "default" | "hidden" | "protected" => Qualifier::Visibility,
        "dllimport" | "dllexport" => Qualifier::Storage,
        "thread_local" => Qualifier::ThreadLocal,
        "unnamed_addr" | "local_unnamed_addr" => Qualifier::UnnamedAddress,
        "addrspace" => Qualifier::AddressSpace,
        "externally_initialized" => Qualifier::ExternallyInitialized,
        _ => return None,
    })
}

pub fn is_qualifier(word: &str) -> bool {
    qualifier(word).is_some()
}

/// Splits `nodes` after the qualifiers that they start with.
pub fn leading_qualifiers<'n, 's>(nodes: &'n [Node<'s>]) -> (&'n [Node<'s>], &'n [Node<'s>]) {
    nodes.split_at(nodes.span(0, |text| is_qualifier(text) || text == "("))
}

/// The same qualifiers, in today's spelling and order.
pub fn qualifiers<'s>(old: &[Node<'s>]) -> Vec<Node<'s>> {
    let respell = |node: &Node<'s>| current_linkage(node.text()).map_or_else(|| node.clone(), Node::atom);
    let respelt: Vec<_> = old.iter().map(respell).collect();
    let mut each: Vec<_> = respelt.chunk_by(|_, next| next.is("(")).collect();
    each.sort_by_key(|words| qualifier(words.word(0)));
    if matches!(each.first().map(|words| words.word(0)), Some("private" | "internal")) {
        each.retain(|words| qualifier(words.word(0)) != Some(Qualifier::Visibility));
    }
    each.concat()
}

/// Rewrites what follows the `=` of a variable or an alias.
pub fn rewrite<'s>(definition: &[Node<'s>], types: &Types<'s>) -> Vec<Node<'s>> {
    let definition = constant::rewrite(definition, types, None);
    let (before, rest) = leading_qualifiers(&definition);
    if rest.word(0) == "alias" {
        // Until LLVM 3.5 the linkage came after the keyword.
        let (after, target) = leading_qualifiers(&rest[1..]);
        return nodes![qualifiers(&nodes![before, after]), rest[0], alias_target(target, types)];
    }
    // LLVM 2.2 put the address space after the initializer.
    let space = rest.find("addrspace").unwrap_or(rest.len());
    let (space, rest) =
        (&rest[space..rest.len().min(space + 2)], nodes![rest[..space], rest.skip(space + 2)]);
    let mut before = qualifiers(&nodes![before, space]);
    // `dllimport` was a linkage.
    if before.find("dllimport").is_some() && qualifier(before.word(0)) != Some(Qualifier::Linkage) {
        before.insert(0, Node::atom("external"));
    }
    nodes![before, rest]
}

fn alias_target<'s>(target: &[Node<'s>], types: &Types<'s>) -> Vec<Node<'s>> {
    if target.find(",").is_some() {
        return target.to_vec();
    }
    let pointer = match target {
        [cast, operands] if cast.text().ends_with("cast") || cast.is("inttoptr") => operands.items().last(),
        _ => target.first(),
    };
    match pointer.and_then(|pointer| types.pointee(pointer)) {
        Some(pointee) => nodes![pointee, ",", target],
        None => nodes!["i8,", target],
    }
}
