//! How often a module calls each builtin, and whether in a loop.

use std::collections::{HashMap, HashSet};

use inkwell::module::Module;

use crate::device::call_graph::CallGraph;
use crate::device::graph::Graph;
use crate::llvm::{Block, Call, Function};

/// What decides where one call's expansion goes. The counts are of calls to the same overload that are in a
/// loop if this one is, and outside loops if not.
#[derive(Clone, Copy, Default)]
pub struct Usage {
    /// Whether the call is in a loop of its own function, or of a caller that the function may be inlined
    /// into.
    pub is_in_loop: bool,
    /// The loop is around one of several calls to a `static` helper, which LLVM inlines only if it is small.
    pub needs_small_helper: bool,
    /// The count for the calling function.
    pub in_function: usize,
    /// The count for the module. A call in a helper counts once for each copy that inlining may make.
    pub in_module: usize,
}

/// What becomes of a function if its callers inline it.
#[derive(Clone, Copy, Default)]
struct Inlining {
    copies: usize,
    is_in_loop: bool,
}

/// Calls are counted together if they have the same callee, and are all in loops or all outside them.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Group<'c> {
    callee: Function<'c>,
    is_in_loop: bool,
}

/// The usage of every call to a declaration. Callers are visited first, so a function's [`Inlining`] is
/// complete when its own calls are counted.
pub fn survey<'c>(module: &Module<'c>) -> HashMap<Call<'c>, Usage> {
    let mut inlinings = HashMap::<Function, Inlining>::new();
    let mut in_function = HashMap::<(Function, Group), usize>::new();
    let mut in_module = HashMap::<Group, usize>::new();
    let mut builtin_calls = Vec::new();
    for function in CallGraph::of(module).callers_first() {
        let inlining = inlinings.get(&function).copied().unwrap_or_default();
        let copies = inlining.copies.max(1);
        let is_shared_helper = function.is_local() && function.users().nth(1).is_some();
        let loop_blocks = blocks_in_loops(function);
        for call in function.calls_made() {
            let Some(callee) = call.target() else { continue };
            let is_in_own_loop = call.block().is_some_and(|block| loop_blocks.contains(&block));
            let is_in_loop = is_in_own_loop || inlining.is_in_loop;
            if callee.is_declaration() {
                let group = Group { callee, is_in_loop };
                *in_function.entry((function, group)).or_default() += 1;
                let total = in_module.entry(group).or_default();
                *total = total.saturating_add(copies);
                let needs_small_helper = inlining.is_in_loop && !is_in_own_loop && is_shared_helper;
                builtin_calls.push((call, group, needs_small_helper));
            } else if !callee.has_flag("noinline") {
                let of_callee = inlinings.entry(callee).or_default();
                of_callee.copies = of_callee.copies.saturating_add(copies);
                of_callee.is_in_loop |= is_in_loop;
            }
        }
    }

    let mut usages = HashMap::new();
    for (call, group, needs_small_helper) in builtin_calls {
        let usage = Usage {
            is_in_loop: group.is_in_loop,
            needs_small_helper,
            in_function: in_function[&(call.caller(), group)],
            in_module: in_module[&group],
        };
        usages.insert(call, usage);
    }
    usages
}

/// The blocks that lie on a cycle of the control-flow graph. Clang ends `do { ... } while (0)` with no branch
/// back, so a macro is not taken for a loop.
fn blocks_in_loops(function: Function) -> HashSet<Block> {
    let blocks: Vec<_> = function.blocks().collect();
    let node_of: HashMap<_, _> = blocks.iter().copied().zip(0..).collect();
    let successors = |block: &Block| block.successors().map(|successor| node_of[&successor]).collect();
    let graph: Graph = blocks.iter().map(successors).collect();

    let mut in_loops = HashSet::new();
    for (&block, is_on_cycle) in blocks.iter().zip(graph.on_cycles()) {
        if is_on_cycle {
            in_loops.insert(block);
        }
    }
    in_loops
}
