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
    /// For each node, whether `roots` lead to it.
    pub fn reached_from(&self, roots: impl IntoIterator<Item = usize>) -> Vec<bool> {
        let mut reached = vec![false; self.successors.len()];
        let mut pending = Vec::from_iter(roots);
        while let Some(node) = pending.pop() {
            if !std::mem::replace(&mut reached[node], true) {
                pending.extend(&self.successors[node]);
            }
        }
        reached
    }

    pub fn reversed(&self) -> Self {
        let mut predecessors = vec![Vec::new(); self.successors.len()];
        for (node, successors) in self.successors.iter().enumerate() {
            successors.iter().for_each(|&successor| predecessors[successor].push(node));
        }
        Self { successors: predecessors }
    }

    /// For each node, whether it leads back to itself.
    pub fn on_cycles(&self) -> Vec<bool> {
        let mut is_on_cycle = vec![false; self.successors.len()];
        for component in tarjan(&self.successors, &Vec::from_iter(0..self.successors.len())) {
            if self.is_cycle(&component) {
                component.into_iter().for_each(|node| is_on_cycle[node] = true);
            }
        }
        is_on_cycle
    }

    pub fn is_cycle(&self, component: &[usize]) -> bool {
        component.len() > 1 || self.successors[component[0]].contains(&component[0])
    }

    /// The strongly connected components, each before those it leads to. `preferred` lists every
    /// node, and is followed except that a node's missing predecessors are pulled in before it.
    pub fn components_in_order(&self, preferred: &[usize]) -> Vec<Vec<usize>> {
        let mut rank = vec![0; preferred.len()];
        let mut predecessors = vec![Vec::new(); preferred.len()];
        for (position, &node) in preferred.iter().enumerate() {
            rank[node] = position;
            for &successor in &self.successors[node] {
                predecessors[successor].push(node);
            }
        }
        let mut components = tarjan(&predecessors, preferred);
        for component in &mut components {
            component.sort_unstable_by_key(|&node| rank[node]);
        }
        components
    }
}

/// Tarjan's algorithm, which finishes a component after all those that its `edges` lead to.
fn tarjan(edges: &[Vec<usize>], roots: &[usize]) -> Vec<Vec<usize>> {
    const FINISHED: usize = usize::MAX;
    // The lowest position in `open` that a node leads back to.
    let mut low = vec![None; edges.len()];
    let (mut open, mut components) = (Vec::new(), Vec::new());
    // Each step of the path: a node, its position in `open`, and the edges still to follow.
    let mut path = Vec::new();
    for &root in roots {
        let mut entering = low[root].is_none().then_some(root);
        loop {
            if let Some(node) = entering.take() {
                low[node] = Some(open.len());
                path.push((node, open.len(), edges[node].iter().peekable()));
                open.push(node);
            }
            let Some((node, position, remaining)) = path.last_mut() else { break };
            match remaining.peek() {
                Some(&&next) if low[next].is_none() => entering = Some(next),
                Some(&&next) => {
                    low[*node] = low[*node].min(low[next]);
                    remaining.next();
                }
                None => {
                    if low[*node] == Some(*position) {
                        let component = open.split_off(*position);
                        component.iter().for_each(|&member| low[member] = Some(FINISHED));
                        components.push(component);
                    }
                    path.pop();
                }
            }
        }
    }
    components
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn components_agree_with_mutual_reachability_and_lead_only_forwards() {
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..500 {
            let size = random.usize(1..14);
            let graph: Graph =
                (0..size).map(|_| (0..random.u32(0..3)).map(|_| random.usize(..size)).collect()).collect();
            let mut preferred = Vec::from_iter(0..size);
            random.shuffle(&mut preferred);

            let components = graph.components_in_order(&preferred);
            let position = |node| components.iter().position(|component| component.contains(&node)).unwrap();
            assert_eq!(components.concat().len(), size);
            for (from, to) in (0..size).flat_map(|from| (0..size).map(move |to| (from, to))) {
                let (there, back) = (graph.reached_from([from])[to], graph.reached_from([to])[from]);
                assert_eq!(position(from) == position(to), there && back);
                assert_eq!(graph.reversed().reached_from([to])[from], there);
                assert!(!there || position(from) <= position(to));
            }
            for (node, is_on_cycle) in graph.on_cycles().into_iter().enumerate() {
                assert_eq!(graph.reached_from(graph.successors[node].clone())[node], is_on_cycle);
            }
            assert_eq!(graph.components_in_order(&components.concat()), components);
        }
    }
}
