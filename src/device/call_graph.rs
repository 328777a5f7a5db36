//! The direct calls between a module's definitions.

use std::collections::{HashMap, HashSet};

use inkwell::module::Module;

use super::graph::Graph;
use crate::llvm::{Function, ModuleExt};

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
        let callees = |function: &Function<'c>| {
            function.calls_made().filter_map(|call| nodes.get(&call.target()?).copied()).collect()
        };
        let calls = functions.iter().map(callees).collect();
        Self { functions, nodes, calls }
    }

    /// `callers`, and what they call at any depth.
    pub fn with_callees(&self, callers: impl IntoIterator<Item = Function<'c>>) -> HashSet<Function<'c>> {
        self.reach(&self.calls, callers)
    }

    /// `callees`, and what calls them at any depth.
    pub fn with_callers(&self, callees: impl IntoIterator<Item = Function<'c>>) -> HashSet<Function<'c>> {
        self.reach(&self.calls.reversed(), callees)
    }

    /// The functions that call themselves, at any depth.
    pub fn recursive(&self) -> HashSet<Function<'c>> {
        self.select(self.calls.on_cycles())
    }

    /// Every definition, and outside cycles each before those that it calls.
    pub fn callers_first(&self) -> Vec<Function<'c>> {
        let components = self.calls.components_in_order(&Vec::from_iter(0..self.functions.len()));
        components.into_iter().flatten().map(|node| self.functions[node]).collect()
    }

    fn reach(&self, graph: &Graph, roots: impl IntoIterator<Item = Function<'c>>) -> HashSet<Function<'c>> {
        self.select(graph.reached_from(roots.into_iter().map(|root| self.nodes[&root])))
    }

    fn select(&self, is_chosen: Vec<bool>) -> HashSet<Function<'c>> {
        let chosen = self.functions.iter().zip(is_chosen).filter(|(_, is_chosen)| *is_chosen);
        chosen.map(|(&function, _)| function).collect()
    }
}
