//! Lowers the casts on a CPU. It has one flat memory and no instruction that tests an address space, so the
//! answer must come from how the pointer was computed.
//!
//! 1. A cast whose pointer has a single [`origin`] is folded.
//! 2. The code around the other casts is inlined, and folding is tried again.
//! 3. A pointer with several origins gets a [tag](super::tags) that holds its address space at run time.
//! 4. Any cast that remains stays a call, which the runtime must define.

use inkwell::IntPredicate::EQ;
use inkwell::module::Module;

use super::call_site::{cast_declarations, casts_by_function};
use super::{inlining, tags};
use crate::device::call_graph::CallGraph;
use crate::device::kernels::kernels;
use crate::device::origin::origin;
use crate::llvm::{self, Builder, Call, Function, ModuleExt, Remark};
use crate::pass_api::Run;

/// Returns whether the module changed.
pub fn lower_all(run: &Run) -> bool {
    let module = run.module;
    if !cast_declarations(module).iter().any(|(declaration, _)| declaration.is_used()) {
        return false;
    }
    fold_casts_of_known_origin(module);
    let functions_with_casts: Vec<_> =
        casts_by_function(module).into_iter().map(|(function, _)| function).collect();
    if !functions_with_casts.is_empty() {
        inlining::inline_into_entry_points(module, functions_with_casts);
        fold_casts_of_known_origin(module);
        for (function, casts) in casts_by_function(module) {
            tags::lower_with_tags(function, &casts, run.target);
        }
    }
    leave_remaining_casts_to_runtime(run);
    true
}

fn fold_casts_of_known_origin(module: &Module) {
    for (_, casts) in casts_by_function(module) {
        for cast in casts {
            if let Some(space) = origin(cast.pointer()) {
                let succeeds = space == cast.destination;
                cast.replace(|builder| builder.int_type(1).const_int(succeeds.into()));
            }
        }
    }
}

/// A function that is not `static` keeps its casts even after it is inlined, for callers in other files.
/// Most programs have no such callers, and should link without a runtime. So a cast that no kernel reaches
/// becomes a weak reference, and traps if it runs without a definition.
fn leave_remaining_casts_to_runtime(run: &Run) {
    let module = run.module;
    let mut roots = kernels(module);
    let has_kernels = !roots.is_empty();
    // A kernel may call these through a pointer.
    roots.extend(module.definitions().filter(|function| function.is_local() && function.is_address_taken()));
    let reached_by_kernels = CallGraph::of(module).with_callees(roots);

    for (declaration, _) in cast_declarations(module) {
        if !declaration.is_used() {
            declaration.symbol().erase();
            continue;
        }
        let calls = calls_in_module_order(module, declaration);
        if !has_kernels || calls.iter().any(|call| reached_by_kernels.contains(&call.caller())) {
            emit_missed_remarks(run, declaration, &calls);
        } else {
            declaration.make_weak_reference();
            // Last to first, so that splitting a block moves few instructions.
            for &call in calls.iter().rev() {
                trap_if_undefined(declaration, call);
            }
        }
    }
}

/// Unlike the order of a use list, this does not depend on how the module was read.
fn calls_in_module_order<'c>(module: &Module<'c>, callee: Function<'c>) -> Vec<Call<'c>> {
    let calls = module.definitions().flat_map(Function::calls_made);
    calls.filter(|call| call.callee() == callee.value()).collect()
}

fn emit_missed_remarks(run: &Run, declaration: Function, calls: &[Call]) {
    if !llvm::remarks_wanted(run.module.get_context(), run.name) {
        return;
    }
    let text = format!("left {} to the runtime: the pointer's origin is unknown", declaration.name());
    for &call in calls {
        llvm::remark(run.name, Remark::Missed, &text, call.value());
    }
}

/// Inserts `if (declaration == null) trap();` before `call`.
fn trap_if_undefined<'c>(declaration: Function<'c>, call: Call<'c>) {
    let builder = Builder::before(call.value());
    let is_undefined = builder.icmp(EQ, declaration.value(), declaration.ty().zero());
    builder.if_then(is_undefined, &[], || {
        builder.intrinsic("llvm.trap", &[], &[]);
        Vec::new()
    });
}
