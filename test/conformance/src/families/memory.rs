//! Vector loads and stores, and those of halves, through every kind of pointer.

use super::conversions::{ROUNDINGS, to_float};
use crate::case::{Case, in_space};
use crate::expect::Expect;
use crate::types::Scalar::{Double, Float, Half};
use crate::types::{FLOATS, INTEGERS, Lane, Ty, WIDTHS};

const WRITABLE: [&str; 4] = ["global", "local", "private", "generic"];

/// How an access lies in an array. The call has the offset 1, and its pointer is set back to match.
#[derive(Clone, Copy)]
struct Layout {
    stride: usize,
    /// The elements on each side that are no part of it. One of them spoils the vector's alignment.
    margin: usize,
}

impl Layout {
    fn operands(self, memory: Ty, space: &str, array: &str) -> String {
        format!("1, {} + {} - {}", in_space(space, memory.scalar, array), self.margin, self.stride)
    }

    fn length(self) -> usize {
        self.stride + 2 * self.margin
    }
}

pub fn cases() -> Vec<Case> {
    let mut cases = Vec::new();
    for lanes in WIDTHS {
        let width = if lanes == 1 { String::new() } else { lanes.to_string() };
        let packed = Layout { stride: lanes, margin: 1 };
        for scalar in INTEGERS.into_iter().chain(FLOATS).filter(|_| lanes > 1) {
            let (value, memory) = (scalar.vector(lanes), scalar.array(packed.length()));
            let same = |x: Lane| Expect::Bits(x.bits.into());
            cases.extend(loads("vload", &width, value, memory, packed, same));
            cases.extend(stores(["vstore", ""], &width, value, memory, packed, same));
        }
        let aligned = Layout { stride: lanes.next_power_of_two(), margin: lanes.next_power_of_two() };
        for (form, layout) in
            [("_half", packed)].into_iter().chain((lanes > 1).then_some(("a_half", aligned)))
        {
            // With no margin, every `half` is read.
            let (name, bare) = (format!("vload{form}"), Layout { margin: 0, ..layout });
            cases.extend(loads(&name, &width, Float.vector(lanes), Half.array(bare.length()), bare, |x| {
                Expect::Exactly(x.f64())
            }));
            for (scalar, (suffix, mode)) in
                [Float, Double].into_iter().flat_map(|scalar| ROUNDINGS.map(|rounding| (scalar, rounding)))
            {
                let (value, memory) = (scalar.vector(lanes), Half.array(layout.length()));
                cases.extend(stores(
                    [&format!("vstore{form}"), suffix],
                    &width,
                    value,
                    memory,
                    layout,
                    move |x| to_float(x, Half, mode),
                ));
            }
        }
    }
    cases
}

fn flags(space: &str) -> &'static [&'static str] {
    if space == "generic" { &["-cl-std=CL2.0"] } else { &[] }
}

fn loads(
    name: &str,
    width: &str,
    value: Ty,
    memory: Ty,
    layout: Layout,
    expect: fn(Lane) -> Expect,
) -> Vec<Case> {
    let case = |space| {
        let reference =
            move |x: &[&[Lane]]| x[0][layout.margin..][..value.lanes].iter().copied().map(expect).collect();
        let code = format!("r = {name}{width}({});", layout.operands(memory, space, "a"));
        Case::new(name, &[memory], &[value], reference).code(code).flags(flags(space)).place(0, space)
    };
    WRITABLE.into_iter().chain(["constant"]).map(case).collect()
}

fn stores(
    [name, suffix]: [&str; 2],
    width: &str,
    value: Ty,
    memory: Ty,
    layout: Layout,
    expect: impl Fn(Lane) -> Expect + Copy + Send + Sync + 'static,
) -> [Case; 4] {
    WRITABLE.map(|space| {
        let reference = move |x: &[&[Lane]]| {
            let stored = |index: usize| x[0].get(index.checked_sub(layout.margin)?).copied();
            (0..memory.lanes).map(|index| stored(index).map_or(Expect::Untouched, expect)).collect()
        };
        let code = format!("{name}{width}{suffix}(a, {});", layout.operands(memory, space, "r"));
        let case = Case::new(&format!("{name}{suffix}"), &[value], &[memory], reference);
        case.code(code).flags(flags(space)).place(1, space)
    })
}
