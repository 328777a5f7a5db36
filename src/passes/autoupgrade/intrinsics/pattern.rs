//! The notation for the signature of a legacy intrinsic, as in `iN (pointer, iN)`.
//!
//! A type is spelt as LLVM prints it, or is one of these words. A word with a capital letter is a
//! variable: it stands for the same type wherever it appears in one signature.
//!
//! | Word | Type |
//! |---|---|
//! | `iN`, `iM` | a scalar integer |
//! | `iAtomic` | a scalar integer whose width is a power of two, and 8 or more |
//! | `fN` | a scalar floating-point type |
//! | `Narrow`, `Wide` | integer vectors, the second with lanes twice as wide |
//! | `pointer` | a pointer to any address space |
//! | `mmx` | any of the types that have meant an MMX register |
//! | `constant` | a scalar integer that each call gives as a constant |
//! | `...` | any further parameters |

use std::collections::HashMap;

use crate::llvm::{Function, Type, legacy};

/// Whether `function`, and its calls, fit `pattern`.
pub fn matches(pattern: &str, function: Function) -> bool {
    // Both lists start with the result, and go on with the parameters.
    let mut words: Vec<_> =
        pattern.split(['(', ',', ')']).map(str::trim).filter(|word| !word.is_empty()).collect();
    let types = function.value_type().parts();

    let allows_more_parameters = words.pop_if(|word| *word == "...").is_some();
    let has_right_arity = if allows_more_parameters {
        types.len() >= words.len()
    } else {
        types.len() == words.len() && !function.value_type().is_variadic()
    };
    if !has_right_arity {
        return false;
    }

    let mut variables = HashMap::new();
    for (position, (word, ty)) in words.into_iter().zip(types).enumerate() {
        if !word_accepts(word, ty) {
            return false;
        }
        let is_variable = word.contains(char::is_uppercase);
        if is_variable && *variables.entry(word).or_insert(ty) != ty {
            return false;
        }
        if word == "constant" && !is_constant_in_all_calls(function, position - 1) {
            return false;
        }
    }
    match (variables.get("Narrow"), variables.get("Wide")) {
        (Some(narrow), Some(wide)) => {
            narrow.lanes() == wide.lanes() && narrow.element_bits() * 2 == wide.element_bits()
        }
        _ => true,
    }
}

fn word_accepts(word: &str, ty: Type) -> bool {
    let is_scalar = ty.lanes().is_none();
    match word {
        "iN" | "iM" | "constant" => ty.is_int() && is_scalar,
        "iAtomic" => ty.is_int() && is_scalar && ty.bits() >= 8 && ty.bits().is_power_of_two(),
        "fN" => ty.is_float() && is_scalar,
        "Narrow" | "Wide" => ty.is_int() && !is_scalar,
        "pointer" => ty.address_space().is_some(),
        "mmx" => legacy::register_bits(ty) == Some(64),
        _ => ty.to_string() == word,
    }
}

fn is_constant_in_all_calls(function: Function, argument: usize) -> bool {
    function.calls().all(|call| call.arguments()[argument].as_const_int().is_some())
}

/// The pattern as a diagnostic shows it, to a reader who does not know this notation.
pub fn explain(pattern: &str) -> String {
    if pattern.contains("iAtomic") {
        format!("{}, with N a power of two from 8 up", pattern.replace("iAtomic", "iN"))
    } else {
        pattern.to_owned()
    }
}
