//! Decodes a call to `llvm.eh.selector`. Its operands are the exception, the personality, and the clauses.
//!
//! Among the clauses, a pointer is a catch and 0 is a cleanup. Any other number N starts a filter, whose
//! types are the next N - 1 operands:
//!
//! ```text
//! @llvm.eh.selector(%e, @P, ptr @A, i32 3, ptr @B, ptr @C, i32 0)     catch @A  filter [@B, @C]  cleanup
//! ```

use crate::llvm::legacy::Clause;
use crate::llvm::{Call, Value};

/// In a clause these variables stand for their initializer, which is the language's way to catch everything.
pub const CATCH_ALL_VARIABLES: [&str; 2] = ["llvm.eh.catch.all.value", ".llvm.eh.catch.all.value"];

pub fn personality(selector: Call) -> Result<Value, &'static str> {
    let personality = selector.arguments()[1];
    if !personality.is_constant() {
        return Err("the personality of llvm.eh.selector is no constant");
    }
    Ok(personality)
}

/// A selector without clauses is a cleanup.
pub fn clauses(selector: Call) -> Result<Vec<Clause>, &'static str> {
    let arguments = selector.arguments();
    let mut remaining = &arguments[2..];
    let mut clauses = Vec::new();
    while let Some(&operand) = remaining.split_off_first() {
        let clause = match operand.as_const_int() {
            None => Clause::Catch(type_info(operand)?),
            Some(0) => Clause::Cleanup,
            Some(length) => {
                let Some(operands) = remaining.split_off(..length as usize - 1) else {
                    return Err("a filter of llvm.eh.selector is longer than its operands");
                };
                let types: Result<Vec<_>, _> = operands.iter().map(|&operand| type_info(operand)).collect();
                Clause::Filter(types?)
            }
        };
        clauses.push(clause);
    }
    if clauses.is_empty() {
        clauses.push(Clause::Cleanup);
    }
    Ok(clauses)
}

/// The pointer to type information that an operand stands for.
fn type_info(operand: Value) -> Result<Value, &'static str> {
    let is_catch_all =
        operand.as_symbol().is_some_and(|symbol| CATCH_ALL_VARIABLES.contains(&symbol.name().as_str()));
    // A variable's only operand is its initializer.
    let pointer = if is_catch_all { operand.operand(0) } else { Some(operand) };
    match pointer {
        Some(pointer) if pointer.is_constant() && pointer.ty().address_space() == Some(0) => Ok(pointer),
        _ => Err("a type of llvm.eh.selector is no constant pointer"),
    }
}
