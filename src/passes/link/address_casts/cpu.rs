//! A CPU has one memory and no instruction that tells the spaces apart, so only a pointer's history can.
//!
//! 1. A cast whose pointer has one [`origin`] is decided at once.
//! 2. Otherwise the functions around it are inlined, and its origin is sought again.
//! 3. A pointer with several origins gets a [tag](super::tags) that follows it at run time.
//! 4. What is still unknown stays a call, for the runtime to answer.

use std::collections::HashSet;

use inkwell::IntPredicate::EQ;
use inkwell::module::{Linkage, Module};

use super::tags;
use crate::device::call_graph::CallGraph;
use crate::device::kernels::kernels;
use crate::device::origin::{cast_destination, origin};
use crate::llvm::{self, Builder, Call, Function, ModuleExt, Opcode, Remark, Value};
use crate::pass_api::Run;
use crate::signature::Space;

/// Inlining may add this many instructions to a module, and as many again as it had.
const INLINING_ALLOWANCE: usize = 200_000;

/// A call of `to_global` or one of its kin.
#[derive(Clone, Copy)]
pub struct Cast<'c> {
    pub call: Call<'c>,
    pub wanted: Space,
}

impl<'c> Cast<'c> {
    pub fn pointer(self) -> Value<'c> {
        self.call.arguments()[0]
    }

    /// Replaces the call with its pointer where `succeeds` holds, and with null elsewhere.
    pub fn decide(self, succeeds: impl FnOnce(&Builder<'c>) -> Value<'c>) {
        let call = self.call.without_unwinding();
        let builder = Builder::before(call.value());
        let cast = builder.cast(Opcode::LLVMAddrSpaceCast, call.arguments()[0], call.ty());
        let succeeds = succeeds(&builder);
        call.replace_all_uses_with(match succeeds.as_const_int() {
            Some(0) => call.ty().zero(),
            Some(_) => cast,
            None => builder.select(succeeds, cast, call.ty().zero()),
        });
        call.erase();
    }
}

/// Returns whether the module changed.
pub fn resolve(run: &Run) -> bool {
    let module = run.module;
    if !module.functions().any(|function| is_open_cast(function) && function.is_used()) {
        return false;
    }
    decide_by_origin(module);
    if !functions_with_casts(module).is_empty() {
        inline_around_casts(module);
        decide_by_origin(module);
        for function in functions_with_casts(module) {
            tags::decide_by_tags(function, &casts_in(function), run.target);
        }
    }
    leave_to_runtime(run);
    true
}

/// A weak declaration is one that an earlier run left to the runtime.
fn is_open_cast(function: Function) -> bool {
    cast_destination(&function.raw_name()).is_some()
        && function.is_declaration()
        && function.global().get_linkage() == Linkage::External
}

fn casts_in(function: Function) -> Vec<Cast> {
    let calls = function.calls_made().filter(|call| call.target().is_some_and(is_open_cast));
    calls
        .filter_map(|call| Some(Cast { call, wanted: cast_destination(&call.callee().raw_name())? }))
        .collect()
}

fn functions_with_casts<'c>(module: &Module<'c>) -> Vec<Function<'c>> {
    module.definitions().filter(|&function| !casts_in(function).is_empty()).collect()
}

fn decide_by_origin(module: &Module) {
    for cast in Vec::from_iter(module.definitions().flat_map(casts_in)) {
        if let Some(space) = origin(cast.pointer()) {
            cast.decide(|builder| builder.int_type(1).const_int((space == cast.wanted).into()));
        }
    }
}

/// Gives each entry point that leads to a cast its own copy of the code that may handle the pointer.
fn inline_around_casts<'c>(module: &Module<'c>) {
    let graph = CallGraph::of(module);
    let leading_to_casts = graph.with_callers(functions_with_casts(module));
    let recursive = graph.recursive();
    let is_worth_inlining = |callee: Function<'c>| {
        let passes_only_numbers = callee.value_type().parts().iter().all(|ty| ty.is_void() || ty.bits() != 0);
        let may_be_replaced =
            matches!(callee.global().get_linkage(), Linkage::WeakAny | Linkage::LinkOnceAny);
        !callee.is_declaration()
            && !may_be_replaced
            && !recursive.contains(&callee)
            && (leading_to_casts.contains(&callee) || !passes_only_numbers)
    };

    // Kernels first, in case the allowance runs out.
    let kernels: HashSet<_> = kernels(module).into_iter().collect();
    let mut involved = graph.callers_first();
    involved.retain(|function| leading_to_casts.contains(function));
    let mut entries = involved.clone();
    entries.retain(|function| !function.is_local() || function.is_address_taken());
    entries.sort_by_key(|function| !kernels.contains(function));

    let mut allowance = INLINING_ALLOWANCE + module.definitions().flat_map(Function::instructions).count();
    for entry in entries {
        inline_calls(entry, &is_worth_inlining, &mut allowance);
        entry.promote_stack_slots();
    }
    // Their casts would otherwise count as unanswered.
    for helper in involved {
        if helper.is_local() && !helper.is_used() {
            helper.symbol().erase();
        }
    }
}

fn inline_calls<'c>(
    function: Function<'c>,
    is_worth_inlining: &impl Fn(Function<'c>) -> bool,
    allowance: &mut usize,
) {
    loop {
        let calls: Vec<_> = function.calls_made().collect();
        let mut changed = false;
        // Last to first, so that splitting a block moves few instructions.
        for call in calls.into_iter().rev() {
            let Some(callee) = call.callee().as_function().filter(|&callee| is_worth_inlining(callee)) else {
                continue;
            };
            let Some(rest) = allowance.checked_sub(callee.instructions().take(*allowance + 1).count()) else {
                *allowance = 0;
                return;
            };
            *allowance = rest;
            changed |= call.called_type() == callee.value_type() && call.inline();
        }
        if !changed {
            return;
        }
    }
}

/// A helper that is not `static` keeps its casts for callers in other files, which most programs do not
/// have. Where no kernel needs the runtime's answer, the reference is therefore weak, and such a caller traps
/// without it.
fn leave_to_runtime(run: &Run) {
    let module = run.module;
    let kernels = kernels(module);
    let taken = module.definitions().filter(|function| function.is_local() && function.is_address_taken());
    let run_by_kernels = CallGraph::of(module).with_callees(kernels.iter().copied().chain(taken));
    for declaration in Vec::from_iter(module.functions().filter(|&function| is_open_cast(function))) {
        if !declaration.is_used() {
            declaration.symbol().erase();
            continue;
        }
        let calls = module.definitions().flat_map(Function::calls_made);
        let calls: Vec<_> = calls.filter(|call| call.callee() == declaration.value()).collect();
        if kernels.is_empty() || calls.iter().any(|call| run_by_kernels.contains(&call.caller())) {
            if llvm::remarks_wanted(module.get_context(), run.name) {
                let text =
                    format!("left {} to the runtime: the pointer's origin is unknown", declaration.name());
                calls.iter().for_each(|&call| llvm::remark(run.name, Remark::Missed, &text, call));
            }
            continue;
        }
        declaration.make_weak_reference();
        for call in calls.into_iter().rev() {
            let builder = Builder::before(call.value());
            builder.if_then(builder.icmp(EQ, declaration.value(), declaration.ty().zero()), &[], || {
                builder.intrinsic("llvm.trap", &[], &[]);
                Vec::new()
            });
        }
    }
}
