//! Finds the library functions that the author of an undefined one may have meant.

use super::pocl_names::{POCL_PREFIX, source_name};
use crate::signature::display_symbol;

const MAX_SUGGESTIONS: usize = 3;
/// A name is taken for a misspelling if it has one wrong letter in four, up to this many.
const MAX_EDIT_DISTANCE: usize = 2;

/// The overloads of `symbol` among `exports` or, if it has none, the functions with almost its name.
/// They are demangled, and the most similar comes first.
pub fn similar_functions(symbol: &str, exports: &[String]) -> Vec<String> {
    let name = source_name(symbol);
    let mut best_distance = (name.len() / 4).min(MAX_EDIT_DISTANCE);
    let mut closest = Vec::new();
    for export in exports {
        let export_name = source_name(export);
        // The difference in length is a lower bound of the distance, and much cheaper.
        if name.len().abs_diff(export_name.len()) > best_distance {
            continue;
        }
        let distance = strsim::osa_distance(name, export_name);
        if distance < best_distance {
            best_distance = distance;
            closest.clear();
        }
        if distance == best_distance {
            closest.push(export);
        }
    }

    // The parameter types decide among overloads.
    let wanted = source_signature(symbol);
    let mut suggestions: Vec<_> = closest.into_iter().map(|export| source_signature(export)).collect();
    suggestions.sort_by_cached_key(|signature| (strsim::levenshtein(&wanted, signature), signature.clone()));
    suggestions.dedup();
    suggestions.truncate(MAX_SUGGESTIONS);
    suggestions
}

/// `sin(float)` for both `_Z3sinf` and `_Z7_cl_sinf`.
fn source_signature(symbol: &str) -> String {
    display_symbol(symbol).trim_start_matches(POCL_PREFIX).to_owned()
}
