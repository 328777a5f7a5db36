//! Linkage, visibility and the other keywords that come first in a function, a variable or an alias.
//!
//! ```text
//! thread_local linker_private hidden          private thread_local
//! ```

use super::node::{Node, NodeSlice};

/// The kinds of qualifier, in the order that LLVM demands today.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum QualifierKind {
    Linkage,
    Preemption,
    Visibility,
    DllStorage,
    ThreadLocal,
    UnnamedAddress,
    AddressSpace,
    ExternallyInitialized,
}

/// Today's replacement for a linkage that has been removed.
fn replacement_linkage(word: &str) -> Option<&'static str> {
    match word {
        "linker_private" | "linker_private_weak" => Some("private"),
        "linker_private_weak_def_auto" | "linkonce_odr_auto_hide" => Some("linkonce_odr"),
        _ => None,
    }
}

fn kind_of(word: &str) -> Option<QualifierKind> {
    Some(match replacement_linkage(word).unwrap_or(word) {
        "private" | "internal" | "external" | "extern_weak" | "available_externally" => {
            QualifierKind::Linkage
        }
        "linkonce" | "linkonce_odr" | "weak" | "weak_odr" | "common" | "appending" => QualifierKind::Linkage,
        "dso_local" | "dso_preemptable" => QualifierKind::Preemption,
        "default" | "hidden" | "protected" => QualifierKind::Visibility,
        "dllimport" | "dllexport" => QualifierKind::DllStorage,
        "thread_local" => QualifierKind::ThreadLocal,
        "unnamed_addr" | "local_unnamed_addr" => QualifierKind::UnnamedAddress,
        "addrspace" => QualifierKind::AddressSpace,
        "externally_initialized" => QualifierKind::ExternallyInitialized,
        _ => return None,
    })
}

pub fn is_qualifier(word: &str) -> bool {
    kind_of(word).is_some()
}

pub fn is_linkage(word: &str) -> bool {
    kind_of(word) == Some(QualifierKind::Linkage)
}

/// Splits `nodes` into the qualifiers that they start with, arguments included, and the rest.
pub fn split_leading<'n, 's>(nodes: &'n [Node<'s>]) -> (&'n [Node<'s>], &'n [Node<'s>]) {
    nodes.split_at(nodes.skip_while(0, |text| is_qualifier(text) || text == "("))
}

/// The same qualifiers, in today's spelling and order.
pub fn rewrite<'s>(old: &[Node<'s>]) -> Vec<Node<'s>> {
    let mut respelt = old.to_vec();
    for node in &mut respelt {
        if let Some(linkage) = replacement_linkage(node.text()) {
            *node = Node::token(linkage);
        }
    }

    // A qualifier is a keyword, together with the parentheses that follow it.
    let mut qualifiers: Vec<&[Node]> = respelt.chunk_by(|_, next| next.is("(")).collect();
    qualifiers.sort_by_key(|qualifier| kind_of(qualifier.text_at(0)));

    // A symbol with local linkage may no longer state a visibility.
    let is_local = qualifiers.first().is_some_and(|first| matches!(first.text_at(0), "private" | "internal"));
    if is_local {
        qualifiers.retain(|qualifier| kind_of(qualifier.text_at(0)) != Some(QualifierKind::Visibility));
    }
    qualifiers.concat()
}
