//! The relational functions.

use crate::case::Case;
use crate::expect::Expect;
use crate::types::{FLOATS, INTEGERS, Lane, Scalar, WIDTHS};

type Test = fn(&[Lane]) -> bool;

/// Each with its number of operands.
const TESTS: &[(&str, usize, Test)] = &[
    ("isequal", 2, |x| x[0].f64() == x[1].f64()),
    ("isnotequal", 2, |x| x[0].f64() != x[1].f64()),
    ("isgreater", 2, |x| x[0].f64() > x[1].f64()),
    ("isgreaterequal", 2, |x| x[0].f64() >= x[1].f64()),
    ("isless", 2, |x| x[0].f64() < x[1].f64()),
    ("islessequal", 2, |x| x[0].f64() <= x[1].f64()),
    ("islessgreater", 2, |x| x[0].f64().partial_cmp(&x[1].f64()).is_some_and(|order| order.is_ne())),
    ("isordered", 2, |x| x[0].f64().partial_cmp(&x[1].f64()).is_some()),
    ("isunordered", 2, |x| x[0].f64().partial_cmp(&x[1].f64()).is_none()),
    ("isfinite", 1, |x| x[0].f64().is_finite()),
    ("isinf", 1, |x| x[0].f64().is_infinite()),
    ("isnan", 1, |x| x[0].f64().is_nan()),
    ("isnormal", 1, |x| match x[0].scalar {
        Scalar::Half => half::f16::from_bits(x[0].bits as u16).is_normal(),
        Scalar::Float => f32::from_bits(x[0].bits as u32).is_normal(),
        _ => x[0].f64().is_normal(),
    }),
    ("signbit", 1, |x| top_bit(&x[0])),
];

fn top_bit(x: &Lane) -> bool {
    x.bits >> (x.scalar.bits() - 1) == 1
}

pub fn cases() -> Vec<Case> {
    let mut cases = Vec::new();
    for ty in INTEGERS.into_iter().chain(FLOATS).flat_map(|scalar| WIDTHS.map(|lanes| scalar.vector(lanes))) {
        let (int, is_vector) = (Scalar::Int.vector(1), ty.lanes > 1);
        let masks = [true, false].map(|signed| ty.scalar.integer(signed).vector(ty.lanes));
        if ty.scalar.is_float() {
            let (output, truth) = if is_vector { (masks[0], -1) } else { (int, 1) };
            cases.extend(TESTS.iter().map(|&(name, count, test)| {
                Case::lanewise(name, &vec![ty; count], output, move |x| {
                    Expect::Bits(if test(x) { truth } else { 0 })
                })
            }));
        }
        if ty.scalar.is_signed_int() {
            // One lane in 16 has the sign that decides, so that wide vectors get both answers.
            let mostly = |negative: bool| {
                move |x: Lane| {
                    x.scalar.lane(if top_bit(&x) == negative || x.bits % 8 == 5 { x.bits } else { !x.bits })
                }
            };
            let any =
                Case::new("any", &[ty], &[int], |x| vec![Expect::Bits(x[0].iter().any(top_bit).into())]);
            let all =
                Case::new("all", &[ty], &[int], |x| vec![Expect::Bits(x[0].iter().all(top_bit).into())]);
            cases.extend([any.restrict(0, mostly(false)), all.restrict(0, mostly(true))]);
        }
        cases.push(Case::lanewise("bitselect", &[ty; 3], ty, |x| {
            Expect::Bits((x[0].bits & !x[2].bits | x[1].bits & x[2].bits).into())
        }));
        cases.extend(masks.map(|mask| {
            Case::lanewise("select", &[ty, ty, mask], ty, move |x| {
                let chosen = x[usize::from(if is_vector { top_bit(&x[2]) } else { x[2].bits != 0 })];
                if ty.scalar.is_float() { Expect::Exactly(chosen.f64()) } else { Expect::Bits(chosen.int()) }
            })
        }));
    }
    cases
}
