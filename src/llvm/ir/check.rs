//! Assertions on operands. A release build of LLVM would build the invalid instruction, and crash far from the cause.

use std::fmt::Display;

use crate::llvm::Type;

/// Asserts that `operation` is valid for operands of these `types`.
#[track_caller]
pub fn assert_valid(is_valid: bool, operation: impl Display, types: &[Type]) {
    if !is_valid {
        fail(&operation, types);
    }
}

#[cold]
#[track_caller]
fn fail(operation: &dyn Display, types: &[Type]) -> ! {
    let types: Vec<_> = types.iter().map(Type::to_string).collect();
    panic!("invalid {operation}: ({})", types.join(", "));
}

#[track_caller]
pub fn assert_alignment(alignment: u32) {
    assert!(alignment.is_power_of_two(), "an alignment of {alignment}");
}
