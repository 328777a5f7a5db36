//! Finds the casts that are still to be lowered on a CPU, and replaces one once its outcome is known.

use std::collections::HashMap;

use inkwell::module::{Linkage, Module};

use crate::device::origin::cast_destination;
use crate::llvm::{Builder, Call, Function, ModuleExt, Opcode, Value};
use crate::signature::Space;

/// A call to `to_global`, `to_local` or `to_private`.
#[derive(Clone, Copy)]
pub struct Cast<'c> {
    call: Call<'c>,
    pub destination: Space,
}

impl<'c> Cast<'c> {
    pub fn pointer(self) -> Value<'c> {
        self.call.arguments()[0]
    }

    /// Replaces the call with `succeeds ? pointer : null`. `build_condition` emits the `i1` for `succeeds`.
    pub fn replace(self, build_condition: impl FnOnce(&Builder<'c>) -> Value<'c>) {
        let call = self.call.without_unwinding();
        let builder = Builder::before(call.value());
        let pointer = builder.cast(Opcode::LLVMAddrSpaceCast, call.arguments()[0], call.ty());
        let null = call.ty().zero();
        let succeeds = build_condition(&builder);
        let result = match succeeds.as_const_int() {
            Some(0) => null,
            Some(_) => pointer,
            None => builder.select(succeeds, pointer, null),
        };
        call.replace_all_uses_with(result);
        call.erase();
    }
}

/// The declarations of the casts in a module, in module order, each with the address space that it casts to.
/// An `extern_weak` one is not included: an earlier run has left it to the runtime.
pub fn cast_declarations<'c>(module: &Module<'c>) -> Vec<(Function<'c>, Space)> {
    let mut declarations = Vec::new();
    for function in module.functions() {
        if function.is_declaration()
            && function.global().get_linkage() == Linkage::External
            && let Some(destination) = cast_destination(&function.raw_name())
        {
            declarations.push((function, destination));
        }
    }
    declarations
}

/// Each function that has casts, with those casts, in module order.
pub fn casts_by_function<'c>(module: &Module<'c>) -> Vec<(Function<'c>, Vec<Cast<'c>>)> {
    let mut destinations = HashMap::new();
    for (declaration, destination) in cast_declarations(module) {
        destinations.insert(declaration.value(), destination);
    }
    let mut functions = Vec::new();
    for function in module.definitions() {
        let mut casts = Vec::new();
        for call in function.calls_made() {
            if let Some(&destination) = destinations.get(&call.callee()) {
                casts.push(Cast { call, destination });
            }
        }
        if !casts.is_empty() {
            functions.push((function, casts));
        }
    }
    functions
}
