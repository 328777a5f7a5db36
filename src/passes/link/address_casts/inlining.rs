//! Inlines the code around casts, so that each cast is in the same function as its pointer's origin.

use std::collections::HashSet;

use inkwell::module::{Linkage, Module};

use crate::device::call_graph::CallGraph;
use crate::device::kernels::kernels;
use crate::llvm::{Function, ModuleExt};

/// Inlining may add this many instructions to a module, and as many again as the module had.
const BASE_BUDGET: usize = 200_000;

/// Gives each entry point that leads to a cast its own copy of the code that may handle the pointer. An
/// entry point is a function that may have callers that the call graph does not show.
pub fn inline_into_entry_points<'c>(module: &Module<'c>, functions_with_casts: Vec<Function<'c>>) {
    let graph = CallGraph::of(module);
    let mut inliner = Inliner {
        leading_to_casts: graph.with_callers(functions_with_casts),
        recursive: graph.recursive(),
        budget: BASE_BUDGET + module.definitions().flat_map(Function::instructions).count(),
    };
    let mut callers_first = graph.callers_first();
    callers_first.retain(|function| inliner.leading_to_casts.contains(function));

    let mut entry_points = callers_first.clone();
    entry_points.retain(|function| !function.is_local() || function.is_address_taken());
    // Kernels go first, in case the budget runs out.
    let kernels: HashSet<_> = kernels(module).into_iter().collect();
    entry_points.sort_by_key(|function| !kernels.contains(function));
    for function in entry_points {
        inliner.inline_calls_in(function);
        function.promote_stack_slots();
    }

    // Erase the functions that are now dead, or their casts would be left to the runtime.
    for function in callers_first {
        if function.is_local() && !function.is_used() {
            function.symbol().erase();
        }
    }
}

struct Inliner<'c> {
    /// The functions that have a cast, or call one that does at any depth.
    leading_to_casts: HashSet<Function<'c>>,
    recursive: HashSet<Function<'c>>,
    /// How many more instructions inlining may add.
    budget: usize,
}

impl<'c> Inliner<'c> {
    /// Also inlines the calls that inlining brings in, until none is left or the budget runs out.
    fn inline_calls_in(&mut self, function: Function<'c>) {
        let mut changed = true;
        while changed {
            changed = false;
            let calls: Vec<_> = function.calls_made().collect();
            // Last to first, so that splitting a block moves few instructions.
            for call in calls.into_iter().rev() {
                let Some(callee) = call.callee().as_function() else { continue };
                if !self.should_inline(callee) {
                    continue;
                }
                // Counting stops just past the budget, so a large callee is not walked again and again.
                let cost = callee.instructions().take(self.budget + 1).count();
                if cost > self.budget {
                    self.budget = 0;
                    return;
                }
                self.budget -= cost;
                if call.called_type() == callee.value_type() {
                    changed |= call.inline();
                }
            }
        }
    }

    fn should_inline(&self, callee: Function<'c>) -> bool {
        let is_interposable =
            matches!(callee.global().get_linkage(), Linkage::WeakAny | Linkage::LinkOnceAny);
        if callee.is_declaration() || is_interposable || self.recursive.contains(&callee) {
            return false;
        }
        self.leading_to_casts.contains(&callee) || may_pass_pointers(callee)
    }
}

/// Whether the result or a parameter is anything but a number or a vector of numbers.
fn may_pass_pointers(function: Function) -> bool {
    function.value_type().parts().iter().any(|ty| !ty.is_void() && ty.bits() == 0)
}
