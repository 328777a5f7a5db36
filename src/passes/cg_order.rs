//! `cg-order` puts a module's functions in call-graph order, and `print<cg-order>` shows it.
//!
//!     opt -passes='cg-order<forbid-recursion>'
//!
//! These rules decide the order, the strongest first:
//!
//! 1. A caller precedes its callees, unless they are in one cycle.
//! 2. A function precedes those whose address it takes.
//! 3. Kernels come first, then what they reach, and then the rest.
//! 4. Functions keep the order that they have in the module.

use std::collections::HashMap;
use std::ops::Range;

use inkwell::module::Module;

use crate::device::graph::Graph;
use crate::device::kernels::{describe, kernels};
use crate::llvm::{Call, Function, ModuleExt, Symbol};
use crate::pass_api::{Error, OptionKind, Pass, PassInfo, Result, Run};

pub const REORDER: PassInfo = PassInfo {
    name: c"cg-order",
    options: &[("bottom-up", OptionKind::Flag), ("forbid-recursion", OptionKind::Flag)],
    build: |options| {
        Ok(Box::new(Reorder {
            bottom_up: options.flag("bottom-up"),
            forbid_recursion: options.flag("forbid-recursion"),
        }))
    },
};

pub const PRINT: PassInfo =
    PassInfo { name: c"print<cg-order>", options: &[], build: |_| Ok(Box::new(Print)) };

struct Reorder {
    bottom_up: bool,
    forbid_recursion: bool,
}

impl Pass for Reorder {
    fn run(&self, run: &Run) -> Result<bool> {
        let graph = SymbolGraph::of(run.module);
        let Order { mut functions, cycles } = graph.order(graph.nodes());
        if self.forbid_recursion {
            Error::all(cycles.iter().map(|cycle| recursion_error(cycle)))?;
        }

        let current_order = graph.functions(graph.nodes());
        if self.bottom_up {
            // Ties keep the module's order and are then reversed, so each run would reverse them again. The
            // module is already bottom-up if, read backwards, it is in top-down order.
            let top_down_from_end = graph.order(graph.nodes().rev()).functions;
            if top_down_from_end.iter().eq(current_order.iter().rev()) {
                return Ok(false);
            }
            functions.reverse();
        }
        if functions == current_order {
            return Ok(false);
        }

        // Declarations go last.
        functions.extend(run.module.functions().filter(|function| function.is_declaration()));
        for function in functions {
            function.move_to_end_of_module();
        }
        Ok(true)
    }
}

struct Print;

impl Pass for Print {
    fn run(&self, run: &Run) -> Result<bool> {
        let graph = SymbolGraph::of(run.module);
        let order = graph.order(graph.nodes());
        let mut text = String::from("Call graph order:\n");
        for function in order.functions {
            text += &format!("  {}\n", function.name());
        }
        for cycle in order.cycles {
            text += &format!("Cycle: {}\n", describe_all(&cycle));
        }
        eprint!("{text}");
        Ok(false)
    }
}

fn describe_all(functions: &[Function]) -> String {
    let names: Vec<_> = functions.iter().map(|function| describe(function.symbol())).collect();
    names.join(", ")
}

/// The error is located at the first call that leads from the cycle's first function back into the cycle.
fn recursion_error(cycle: &[Function]) -> Error {
    let call = cycle[0]
        .calls_made()
        .find(|call| call.target().is_some_and(|callee| cycle.contains(&callee)))
        .expect("each function of a cycle calls into the cycle");
    Error::at(call.value(), format!("recursion through {}", describe_all(cycle)))
}

struct Order<'c> {
    functions: Vec<Function<'c>>,
    /// Each set of functions that call one another.
    cycles: Vec<Vec<Function<'c>>>,
}

/// Two graphs over the defined symbols. Variables and aliases are nodes too, because a function can refer
/// to another through them.
struct SymbolGraph<'c> {
    /// In module order. A symbol's node is its position here.
    symbols: Vec<Symbol<'c>>,
    is_kernel: Vec<bool>,
    /// An edge for each direct call, looking through aliases.
    calls: Graph,
    /// An edge for each use of any kind, so also for taken addresses and tables of functions.
    references: Graph,
}

impl<'c> SymbolGraph<'c> {
    fn of(module: &Module<'c>) -> Self {
        let symbols: Vec<_> = module.symbols().filter(|symbol| !symbol.is_declaration()).collect();
        let node_of: HashMap<Symbol, usize> = symbols.iter().copied().zip(0..).collect();
        // Declarations have no nodes, and are left out.
        let nodes_of = |symbols: Vec<Symbol<'c>>| -> Vec<usize> {
            symbols.iter().filter_map(|symbol| node_of.get(symbol).copied()).collect()
        };
        let calls = symbols.iter().map(|&symbol| nodes_of(direct_callees(symbol))).collect();
        let references = symbols.iter().map(|symbol| nodes_of(symbol.references())).collect();

        let mut is_kernel = vec![false; symbols.len()];
        for kernel in kernels(module) {
            is_kernel[node_of[&kernel.symbol()]] = true;
        }
        Self { symbols, is_kernel, calls, references }
    }

    /// Every node, in module order.
    fn nodes(&self) -> Range<usize> {
        0..self.symbols.len()
    }

    /// The functions among `nodes`.
    fn functions(&self, nodes: impl IntoIterator<Item = usize>) -> Vec<Function<'c>> {
        nodes.into_iter().filter_map(|node| self.symbols[node].as_function()).collect()
    }

    /// Applies the rules from the weakest to the strongest, so that each reorders only what it must.
    /// `tie_order` lists every node, in the order to keep where no rule decides.
    fn order(&self, tie_order: impl Iterator<Item = usize>) -> Order<'c> {
        let kernels = self.nodes().filter(|&node| self.is_kernel[node]);
        let is_reached_by_kernel = self.references.reached_from(kernels);
        let mut kernels_first: Vec<_> = tie_order.collect();
        // `false` sorts first. Variables and aliases go last, since they matter only as paths between functions.
        kernels_first.sort_by_key(|&node| {
            let is_function = self.symbols[node].as_function().is_some();
            (!is_function, !self.is_kernel[node], !is_reached_by_kernel[node])
        });
        let users_first = self.references.components_in_order(&kernels_first).concat();
        let callers_first = self.calls.components_in_order(&users_first);

        let mut cycles = Vec::new();
        for component in &callers_first {
            if self.calls.is_cycle(component) {
                cycles.push(self.functions(component.iter().copied()));
            }
        }
        Order { functions: self.functions(callers_first.concat()), cycles }
    }
}

fn direct_callees(symbol: Symbol) -> Vec<Symbol> {
    let Some(function) = symbol.as_function() else { return Vec::new() };
    function.calls_made().filter_map(Call::target).map(Function::symbol).collect()
}
