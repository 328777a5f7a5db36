//! Makes a kernel's [work-item function](crate::device::work_item), by inlining the kernel and its helpers.

use std::collections::{HashMap, HashSet};

use inkwell::module::Module;

use super::check::{error_in, needs_runtime};
use super::local_memory::group_variables;
use crate::device::call_graph::CallGraph;
use crate::device::kernels::describe;
use crate::device::work_item::Geometry;
use crate::emit::visibility::reached_from;
use crate::llvm::{Builder, Function, Location, Memory, ModuleExt, Symbol, Type, Value};
use crate::pass_api::{Error, Result, Run};

/// Nested helpers that each call the next twice make a kernel exponentially large. Real ones stay far below this.
const MAX_INSTRUCTIONS: usize = 2_000_000;
/// Inlining for the sake of SIMD lanes alone may make a kernel this large, or four times as large as the module.
const INLINING_ALLOWANCE: usize = 20_000;

pub struct Flattener<'c> {
    /// The definitions that need to know their work-item or group, at any depth of calls.
    required: HashSet<Function<'c>>,
    /// Each definition's instructions once the required ones are inlined, and once all are.
    size_with_required: HashMap<Function<'c>, usize>,
    size_with_all: HashMap<Function<'c>, usize>,
    allowance: usize,
}

impl<'c> Flattener<'c> {
    pub fn new(module: &Module<'c>) -> Self {
        let builtins = module.functions().filter(|&function| needs_runtime(function));
        let needed = builtins.map(Function::symbol).chain(group_variables(module));
        let users = needed.flat_map(|symbol| symbol.final_users().filter_map(Value::parent_function));
        let graph = CallGraph::of(module);
        let required = graph.with_callers(users);
        let module_size = module.definitions().flat_map(Function::instructions).count();
        Self {
            size_with_required: inlined_sizes(&graph, |callee| required.contains(&callee)),
            size_with_all: inlined_sizes(&graph, |_| true),
            required,
            allowance: INLINING_ALLOWANCE.max(4 * module_size).min(MAX_INSTRUCTIONS),
        }
    }

    pub fn needs_work_item(&self, function: Function<'c>) -> bool {
        self.required.contains(&function)
    }

    /// A call that stays runs lane by lane, so a kernel that is `for_lanes` has all its helpers inlined.
    pub fn flatten(&self, run: &Run<'_, 'c>, kernel: Function<'c>, for_lanes: bool) -> Result<Function<'c>> {
        if self.size_with_required[&kernel] > MAX_INSTRUCTIONS {
            let cause = format!("has more than {MAX_INSTRUCTIONS} instructions once its helpers are inlined");
            return Err(error_in(kernel, cause));
        }
        let context = run.module.get_context();
        let size = Type::int(context, run.target.pointer_bits());
        let mut parameters = Vec::from_iter(Geometry::ALL.map(|geometry| geometry.ty(size)));
        parameters.extend(kernel.parameters().map(Value::ty));
        let work_item = new_function_like(kernel, Type::void(context).function(&parameters));

        let builder = Builder::in_new_body(work_item);
        let arguments = Vec::from_iter(work_item.parameters().skip(Geometry::ALL.len()));
        let call = builder.call(kernel, &arguments);
        call.copy_attributes_from(kernel);
        builder.ret_void();

        let inlines_all = for_lanes && self.size_with_all[&kernel] <= self.allowance;
        let is_wanted = |callee| inlines_all || callee == kernel || self.required.contains(&callee);
        loop {
            let mut changed = false;
            // Last to first, so that splitting a block moves few instructions.
            for call in Vec::from_iter(work_item.calls_made()).into_iter().rev() {
                let Some(callee) = call.target().filter(|callee| !callee.is_declaration()) else { continue };
                if is_wanted(callee) && call.called_type() == callee.value_type() {
                    call.set_operand(call.operands().count() - 1, callee.value());
                    changed |= call.inline();
                }
            }
            if !changed {
                return Ok(work_item);
            }
        }
    }

    /// Empties the functions that need a work-item, now that `work_items` have their own copies.
    pub fn discard_originals(
        &self,
        run: &Run<'_, 'c>,
        work_items: &[Function<'c>],
        exports: &[Symbol<'c>],
    ) -> Result<()> {
        let roots = work_items.iter().map(|function| function.symbol()).chain(exports.iter().copied());
        let reached = reached_from(run.module, roots);
        let (discarded, kept): (Vec<_>, Vec<_>) =
            run.module.definitions().partition(|function| self.required.contains(function));

        // Blocks and profilers take addresses that nothing calls.
        let mut entered: HashSet<_> = exports.iter().map(|symbol| symbol.resolved()).collect();
        let lists = ["llvm.global_ctors", "llvm.global_dtors"].map(|name| run.module.symbol(name));
        entered.extend(lists.into_iter().flatten().flat_map(Symbol::references));
        let mut has_indirect_call = false;
        for caller in kept.into_iter().filter(|function| reached.contains(&function.symbol())) {
            for call in caller.calls_made() {
                has_indirect_call |= call.target().is_none();
                entered.extend(call.target().map(Function::symbol));
            }
        }

        for function in discarded {
            let symbol = function.symbol();
            if entered.contains(&symbol) || has_indirect_call && reached.contains(&symbol) {
                let message = format!(
                    "{} needs a work-item, so it cannot be exported, or called other than directly by a kernel",
                    describe(symbol)
                );
                return Err(Error { message, location: Some(Location::within(function, None)) });
            }
            function.empty_body();
        }
        Ok(())
    }
}

/// A function for the processor of `model`, with its options, on which LLVM's passes run even at -O0.
pub fn new_function_like<'c>(model: Function<'c>, ty: Type<'c>) -> Function<'c> {
    let function = model.module().new_function("", ty);
    function.copy_attributes_from(model);
    function.set_memory(Memory::ReadWrite);
    for flag in ["optnone", "noinline", "alwaysinline", "noreturn", "speculatable"] {
        function.remove_flag(flag);
    }
    function
}

fn inlined_sizes<'c>(
    graph: &CallGraph<'c>,
    is_inlined: impl Fn(Function<'c>) -> bool,
) -> HashMap<Function<'c>, usize> {
    let mut sizes = HashMap::new();
    for function in graph.callers_first().into_iter().rev() {
        let mut size = function.instructions().count();
        for callee in function.calls_made().filter_map(|call| call.target()) {
            if is_inlined(callee) {
                size = size.saturating_add(sizes.get(&callee).copied().unwrap_or(0));
            }
        }
        sizes.insert(function, size);
    }
    sizes
}
