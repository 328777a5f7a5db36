//! The types that SPIR 1.2 and 2.0 spelt differently.

use super::{Signature, SourceType, Space};

/// The signature of a name that no current compiler could have written.
pub fn unmistakable(symbol: &str) -> Option<Signature> {
    // Nearly every name is settled here, without being read.
    if !["KU", "VU", "ocl_"].iter().any(|telltale| symbol.contains(telltale)) {
        return None;
    }
    let signature = Signature::demangle_spir(symbol)?;
    let is_old_order = |ty: &SourceType| {
        matches!(ty, SourceType::Pointer(pointer)
            if (pointer.is_const || pointer.is_volatile) && (pointer.space != Space::Unspelt || symbol.contains("U3AS0")))
    };
    let is_old = |ty: &SourceType| is_old_order(ty) || is_pipe(ty) || image_stem(ty).is_some();
    signature.parameters.iter().any(is_old).then_some(signature)
}

/// Today's name of a SPIR image type, without the `_ro`, `_wo` or `_rw` that it must end in.
pub fn image_stem(ty: &SourceType) -> Option<String> {
    let SourceType::Named(name) = ty else { return None };
    let start =
        ["ocl_image1d", "ocl_image2d", "ocl_image3d"].into_iter().find(|start| name.starts_with(start))?;
    let (mut stem, mut rest) = (start.to_owned(), &name[start.len()..]);
    for word in ["buffer", "array", "msaa", "depth"] {
        if let Some(after) = rest.strip_prefix(word) {
            (stem, rest) = (format!("{stem}_{word}"), after);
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
