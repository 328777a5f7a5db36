//! The notation for the signature of a legacy intrinsic, as in `iN (pointer, iN)`.
//!
//! A type is spelt as LLVM prints it, or is one of these words. Those with a capital letter stand
//! for the same type wherever they appear.
//!
//! | Word | Type |
//! |---|---|
//! | `iN`, `iM` | a scalar integer |
//! | `iAtomic` | one that is a power of two wide, and 8 or more |
//! | `fN` | a scalar floating-point type |
//! | `Narrow`, `Wide` | integer vectors, the second with lanes twice as wide |
//! | `pointer` | a pointer to any address space |
//! | `mmx` | any of the types that have meant an MMX register |
//! | `constant` | a scalar integer that each call gives as a constant |
//! | `...` | any further parameters |

use std::collections::HashMap;

use crate::llvm::{Function, Type, legacy};

pub fn matches(pattern: &str, function: Function) -> bool {
    let mut words: Vec<_> =
        pattern.split(['(', ',', ')']).map(str::trim).filter(|word| !word.is_empty()).collect();
    let is_open = words.pop_if(|word| *word == "...").is_some();
    let types = function.value_type().parts();
    let has_arity = if is_open {
        types.len() >= words.len()
    } else {
        types.len() == words.len() && !function.value_type().is_variadic()
    };

    let mut bound = HashMap::new();
    let all_fit = has_arity
        && words.into_iter().zip(types).enumerate().all(|(position, (word, ty))| {
            let is_variable = word.contains(char::is_uppercase);
            let is_given =
                || function.calls().all(|call| call.arguments()[position - 1].as_const_int().is_some());
            is_of_kind(word, ty)
                && (!is_variable || *bound.entry(word).or_insert(ty) == ty)
                && (word != "constant" || is_given())
        });
    all_fit
        && bound.get("Narrow").zip(bound.get("Wide")).is_none_or(|(narrow, wide)| {
            narrow.lanes() == wide.lanes() && narrow.element_bits() * 2 == wide.element_bits()
        })
}

fn is_of_kind(word: &str, ty: Type) -> bool {
    let is_scalar = ty.lanes().is_none();
    match word {
        "iN" | "iM" | "constant" => ty.is_int() && is_scalar,
        "iAtomic" => is_of_kind("iN", ty) && ty.bits() >= 8 && ty.bits().is_power_of_two(),
        "fN" => ty.is_float() && is_scalar,
        "Narrow" | "Wide" => ty.is_int() && !is_scalar,
        "pointer" => ty.address_space().is_some(),
        "mmx" => legacy::register_bits(ty) == Some(64),
        _ => ty.to_string() == word,
    }
}

/// The pattern for a reader who does not know the notation.
pub fn explain(pattern: &str) -> String {
    if pattern.contains("iAtomic") {
        format!("{}, with N a power of two from 8 up", pattern.replace("iAtomic", "iN"))
    } else {
        pattern.to_owned()
    }
}
