//! Directed graphs over the numbers `0..n`. Nothing here recurses, so any depth is fine.

pub struct Graph {
    successors: Vec<Vec<usize>>,
}

impl FromIterator<Vec<usize>> for Graph {
    fn from_iter<Lists: IntoIterator<Item = Vec<usize>>>(successors: Lists) -> Self {
        Self { successors: successors.into_iter().collect() }
    }
}

impl Graph {
    /// For each node, whether it is one of `roots` or a path leads to it from one.
    pub fn reached_from(&self, roots: impl IntoIterator<Item = usize>) -> Vec<bool> {
        let mut is_reached = vec![false; self.successors.len()];
        let mut worklist: Vec<_> = roots.into_iter().collect();
        while let Some(node) = worklist.pop() {
            if !is_reached[node] {
                is_reached[node] = true;
                worklist.extend(&self.successors[node]);
            }
        }
        is_reached
    }

    pub fn reversed(&self) -> Self {
        let mut predecessors = vec![Vec::new(); self.successors.len()];
        for (node, successors) in self.successors.iter().enumerate() {
            for &successor in successors {
                predecessors[successor].push(node);
            }
        }
        Self { successors: predecessors }
    }

    /// For each node, whether a path leads from it back to itself.
    pub fn on_cycles(&self) -> Vec<bool> {
        let all_nodes: Vec<_> = (0..self.successors.len()).collect();
        let mut is_on_cycle = vec![false; all_nodes.len()];
        for component in components_in_post_order(&self.successors, &all_nodes) {
            if self.is_cycle(&component) {
                for node in component {
                    is_on_cycle[node] = true;
                }
            }
        }
        is_on_cycle
    }

    /// Whether a strongly connected component has a cycle. One with a single node needs an edge to itself.
    pub fn is_cycle(&self, component: &[usize]) -> bool {
        component.len() > 1 || self.successors[component[0]].contains(&component[0])
    }

    /// The strongly connected components in topological order: each comes before those that it leads to.
    ///
    /// `preferred` lists every node once. The result follows it, except that the predecessors of a node are
    /// moved up to just before that node if they would otherwise come later.
    pub fn components_in_order(&self, preferred: &[usize]) -> Vec<Vec<usize>> {
        let mut preferred_position = vec![0; preferred.len()];
        let mut predecessors = vec![Vec::new(); preferred.len()];
        for (position, &node) in preferred.iter().enumerate() {
            preferred_position[node] = position;
            for &successor in &self.successors[node] {
                predecessors[successor].push(node);
            }
        }
        // A post-order of the reversed graph is a topological order of this one.
        let mut components = components_in_post_order(&predecessors, preferred);
        for component in &mut components {
            component.sort_unstable_by_key(|&node| preferred_position[node]);
        }
        components
    }
}

/// The strongly connected components that `roots` reach, each after all those that its `edges` lead to.
fn components_in_post_order(edges: &[Vec<usize>], roots: &[usize]) -> Vec<Vec<usize>> {
    let mut search = Tarjan {
        edges,
        low_link: vec![None; edges.len()],
        stack: Vec::new(),
        path: Vec::new(),
        components: Vec::new(),
    };
    for &root in roots {
        if search.low_link[root].is_none() {
            search.run_from(root);
        }
    }
    search.components
}

/// Tarjan's algorithm for strongly connected components, with an explicit path in place of recursion. A
/// node's position in `stack` serves as its depth-first number.
struct Tarjan<'g> {
    edges: &'g [Vec<usize>],
    /// For each visited node, the lowest position in `stack` that it is known to reach.
    low_link: Vec<Option<usize>>,
    /// The visited nodes that are not yet in a component.
    stack: Vec<usize>,
    /// The path of the depth-first search, from its root to the current node.
    path: Vec<Visit>,
    components: Vec<Vec<usize>>,
}

struct Visit {
    node: usize,
    stack_position: usize,
    next_edge: usize,
}

impl Tarjan<'_> {
    /// The low link of a node whose component is complete. It never lowers another node's.
    const IN_COMPONENT: usize = usize::MAX;

    fn run_from(&mut self, root: usize) {
        self.enter(root);
        while let Some(visit) = self.path.last_mut() {
            let node = visit.node;
            match self.edges[node].get(visit.next_edge) {
                // `next_edge` stays, so the next arm takes the successor's low link once its visit has ended.
                Some(&successor) if self.low_link[successor].is_none() => self.enter(successor),
                Some(&successor) => {
                    self.low_link[node] = self.low_link[node].min(self.low_link[successor]);
                    visit.next_edge += 1;
                }
                None => self.leave(),
            }
        }
    }

    fn enter(&mut self, node: usize) {
        let stack_position = self.stack.len();
        self.low_link[node] = Some(stack_position);
        self.stack.push(node);
        self.path.push(Visit { node, stack_position, next_edge: 0 });
    }

    /// If the current node reaches nothing below itself on the stack, it and all above it form a component.
    fn leave(&mut self) {
        let visit = self.path.pop().expect("a node is being visited");
        if self.low_link[visit.node] == Some(visit.stack_position) {
            let component = self.stack.split_off(visit.stack_position);
            for &member in &component {
                self.low_link[member] = Some(Self::IN_COMPONENT);
            }
            self.components.push(component);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn random_graph(random: &mut fastrand::Rng, size: usize) -> Graph {
        let mut successors = Vec::new();
        for _ in 0..size {
            let edge_count = random.u32(0..3);
            successors.push((0..edge_count).map(|_| random.usize(..size)).collect());
        }
        Graph { successors }
    }

    #[test]
    fn components_agree_with_mutual_reachability_and_lead_only_forwards() {
        let mut random = crate::test_seed::random(3);
        for _ in 0..500 {
            let size = random.usize(1..14);
            let graph = random_graph(&mut random, size);
            let mut preferred: Vec<_> = (0..size).collect();
            random.shuffle(&mut preferred);

            let components = graph.components_in_order(&preferred);
            let position = |node| components.iter().position(|component| component.contains(&node)).unwrap();
            assert_eq!(components.concat().len(), size);
            for from in 0..size {
                for to in 0..size {
                    let leads_there = graph.reached_from([from])[to];
                    let leads_back = graph.reached_from([to])[from];
                    assert_eq!(position(from) == position(to), leads_there && leads_back);
                    assert_eq!(graph.reversed().reached_from([to])[from], leads_there);
                    assert!(!leads_there || position(from) <= position(to));
                }
            }
            for (node, is_on_cycle) in graph.on_cycles().into_iter().enumerate() {
                assert_eq!(graph.reached_from(graph.successors[node].clone())[node], is_on_cycle);
            }
            assert_eq!(graph.components_in_order(&components.concat()), components);
        }
    }
}
