//! The types that SPIR 1.2 and 2.0 spelt differently.

use super::types::{Signature, SourceType, Space};

/// The signature of `symbol`, if only a compiler for SPIR could have written it. That shows in an old name of
/// an image or pipe type, or in a `const` or `volatile` that comes before an address space.
pub fn signature_if_legacy(symbol: &str) -> Option<Signature> {
    // Every such symbol has one of these, so nearly all others are rejected without being parsed.
    const FRAGMENTS: [&str; 3] = ["KU", "VU", "ocl_"];
    if !FRAGMENTS.iter().any(|fragment| symbol.contains(fragment)) {
        return None;
    }
    let signature = Signature::demangle_spir(symbol)?;
    let has_old_qualifier_order = |ty: &SourceType| {
        let SourceType::Pointer(pointer) = ty else { return false };
        // The parser reads a space 0 that is spelt out as `Unspelt` too.
        let spells_space = pointer.space != Space::Unspelt || symbol.contains("U3AS0");
        (pointer.is_const || pointer.is_volatile) && spells_space
    };
    let is_old = |ty: &SourceType| has_old_qualifier_order(ty) || is_pipe(ty) || image_stem(ty).is_some();
    signature.parameters.iter().any(is_old).then_some(signature)
}

/// Today's name of a SPIR image type, without the `_ro`, `_wo` or `_rw` that it must end in. For example,
/// `ocl_image2darraydepth` gives `ocl_image2d_array_depth`.
pub fn image_stem(ty: &SourceType) -> Option<String> {
    let SourceType::Named(name) = ty else { return None };
    let start =
        ["ocl_image1d", "ocl_image2d", "ocl_image3d"].into_iter().find(|start| name.starts_with(start))?;
    let (mut stem, mut rest) = (start.to_owned(), &name[start.len()..]);
    for word in ["buffer", "array", "msaa", "depth"] {
        if let Some(after) = rest.strip_prefix(word) {
            stem = format!("{stem}_{word}");
            rest = after;
        }
    }
    rest.is_empty().then_some(stem)
}

/// SPIR 2.0 mangled a pipe as a pointer to one.
pub fn is_pipe(ty: &SourceType) -> bool {
    matches!(ty, SourceType::Pointer(pointer) if is_named(&pointer.pointee, "ocl_pipe"))
}

pub fn is_named(ty: &SourceType, name: &str) -> bool {
    matches!(ty, SourceType::Named(own) if own == name)
}
