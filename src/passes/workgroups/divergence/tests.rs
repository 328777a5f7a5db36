//! Takes batches through random control flow as its schedule says, and checks each promise that the schedule makes.

use inkwell::context::Context;

use super::order::renumber;
use super::schedule::{Step, schedule};
use super::shape::Shape;
use crate::llvm::{Builder, FlowGraph, FlowNode, ModuleExt, Type};

/// Builds the successors of a function in LLVM's simplified form, from its last block to its first.
struct Generator<'r> {
    random: &'r mut fastrand::Rng,
    successors: Vec<Vec<usize>>,
}

impl Generator<'_> {
    fn block(&mut self, successors: Vec<usize>) -> usize {
        self.successors.push(successors);
        self.successors.len() - 1
    }

    /// A few blocks and loops that lead to `last`, and may jump to `outside`. Returns the first.
    fn sequence(&mut self, last: usize, outside: &[usize], depth: usize) -> usize {
        let mut later = vec![last];
        for _ in 0..self.random.usize(1..6) {
            let next = *later.last().unwrap();
            let first = if depth < 3 && self.random.u32(..4) == 0 {
                let (header, exit) = (self.block(Vec::new()), self.block(vec![next]));
                let latch = self.block(vec![header, exit]);
                let body = self.sequence(latch, &[outside, &later].concat(), depth + 1);
                self.successors[header] = vec![body];
                self.block(vec![header])
            } else {
                let other = match self.random.u32(..8) {
                    0 => self.block(Vec::new()),
                    1 | 2 if !outside.is_empty() => {
                        let target = *self.random.choice(outside).unwrap();
                        self.block(vec![target])
                    }
                    _ => *self.random.choice(&later).unwrap(),
                };
                let successors = if self.random.bool() { vec![next, other] } else { vec![other, next] };
                self.block(successors)
            };
            later.push(first);
        }
        *later.last().unwrap()
    }
}

fn random_function(random: &mut fastrand::Rng) -> Vec<FlowNode> {
    let mut generator = Generator { random, successors: vec![Vec::new()] };
    let first = generator.sequence(0, &[], 0);

    let context = Context::create();
    let module = context.create_module("test");
    let flag = Type::int(module.get_context(), 1);
    let function = module.new_function("f", Type::void(module.get_context()).function(&[flag]));
    let builder = Builder::in_new_body(function);
    let blocks = Vec::from_iter(generator.successors.iter().map(|_| function.append_block()));
    builder.branch(blocks[first]);
    for (&block, successors) in blocks.iter().zip(&generator.successors) {
        builder.move_to_end_of(block);
        match successors[..] {
            [] => builder.ret_void(),
            [only] => builder.branch(blocks[only]),
            _ => drop(builder.branch_if(flag.poison(), blocks[successors[0]], blocks[successors[1]])),
        }
    }
    renumber(&FlowGraph::of(function).nodes).0
}

/// Returns how many blocks ran.
fn run_batch(steps: &[Step], random: &mut fastrand::Rng) -> usize {
    let (end, all_lanes) = (steps.len(), u8::MAX);
    let (mut arrived, mut last_mask) = (vec![0; end + 1], vec![0; end]);
    arrived[0] = all_lanes;
    let (mut block, mut ran) = (0, 0);
    while block != end {
        let (step, mask) = (&steps[block], std::mem::take(&mut arrived[block]));
        assert!(
            (0..=end).all(|other| arrived[other] == 0 || step.pending.contains(&other)),
            "lanes are lost"
        );
        assert!(step.same_mask_as.is_none_or(|earlier| last_mask[earlier] == mask));
        last_mask[block] = mask;
        if mask == 0 {
            block = step.skip_to.expect("only a block that tests its mask may find it empty");
            continue;
        }
        ran += 1;
        let taken = if step.is_divergent { mask & random.u8(..) } else { mask };
        let chosen = if step.is_divergent { 0 } else { random.usize(..step.edges.len()) };
        let mut next = step.edges[chosen].next;
        for (index, edge) in step.edges.iter().enumerate() {
            let lanes = if index == chosen { taken } else { mask & !taken };
            if index == chosen || step.is_divergent {
                assert!(arrived[edge.target] == 0 || edge.merges, "an edge overwrites other lanes");
                assert!(!edge.merges || steps.get(edge.target).is_none_or(|target| target.merges));
                arrived[edge.target] |= lanes;
            }
            if step.is_divergent && edge.target <= block {
                next = if lanes != 0 { edge.target } else { step.edges[1 - index].next };
            }
        }
        block = next;
    }
    assert_eq!(arrived[end], all_lanes);
    ran
}

#[test]
fn every_lane_takes_its_own_path_to_the_end() {
    let mut random = crate::test_seed::random(7);
    let mut ran = 0;
    for _ in 0..400 {
        let nodes = random_function(&mut random);
        let share = random.u32(..=4);
        let is_divergent =
            Vec::from_iter(nodes.iter().map(|node| node.successors.len() == 2 && random.u32(..4) < share));
        let steps = schedule(&nodes, &is_divergent).unwrap();
        ran += (0..10).map(|_| run_batch(&steps, &mut random)).sum::<usize>();
    }
    assert!(ran > 10_000, "only {ran} blocks ran");
}

#[test]
fn uniform_branches_stay_as_they_are() {
    let mut random = crate::test_seed::random(8);
    for _ in 0..200 {
        let nodes = random_function(&mut random);
        for step in schedule(&nodes, &vec![false; nodes.len()]).unwrap() {
            assert!(step.pending.is_empty() && step.skip_to.is_none() && !step.merges);
            assert!(step.edges.iter().all(|edge| edge.next == edge.target));
        }
    }
}

#[test]
fn shapes_join_as_a_lattice_does() {
    let mut shapes = vec![Shape::Uniform, Shape::Varying];
    for (stride, is_certain) in [(0, false), (1, true), (1, false), (-4, true)] {
        shapes.push(Shape::Strided { stride, is_certain });
    }
    for &first in &shapes {
        assert_eq!(first.join(first), first);
        for &second in &shapes {
            assert_eq!(first.join(second), second.join(first));
            for &third in &shapes {
                assert_eq!(first.join(second).join(third), first.join(second.join(third)));
            }
        }
    }
}
