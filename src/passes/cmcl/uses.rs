//! Checks that each builtin is only declared, and only used as the callee of a `call`.
//!
//! A builtin has no body to link against, so any other use would be left as an undefined symbol.

use crate::llvm::Location;
use crate::llvm::{Function, Opcode, Value};
use crate::pass_api::Error;
use crate::signature::display_symbol;

const DEFINED: &str = "the module defines it, but names that start with __cm_cl_ are kept for builtins";

/// Returns an error for each invalid use of `builtin`. If the module defines it, every use is invalid.
pub fn check(builtin: Function) -> Vec<Error> {
    let is_defined = !builtin.is_declaration();
    let mut errors = Vec::new();
    for user in builtin.final_users() {
        if is_defined {
            errors.push(error_at_user(builtin, user, DEFINED));
        } else if let Err(cause) = check_is_plain_call(builtin.value(), user) {
            errors.push(error_at_user(builtin, user, cause));
        }
    }
    if is_defined && errors.is_empty() {
        errors.push(format!("cannot lower {}: {DEFINED}", display_symbol(&builtin.name())).into());
    }
    // The order of a use list depends on how the module was read, and the diagnostics must not.
    errors.sort_by_cached_key(|error| (error.message.clone(), error.location.as_ref().map(Location::prefix)));
    errors
}

fn check_is_plain_call(builtin: Value, user: Value) -> Result<(), &'static str> {
    // A call's last operand is its callee, and the others are its arguments.
    let is_argument = || user.operands().rev().skip(1).any(|operand| operand == builtin);
    match user.opcode() {
        Some(Opcode::LLVMCall) if !is_argument() => Ok(()),
        Some(Opcode::LLVMInvoke) if !is_argument() => Err("a builtin must be reached by call, not by invoke"),
        _ => Err("its address is taken, but a builtin can only be called"),
    }
}

/// `user` is an instruction, or a global that refers to the builtin.
fn error_at_user(builtin: Function, user: Value, cause: &str) -> Error {
    let owner = match user.parent_function() {
        Some(function) => function.name(),
        None => user.name(),
    };
    let builtin = display_symbol(&builtin.name());
    let message = format!("cannot lower {builtin}, used by {}: {cause}", display_symbol(&owner));
    if user.is_constant() { message.into() } else { Error::at(user, message) }
}
