//! The geometric functions.

use rug::Float;

use crate::case::Case;
use crate::expect::Expect;
use crate::types::{FLOATS, Lane, Scalar, Ty};

pub fn cases() -> Vec<Case> {
    let mut cases = Vec::new();
    for ty in FLOATS.into_iter().flat_map(|scalar| [1, 2, 3, 4].map(|lanes| scalar.vector(lanes))) {
        let n = ty.lanes as f64;
        let limits = match ty.scalar {
            Scalar::Half => [0.25 + n / 2.0, 2.0 * n, 1.0 + n],
            Scalar::Float => [2.75 + n / 2.0, 2.5 + 2.0 * n, 2.0 + n],
            _ => [5.5 + n, 5.5 + 2.0 * n, 4.5 + n],
        };
        cases.extend(measures("", ty, limits));
        // All components tiny, or all huge, which random ones seldom are.
        for (size, exponent) in [("tiny", 1), ("huge", 2 * ty.scalar.exponent_limit() as u64 - 4)] {
            let fraction = ty.scalar.precision() - 1;
            let extreme = move |x: Lane| {
                let sign = x.bits & 1 << (x.scalar.bits() - 1);
                x.scalar.lane(sign | ((x.bits & ((4 << fraction) - 1)) + ((exponent - 1) << fraction)))
            };
            cases.extend(
                measures("", ty, limits).map(|case| Case {
                    name: format!("{} of {size}", case.name),
                    ..restricted(case, extreme)
                }),
            );
        }
        if ty.scalar == Scalar::Float {
            let fast = measures("fast_", ty, [8191.5 + n, 8191.5 + 2.0 * n, 8192.0 + n]);
            cases.extend(fast.map(|case| restricted(case, moderate)));
        }
        cases.extend(products(ty).map(|case| restricted(case, moderate)));
    }
    cases
}

fn restricted(case: Case, map: impl Fn(Lane) -> Lane + Copy + Send + Sync + 'static) -> Case {
    (0..case.inputs.len()).fold(case, |case, input| case.restrict(input, map))
}

/// Products neither overflow nor underflow.
fn moderate(x: Lane) -> Lane {
    let limit = 2f64.powi(x.scalar.exponent_limit() / 4);
    if (1.0 / limit..limit).contains(&x.f64().abs()) { x } else { x.scalar.float(0.0) }
}

fn reals(point: &[Lane]) -> Vec<Float> {
    point.iter().map(|x| Float::with_val(200, x.f64())).collect()
}

fn length(point: impl IntoIterator<Item = Float>) -> Float {
    point.into_iter().fold(Float::new(200), |sum, x| sum + x.square()).sqrt()
}

fn measures(prefix: &str, ty: Ty, limits: [f64; 3]) -> [Case; 3] {
    let scalar = [ty.scalar.vector(1)];
    [
        Case::new(&format!("{prefix}length"), &[ty], &scalar, move |x| {
            vec![Expect::Ulps(length(reals(x[0])), limits[0])]
        }),
        Case::new(&format!("{prefix}distance"), &[ty, ty], &scalar, move |x| {
            vec![Expect::Ulps(
                length(reals(x[0]).into_iter().zip(reals(x[1])).map(|(p, q)| p - q)),
                limits[1],
            )]
        }),
        Case::new(&format!("{prefix}normalize"), &[ty], &[ty], move |x| {
            normalize(reals(x[0])).into_iter().map(|x| Expect::Ulps(x, limits[2])).collect()
        }),
    ]
}

fn normalize(mut point: Vec<Float>) -> Vec<Float> {
    if point.iter().all(Float::is_zero) {
        return point;
    }
    if point.iter().any(Float::is_infinite) {
        point = point.into_iter().map(|x| if x.is_infinite() { x.signum() } else { x * 0.0 }).collect();
    }
    let length = length(point.clone());
    point.into_iter().map(|x| x / &length).collect()
}

fn products(ty: Ty) -> impl Iterator<Item = Case> {
    let within = move |truth: Float, x: &[&[Lane]], roundings: usize| {
        let largest = x.concat().iter().fold(0f64, |largest, x| largest.max(x.f64().abs()));
        let epsilon = 0.5f64.powi(ty.scalar.precision() as i32 - 1);
        Expect::Absolute(truth.to_f64(), largest * largest * epsilon * roundings as f64)
    };
    let term = |x: &[&[Lane]], a: usize, b: usize| x[0][a].real() * x[1][b].real();
    let dot = Case::new("dot", &[ty, ty], &[ty.scalar.vector(1)], move |x| {
        vec![within(
            (0..ty.lanes).fold(Float::new(200), |sum, lane| sum + term(x, lane, lane)),
            x,
            2 * ty.lanes - 1,
        )]
    });
    let cross = Case::new("cross", &[ty, ty], &[ty], move |x| {
        let components = [(1, 2), (2, 0), (0, 1)].map(|(a, b)| within(term(x, a, b) - term(x, b, a), x, 3));
        components.into_iter().chain([Expect::Exactly(0.0)]).take(ty.lanes).collect()
    });
    [dot].into_iter().chain((ty.lanes >= 3).then_some(cross))
}
