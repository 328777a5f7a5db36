//! The direct calls between a module's definitions.

use std::collections::{HashMap, HashSet};

use inkwell::module::Module;

use super::graph::Graph;
use crate::llvm::{Call, Function, ModuleExt};

pub struct CallGraph<'c> {
    /// In module order. A function's node is its position here.
    functions: Vec<Function<'c>>,
    nodes: HashMap<Function<'c>, usize>,
    calls: Graph,
}

impl<'c> CallGraph<'c> {
    pub fn of(module: &Module<'c>) -> Self {
        let functions: Vec<_> = module.definitions().collect();
        let nodes: HashMap<_, _> = functions.iter().copied().zip(0..).collect();
        let mut edges = Vec::new();
        for function in &functions {
            let callees = function.calls_made().filter_map(Call::target);
            // Declarations have no nodes, and are left out.
            edges.push(callees.filter_map(|callee| nodes.get(&callee).copied()).collect());
        }
        Self { functions, nodes, calls: Graph::from_iter(edges) }
    }

    /// `callers`, and what they call at any depth.
    pub fn with_callees(&self, callers: impl IntoIterator<Item = Function<'c>>) -> HashSet<Function<'c>> {
        self.reachable(&self.calls, callers)
    }

    /// `callees`, and what calls them at any depth.
    pub fn with_callers(&self, callees: impl IntoIterator<Item = Function<'c>>) -> HashSet<Function<'c>> {
        self.reachable(&self.calls.reversed(), callees)
    }

    /// The functions that call themselves, at any depth.
    pub fn recursive(&self) -> HashSet<Function<'c>> {
        self.functions_where(&self.calls.on_cycles())
    }

    /// Every definition, with each caller before its callees unless they are in one cycle.
    pub fn callers_first(&self) -> Vec<Function<'c>> {
        let module_order: Vec<_> = (0..self.functions.len()).collect();
        let components = self.calls.components_in_order(&module_order);
        components.into_iter().flatten().map(|node| self.functions[node]).collect()
    }

    fn reachable(
        &self,
        graph: &Graph,
        roots: impl IntoIterator<Item = Function<'c>>,
    ) -> HashSet<Function<'c>> {
        let root_nodes = roots.into_iter().map(|root| self.nodes[&root]);
        self.functions_where(&graph.reached_from(root_nodes))
    }

    /// `is_selected` has an element for each node.
    fn functions_where(&self, is_selected: &[bool]) -> HashSet<Function<'c>> {
        let mut selected = HashSet::new();
        for (node, &function) in self.functions.iter().enumerate() {
            if is_selected[node] {
                selected.insert(function);
            }
        }
        selected
    }
}
