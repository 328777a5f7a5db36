//! The code at the start of a function that decodes its images and samplers.
//!
//! Each call adds all that it may need. Afterwards the repeats are merged and the rest is dropped, which the
//! optimiser would do too late, and at `-O0` never.

use std::collections::HashMap;

use crate::llvm::{Builder, Function, Value};

/// Runs `emit`, which decodes `handle`: in the prologue if that is a parameter, and else in place. It must build
/// no branch, and nothing that has an effect or can trap.
pub fn decode<T>(builder: &Builder, handle: Value, emit: impl FnOnce() -> T) -> T {
    if handle.as_parameter().is_some() { builder.on_entry(emit) } else { emit() }
}

pub struct Prologue<'c> {
    /// A placeholder, between the prologue and the function's own code.
    end: Value<'c>,
}

impl<'c> Prologue<'c> {
    pub fn open(function: Function<'c>) -> Self {
        let builder = Builder::before(function.first_statement());
        Self { end: builder.freeze(builder.i32(0)) }
    }

    pub fn close(self) {
        let entry = self.end.block().expect("the placeholder is an instruction");
        let before_end = entry.instructions().take_while(|&instruction| instruction != self.end);
        let added: Vec<_> = before_end.filter(|instruction| instruction.slot_type().is_none()).collect();
        let mut computed = HashMap::new();
        for &instruction in &added {
            let first = *computed.entry(instruction.computation()).or_insert(instruction);
            if first != instruction {
                instruction.replace_all_uses_with(first);
            }
        }
        for instruction in added.into_iter().rev() {
            if !instruction.is_used() {
                instruction.erase();
            }
        }
        self.end.erase();
    }
}
