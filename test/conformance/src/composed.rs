//! Random expressions of several builtins, with loads, stores and constants. An optimiser or a back end can
//! be right about each builtin alone, and wrong about what it makes of their instructions together.

use std::fmt::Write;

use fastrand::Rng;

use crate::case::{Case, INPUT_NAMES};
use crate::expect::Expect;
use crate::types::{Lane, Ty};
use crate::{families, inputs};

const MAX_DEPTH: usize = 3;

enum Node {
    Call(&'static Case, Vec<Node>),
    Constant(Vec<Lane>),
    /// One of the case's inputs. An array is read with `vloadn`, from its second element.
    Input(usize),
}

pub fn cases(count: usize, seed: u64) -> Vec<Case> {
    let is_plain = |case: &Case| {
        case.flags.is_empty()
            && case.restrictions.is_empty()
            && case.outputs.len() == 1
            && case.operands().all(|ty| !ty.is_array)
    };
    // Conversions are most of all cases, so each choice picks a family first.
    let by_family =
        families::ALL.iter().map(|(_, cases)| Vec::from_iter(cases().into_iter().filter(is_plain)));
    let by_family: &'static [Vec<Case>] = Vec::from_iter(by_family.filter(|cases| !cases.is_empty())).leak();
    let exact: Vec<Vec<_>> =
        by_family.iter().map(|cases| cases.iter().filter(|case| is_exact(case)).collect()).collect();

    let mut rng = Rng::with_seed(seed);
    let compose = |number| {
        let family = &by_family[rng.usize(..by_family.len())];
        let outermost = &family[rng.usize(..family.len())];
        let mut generator = Generator { exact: &exact, rng: rng.fork(), inputs: Vec::new() };
        let root = generator.call(outermost, 1);
        generator.finish(number, root, outermost.outputs[0])
    };
    (0..count).map(compose).collect()
}

/// Whether the reference gives one value for ordinary operands, which another builtin can then take.
fn is_exact(case: &Case) -> bool {
    let three =
        |ty: &Ty| vec![if ty.scalar.is_float() { ty.scalar.float(3.0) } else { ty.scalar.lane(3) }; ty.lanes];
    result_of(case, &Vec::from_iter(case.inputs.iter().map(three))).is_some()
}

fn expectations(case: &Case, operands: &[Vec<Lane>]) -> Vec<Expect> {
    (case.reference)(&Vec::from_iter(operands.iter().map(Vec::as_slice)))
}

/// None where the specification allows several results, as for the bits of a NaN, or with a subnormal `float`.
fn result_of(case: &Case, operands: &[Vec<Lane>]) -> Option<Vec<Lane>> {
    let scalar = case.outputs[0].scalar;
    let lane = |expect| match expect {
        Expect::Bits(bits) => Some(scalar.lane(bits as u64)),
        Expect::Exactly(value) if !value.is_nan() => Some(scalar.float(value)),
        _ => None,
    };
    let lanes: Vec<_> = expectations(case, operands).into_iter().map(lane).collect::<Option<_>>()?;
    let may_be_flushed = operands.iter().flatten().chain(&lanes).any(|lane| lane.is_subnormal_float());
    (!may_be_flushed).then_some(lanes)
}

struct Generator<'a> {
    exact: &'a [Vec<&'static Case>],
    rng: Rng,
    inputs: Vec<Ty>,
}

impl Generator<'_> {
    fn call(&mut self, case: &'static Case, depth: usize) -> Node {
        Node::Call(case, case.inputs.iter().map(|&ty| self.operand(ty, depth)).collect())
    }

    fn operand(&mut self, ty: Ty, depth: usize) -> Node {
        if depth < MAX_DEPTH && self.rng.usize(..=depth) == 0 || depth == 1 && self.inputs.is_empty() {
            let family = &self.exact[self.rng.usize(..self.exact.len())];
            let fitting: Vec<_> = family.iter().copied().filter(|case| case.outputs[0] == ty).collect();
            if let Some(case) = self.rng.choice(fitting) {
                return self.call(case, depth + 1);
            }
        }
        let earlier = self.inputs.iter().position(|&input| input == ty).filter(|_| self.rng.u8(..4) == 0);
        if let Some(index) = earlier {
            return Node::Input(index);
        }
        if self.inputs.is_empty() || self.inputs.len() < INPUT_NAMES.len() && self.rng.bool() {
            let is_loaded = ty.lanes > 1 && self.rng.bool();
            self.inputs.push(if is_loaded { ty.scalar.array(ty.lanes + 1) } else { ty });
            return Node::Input(self.inputs.len() - 1);
        }
        // Few distinct values, since back ends have patterns for splats and for pairs.
        let mut edges = inputs::edges(ty.scalar);
        edges.retain(|edge| !edge.is_subnormal_float());
        let values: Vec<_> =
            (0..self.rng.usize(1..4)).map(|_| edges[self.rng.usize(..edges.len())]).collect();
        Node::Constant((0..ty.lanes).map(|_| values[self.rng.usize(..values.len())]).collect())
    }

    fn finish(mut self, number: usize, root: Node, ty: Ty) -> Case {
        let mut code = String::new();
        let result = emit(&root, ty, &self.inputs, &mut code);
        let is_stored = ty.lanes > 1 && self.rng.bool();
        let output = if is_stored { ty.scalar.array(ty.lanes + 2) } else { ty };
        code += &if is_stored {
            format!("vstore{}({result}, 0, r + 1);", ty.lanes)
        } else {
            format!("r = {result};")
        };

        let types = self.inputs.clone();
        let reference = move |inputs: &[&[Lane]]| {
            let Node::Call(case, operands) = &root else { unreachable!("the root is a call") };
            let operands: Option<Vec<_>> =
                operands.iter().map(|node| evaluate(node, &types, inputs)).collect();
            let lanes =
                operands.map_or(vec![Expect::Any; ty.lanes], |operands| expectations(case, &operands));
            if is_stored { [vec![Expect::Untouched], lanes, vec![Expect::Untouched]].concat() } else { lanes }
        };
        Case::new(&format!("composed_{number}"), &self.inputs, &[output], reference).code(code)
    }
}

/// Adds the statements that compute `node`, and returns an expression for it.
fn emit(node: &Node, ty: Ty, inputs: &[Ty], code: &mut String) -> String {
    match node {
        Node::Input(index) if inputs[*index].is_array => {
            format!("vload{}(0, {} + 1)", ty.lanes, INPUT_NAMES[*index])
        }
        Node::Input(index) => INPUT_NAMES[*index].to_owned(),
        Node::Constant(lanes) => {
            let bits = Vec::from_iter(lanes.iter().map(|lane| format!("{:#x}", lane.bits)));
            format!("as_{ty}(({})({}))", ty.scalar.integer(false).vector(ty.lanes), bits.join(", "))
        }
        Node::Call(case, operands) => {
            let values: Vec<_> =
                operands.iter().zip(&case.inputs).map(|(node, &ty)| emit(node, ty, inputs, code)).collect();
            // The case's own code reads `a` and its kin, and writes `r`, so it gets a scope of its own.
            let (result, mut outer, mut inner) = (format!("v{}", code.len()), String::new(), String::new());
            for ((value, ty), name) in values.iter().zip(&case.inputs).zip(INPUT_NAMES) {
                _ = write!(outer, "{ty} {name}_ = {value}; ");
                _ = write!(inner, "{ty} {name} = {name}_; ");
            }
            _ = write!(code, "{ty} {result}; {{ {outer}{inner}{ty} r; {} {result} = r; }}\n    ", case.code);
            result
        }
    }
}

fn evaluate(node: &Node, types: &[Ty], inputs: &[&[Lane]]) -> Option<Vec<Lane>> {
    match node {
        Node::Input(index) => Some(inputs[*index][usize::from(types[*index].is_array)..].to_vec()),
        Node::Constant(lanes) => Some(lanes.clone()),
        Node::Call(case, operands) => {
            let operands: Option<Vec<_>> =
                operands.iter().map(|node| evaluate(node, types, inputs)).collect();
            result_of(case, &operands?)
        }
    }
}
