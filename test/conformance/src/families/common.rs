//! The common functions, and `min`, `max` and `clamp` of integers.

use rug::Float;
use rug::float::Constant::Pi;

use crate::case::Case;
use crate::expect::Expect;
use crate::types::{FLOATS, INTEGERS, Lane, Scalar, Ty, WIDTHS};

pub fn cases() -> Vec<Case> {
    let mut cases = Vec::new();
    for ty in INTEGERS.into_iter().chain(FLOATS).flat_map(|scalar| WIDTHS.map(|lanes| scalar.vector(lanes))) {
        // Some operands of a vector's overloads may be scalars.
        for other in [ty].into_iter().chain((ty.lanes > 1).then(|| ty.scalar.vector(1))) {
            cases.extend(if ty.scalar.is_float() { on_floats(ty, other) } else { on_integers(ty, other) });
        }
        if ty.scalar.is_float() {
            let pi = || Float::with_val(120, Pi);
            cases.push(Case::lanewise("degrees", &[ty], ty, move |x| {
                Expect::Ulps(x[0].real() * 180 / pi(), 2.0)
            }));
            cases.push(Case::lanewise("radians", &[ty], ty, move |x| {
                Expect::Ulps(x[0].real() * pi() / 180, 2.0)
            }));
            cases.push(Case::lanewise("sign", &[ty], ty, |x| match x[0].f64() {
                x if x.is_nan() => Expect::Exactly(0.0),
                x => Expect::Exactly(if x == 0.0 { x } else { x.signum() }),
            }));
        }
    }
    cases
}

fn on_integers(ty: Ty, other: Ty) -> Vec<Case> {
    vec![
        Case::lanewise("min", &[ty, other], ty, |x| Expect::Bits(x[0].int().min(x[1].int()))),
        Case::lanewise("max", &[ty, other], ty, |x| Expect::Bits(x[0].int().max(x[1].int()))),
        Case::lanewise("clamp", &[ty, other, other], ty, |x| {
            Expect::Bits(x[0].int().max(x[1].int()).min(x[2].int()))
        }),
    ]
}

fn on_floats(ty: Ty, other: Ty) -> Vec<Case> {
    let pick = |x: &[Lane], second: bool| Expect::Exactly(x[usize::from(second)].f64());
    let unit = |x: Lane| x.scalar.float(if x.f64().is_finite() { x.f64() % 1.0 } else { 1.0 });
    let tolerance = move |single| if ty.scalar == Scalar::Half { 1e-3 } else { single };
    let clamp =
        Case::lanewise("clamp", &[ty, other, other], ty, |x| match [x[0], x[1], x[2]].map(Lane::f64) {
            [_, low, high] if low > high => Expect::Any,
            // `fmin` and `fmax` may give either zero.
            [x, low, high] => Expect::Absolute(x.max(low).min(high), 0.0),
        });
    let mix = Case::lanewise("mix", &[ty, ty, other], ty, move |x| {
        Expect::Absolute(x[0].f64() + (x[1].f64() - x[0].f64()) * x[2].f64(), tolerance(1e-6))
    });
    let smoothstep = Case::lanewise("smoothstep", &[other, other, ty], ty, move |x| {
        let [low, high, x] = [x[0], x[1], x[2]].map(Lane::f64);
        let t = ((x - low) / (high - low)).clamp(0.0, 1.0);
        if low < high { Expect::Absolute(t * t * (3.0 - 2.0 * t), tolerance(1e-5)) } else { Expect::Any }
    });
    vec![
        Case::lanewise("min", &[ty, other], ty, move |x| pick(x, x[1].f64() < x[0].f64())),
        Case::lanewise("max", &[ty, other], ty, move |x| pick(x, x[0].f64() < x[1].f64())),
        Case::lanewise("step", &[other, ty], ty, |x| {
            Expect::Exactly(if x[1].f64() < x[0].f64() { 0.0 } else { 1.0 })
        }),
        clamp.restrict(0, quiet).restrict(1, quiet).restrict(2, quiet),
        mix.restrict(0, unit).restrict(1, unit).restrict(2, move |x| x.scalar.float(unit(x).f64().abs())),
        smoothstep.restrict(0, unit).restrict(1, unit).restrict(2, unit),
    ]
}

/// OpenCL has no signalling NaNs, for which `fmax` would differ between machines.
fn quiet(x: Lane) -> Lane {
    if x.f64().is_nan() { x.scalar.float(f64::NAN) } else { x }
}
