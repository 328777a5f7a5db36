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
    /// In its own function, or in one that leads there.
    pub is_in_loop: bool,
    /// The loop is around one of several calls to a `static` helper, which LLVM inlines only if it is small.
    pub needs_small_helper: bool,
    pub in_function: usize,
    /// A call in a helper counts once for each copy that inlining may make.
    pub in_module: usize,
}

/// The usage of every call to a declaration.
pub fn survey<'c>(module: &Module<'c>) -> HashMap<Call<'c>, Usage> {
    let mut usages = HashMap::new();
    let mut in_module = HashMap::<_, usize>::new();
    let mut inlined = HashMap::<Function, Inlined>::new();
    for function in CallGraph::of(module).callers_first() {
        let Inlined { copies, is_in_loop: is_called_in_loop } =
            inlined.get(&function).copied().unwrap_or_default();
        let is_shared_helper = function.is_local() && function.users().nth(1).is_some();
        let looping = blocks_in_loops(function);
        let mut in_function = HashMap::<_, usize>::new();
        let mut builtin_calls = Vec::new();
        for call in function.calls_made() {
            let Some(callee) = call.target() else { continue };
            let is_in_own_loop = call.block().is_some_and(|block| looping.contains(&block));
            let is_in_loop = is_in_own_loop || is_called_in_loop;
            if callee.is_declaration() {
                *in_function.entry((callee, is_in_loop)).or_default() += 1;
                let total = in_module.entry((callee, is_in_loop)).or_default();
                *total = total.saturating_add(copies.max(1));
                let needs_small_helper = is_called_in_loop && !is_in_own_loop && is_shared_helper;
                builtin_calls.push((
                    call,
                    callee,
                    Usage { is_in_loop, needs_small_helper, ..Usage::default() },
                ));
            } else if !callee.has_flag("noinline") {
                let helper = inlined.entry(callee).or_default();
                helper.copies = helper.copies.saturating_add(copies.max(1));
                helper.is_in_loop |= is_in_loop;
            }
        }
        for (call, callee, usage) in builtin_calls {
            usages.insert(call, Usage { in_function: in_function[&(callee, usage.is_in_loop)], ..usage });
        }
    }
    for (call, usage) in &mut usages {
        usage.in_module = call.target().map_or(0, |callee| in_module[&(callee, usage.is_in_loop)]);
    }
    usages
}

/// Where a function may end up if it is inlined.
#[derive(Clone, Copy, Default)]
struct Inlined {
    copies: usize,
    is_in_loop: bool,
}

fn blocks_in_loops(function: Function) -> HashSet<Block> {
    let blocks: Vec<_> = function.blocks().collect();
    let nodes: HashMap<_, _> = blocks.iter().copied().zip(0..).collect();
    // Clang ends `do { ... } while (0)` with no branch back, so a macro is not taken for a loop.
    let flow: Graph =
        blocks.iter().map(|block| block.successors().map(|next| nodes[&next]).collect()).collect();
    let in_loops = blocks.iter().zip(flow.on_cycles()).filter(|(_, is_on_cycle)| *is_on_cycle);
    in_loops.map(|(&block, _)| block).collect()
}
