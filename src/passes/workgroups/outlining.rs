//! Moves parts of the work-group function into functions of their own, for two reasons.
//!
//! - LLVM hoists the invariants of a version that seldom runs into the loops around the usual one.
//! - Many of LLVM's passes take more than linear time on a function with many loops.

use super::flatten::new_function_like;
use super::launcher::Launcher;
use super::region_copy::capture_foreign_values;
use crate::llvm::{Builder, Call, Function, Opcode, Type, Value};

impl<'a> Launcher<'a> {
    /// Calls a new function, whose body is what `emit` writes. The builder stands at the end of a block.
    pub fn outline(&mut self, emit: impl FnOnce(&mut Self)) {
        let builder = self.arguments.builder;
        let (caller, resume) = (builder.function(), builder.function().append_block());
        builder.branch(resume);
        let body = new_function_like(caller, Type::void(builder.context()).function(&[]));
        builder.move_to_end_of(body.append_block());
        emit(self);
        builder.ret_void();
        // The launcher computes every id, and an unused one would keep its loop counter alive in the caller.
        for instruction in Vec::from_iter(body.instructions()).into_iter().rev() {
            if !instruction.is_used() && instruction.is_speculatable() {
                instruction.erase();
            }
        }

        let (function, captured) = capture_foreign_values(body, &[]);
        function.add_flag("noinline");
        function.internalize();
        builder.move_to_end_of(resume);
        self.outlined.push(call_with_copies(builder, function, captured));
    }
}

/// The callee gets copies of the launcher's variables, so that those can still become registers.
fn call_with_copies<'c>(
    builder: &Builder<'c>,
    callee: Function<'c>,
    mut arguments: Vec<Value<'c>>,
) -> Call<'c> {
    let mut copies = Vec::new();
    for argument in arguments.iter_mut().filter(|argument| argument.opcode() == Some(Opcode::LLVMAlloca)) {
        let copy = builder.variable(builder.read(*argument));
        copies.push((*argument, copy));
        *argument = copy;
    }
    let call = builder.call(callee, &arguments);
    for (variable, copy) in copies {
        builder.assign(variable, builder.read(copy));
    }
    call
}
