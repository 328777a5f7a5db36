//! `cg-order` puts a module's functions in call-graph order, and `print<cg-order>` shows it.
//!
//!     opt -passes='cg-order<forbid-recursion>'
//!
//! Every caller precedes its callees, outside cycles. As far as that allows, a function also
//! precedes those whose address it takes; then come kernels, what they reach and the rest, each in
//! module order.

use std::collections::HashMap;
use std::fmt::Write;

use inkwell::module::Module;

use crate::device::graph::Graph;
use crate::device::kernels::{describe, kernels};
use crate::llvm::{Function, ModuleExt, Symbol};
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
        let graph = CallGraph::of(run.module);
        let current = graph.definitions(0..graph.symbols.len());
        let Order { mut functions, cycles } = graph.order(0..graph.symbols.len());
        if self.forbid_recursion {
            Error::all(cycles.iter().map(|cycle| recursion_error(cycle)))?;
        }
        if self.bottom_up {
            // Ties follow the module, so a second run would otherwise turn them round again.
            let turned = graph.order((0..graph.symbols.len()).rev()).functions;
            if turned.iter().rev().eq(&current) {
                return Ok(false);
            }
            functions.reverse();
        }
        if functions == current {
            return Ok(false);
        }
        functions.extend(run.module.functions().filter(|function| function.is_declaration()));
        functions.into_iter().for_each(Function::move_to_end_of_module);
        Ok(true)
    }
}

struct Print;

impl Pass for Print {
    fn run(&self, run: &Run) -> Result<bool> {
        let graph = CallGraph::of(run.module);
        let order = graph.order(0..graph.symbols.len());
        let mut text = String::from("Call graph order:\n");
        for function in order.functions {
            let _ = writeln!(text, "  {}", function.name());
        }
        for cycle in order.cycles {
            let _ = writeln!(text, "Cycle: {}", list(&cycle));
        }
        eprint!("{text}");
        Ok(false)
    }
}

fn list(functions: &[Function]) -> String {
    functions.iter().map(|function| describe(function.symbol())).collect::<Vec<_>>().join(", ")
}

fn recursion_error(cycle: &[Function]) -> Error {
    let is_in_cycle = |callee: Function| cycle.iter().any(|member| member.value() == callee.value());
    let call = cycle[0].calls_made().find(|call| call.target().is_some_and(is_in_cycle));
    Error::at(
        call.expect("a cycle goes on from each member").value(),
        format!("recursion through {}", list(cycle)),
    )
}

struct Order<'c> {
    functions: Vec<Function<'c>>,
    /// Each set of functions that call one another.
    cycles: Vec<Vec<Function<'c>>>,
}

/// The defined symbols, as nodes of two graphs.
struct CallGraph<'c> {
    symbols: Vec<Symbol<'c>>,
    is_kernel: Vec<bool>,
    /// Calls and invokes, through any aliases.
    calls: Graph,
    /// Every mention, so also taken addresses and tables of functions.
    references: Graph,
}

impl<'c> CallGraph<'c> {
    fn of(module: &Module<'c>) -> Self {
        let symbols: Vec<_> = module.symbols().filter(|symbol| !symbol.is_declaration()).collect();
        let node: HashMap<_, _> = symbols.iter().copied().zip(0..).collect();
        let nodes = |symbols: Vec<Symbol<'c>>| {
            symbols.iter().filter_map(|symbol| node.get(symbol).copied()).collect()
        };
        let callees = |symbol: &Symbol<'c>| {
            let calls = symbol.as_function().into_iter().flat_map(Function::calls_made);
            calls.filter_map(|call| Some(call.target()?.symbol())).collect()
        };
        let mut is_kernel = vec![false; symbols.len()];
        kernels(module).iter().for_each(|kernel| is_kernel[node[&kernel.symbol()]] = true);
        Self {
            calls: symbols.iter().map(callees).map(nodes).collect(),
            references: symbols.iter().map(|symbol| nodes(symbol.references())).collect(),
            is_kernel,
            symbols,
        }
    }

    fn definitions(&self, nodes: impl IntoIterator<Item = usize>) -> Vec<Function<'c>> {
        nodes.into_iter().filter_map(|node| self.symbols[node].as_function()).collect()
    }

    /// `ties` lists every node, in the order to keep where nothing else decides.
    fn order(&self, ties: impl Iterator<Item = usize>) -> Order<'c> {
        let mut preferred = Vec::from_iter(ties);
        let reached =
            self.references.reached_from(preferred.iter().copied().filter(|&node| self.is_kernel[node]));
        // Tables and aliases go last: they matter only as steps between functions.
        preferred.sort_by_key(|&node| {
            (self.symbols[node].as_function().is_none(), !self.is_kernel[node], !reached[node])
        });
        let by_reference = self.references.components_in_order(&preferred).concat();
        let components = self.calls.components_in_order(&by_reference);
        let cycles = components.iter().filter(|component| self.calls.is_cycle(component));
        Order {
            cycles: cycles.map(|cycle| self.definitions(cycle.iter().copied())).collect(),
            functions: self.definitions(components.concat()),
        }
    }
}
