//! The math functions, against MPFR.

use std::cmp::Ordering;

use rug::float::{Round, Special};
use rug::ops::Pow;
use rug::{Float, Integer};

use crate::case::{Case, in_space};
use crate::expect::Expect;
use crate::types::{FLOATS, Lane, Scalar, Ty, WIDTHS};

type Unary = fn(Float) -> Float;
type Binary = fn(Float, &Float) -> Float;
/// The ULP allowed in `half`, and in `float` and `double`.
type Limits = (f64, f64);

/// The specification sets no limit for `lgamma`. This one is ours.
const LGAMMA: Limits = (2.0, 16.0);

const UNARY: &[(&str, Limits, Unary)] = &[
    ("acos", (2.0, 4.0), Float::acos),
    ("acosh", (2.0, 4.0), Float::acosh),
    ("acospi", (2.0, 5.0), Float::acos_pi),
    ("asin", (2.0, 4.0), Float::asin),
    ("asinh", (2.0, 4.0), Float::asinh),
    ("asinpi", (2.0, 5.0), Float::asin_pi),
    ("atan", (2.0, 5.0), Float::atan),
    ("atanh", (2.0, 5.0), Float::atanh),
    ("atanpi", (2.0, 5.0), Float::atan_pi),
    ("cbrt", (2.0, 2.0), Float::cbrt),
    ("cos", (2.0, 4.0), Float::cos),
    ("cosh", (2.0, 4.0), Float::cosh),
    ("cospi", (2.0, 4.0), Float::cos_pi),
    ("erf", (4.0, 16.0), Float::erf),
    ("erfc", (4.0, 16.0), Float::erfc),
    ("exp", (2.0, 3.0), Float::exp),
    ("exp10", (2.0, 3.0), Float::exp10),
    ("exp2", (2.0, 3.0), Float::exp2),
    ("expm1", (2.0, 3.0), Float::exp_m1),
    ("lgamma", LGAMMA, |x| x.ln_abs_gamma().0),
    ("log", (2.0, 3.0), Float::ln),
    ("log10", (2.0, 3.0), Float::log10),
    ("log1p", (2.0, 2.0), Float::ln_1p),
    ("log2", (2.0, 3.0), Float::log2),
    ("rsqrt", (1.0, 2.0), |x| x.sqrt().recip()),
    ("sin", (2.0, 4.0), Float::sin),
    ("sinh", (2.0, 4.0), Float::sinh),
    ("sinpi", (2.0, 4.0), Float::sin_pi),
    ("sqrt", (0.5, 0.5), Float::sqrt),
    ("tan", (2.0, 5.0), Float::tan),
    ("tanh", (2.0, 5.0), Float::tanh),
    ("tanpi", (2.0, 6.0), Float::tan_pi),
    ("tgamma", (4.0, 16.0), Float::gamma),
];

const BINARY: &[(&str, Limits, Binary)] = &[
    ("atan2", (2.0, 6.0), Float::atan2),
    ("atan2pi", (2.0, 6.0), Float::atan2_pi),
    ("hypot", (2.0, 4.0), Float::hypot),
    ("pow", (4.0, 16.0), |x, y| x.pow(y)),
    ("powr", (4.0, 16.0), powr),
];

const EXACT_UNARY: &[(&str, Unary)] = &[
    ("ceil", Float::ceil),
    ("fabs", Float::abs),
    ("floor", Float::floor),
    ("logb", |x| {
        x.get_exp().map_or_else(|| x.clone().abs().ln(), |exponent| Float::with_val(32, exponent - 1))
    }),
    ("rint", Float::round_even),
    ("round", Float::round),
    ("trunc", Float::trunc),
];

const EXACT_BINARY: &[(&str, Binary)] = &[
    ("fdim", |x, y| Float::with_val(2200, x).positive_diff(y)),
    ("fmod", |x, y| x % y),
    ("remainder", Float::remainder),
];

const RELAXED: &[&str] = &["-cl-fast-relaxed-math"];
const GENERIC: &[&str] = &["-cl-std=CL2.0"];

fn nan() -> Float {
    Float::with_val(2, Special::Nan)
}

fn powr(x: Float, y: &Float) -> Float {
    let is_undefined =
        x < 0 || x.is_nan() || y.is_nan() || !x.is_normal() && y.is_zero() || x == 1 && y.is_infinite();
    if is_undefined { nan() } else { x.abs().pow(y) }
}

fn rounded(scalar: Scalar, truth: &Float) -> Expect {
    Expect::Exactly(scalar.round(truth, Round::Nearest))
}

/// At zeros and infinities, a result that the type can hold is required exactly.
fn near(operands: &[Lane], truth: Float, (half, others): Limits) -> Expect {
    let scalar = operands[0].scalar;
    let is_edge = operands.iter().any(|operand| !operand.real().is_normal());
    if is_edge && truth == scalar.round(&truth, Round::Nearest) {
        return rounded(scalar, &truth);
    }
    Expect::Ulps(truth, if scalar == Scalar::Half { half } else { others })
}

fn ints(ty: Ty) -> Ty {
    Scalar::Int.vector(ty.lanes)
}

fn approximate(ty: Ty) -> Vec<Case> {
    let mut cases = Vec::new();
    for &(name, limits, function) in UNARY {
        cases.push(Case::lanewise(name, &[ty], ty, move |x| near(x, function(x[0].real()), limits)));
    }
    for &(name, limits, function) in BINARY {
        cases.push(Case::lanewise(name, &[ty, ty], ty, move |x| {
            near(x, function(x[0].real(), &x[1].real()), limits)
        }));
    }
    let power = |x: &[Lane], truth| near(x, truth, (4.0, 16.0));
    let pown = move |x: &[Lane]| power(x, x[0].real().pow(x[1].int() as i32));
    cases.push(Case::lanewise("pown", &[ty, ints(ty)], ty, pown));
    cases.push(Case::lanewise("rootn", &[ty, ints(ty)], ty, move |x| {
        power(x, x[0].real().root_i(x[1].int() as i32))
    }));

    // Random operands seldom give a large power that is still in range, where the error is greatest.
    let extreme = move |x: &[Lane]| power(x, x[0].real().pow(x[1].real()));
    let base = |x: Lane| x.scalar.float(0.5 + (x.bits % 100_003) as f64 / 66_000.0);
    let exponent = |y: Lane| {
        y.scalar.float(((y.bits % 100_003) as f64 / 25_000.0 - 2.0) * f64::from(y.scalar.exponent_limit()))
    };
    cases.push(
        Case::lanewise("pow_extreme", &[ty, ty], ty, extreme)
            .code("r = pow(a, b);")
            .restrict(0, base)
            .restrict(1, exponent),
    );
    // Next to a multiple of π/2, nearly all bits of an angle cancel.
    for &(name, limits, function) in UNARY.iter().filter(|row| ["sin", "cos", "tan"].contains(&row.0)) {
        let angle = |x: Lane| x.scalar.float((x.bits % 700_001) as f64 * std::f64::consts::FRAC_PI_2);
        let case = Case::lanewise(&format!("{name}_of_quarters"), &[ty], ty, move |x| {
            near(x, function(x[0].real()), limits)
        });
        cases.extend(
            (ty.scalar != Scalar::Half).then(|| case.code(format!("r = {name}(a);")).restrict(0, angle)),
        );
    }
    let count = ty.lanes.min(7) as i32 + 1;
    let constant = move |x: &[Lane]| power(x, x[0].real().pow(count));
    cases.push(
        Case::lanewise("pow_constant", &[ty], ty, constant).code(format!("r = pow(a, ({ty}){count});")),
    );
    cases
}

/// `fmax` and its kin may give either of two zeros, and NaN for a signalling NaN.
fn choice(x: &[Lane], order: impl Fn(f64, f64) -> Ordering) -> Expect {
    let is_signalling = |x: &Lane| x.f64().is_nan() && x.bits >> (x.scalar.precision() - 2) & 1 == 0;
    let (a, b) = (x[0].f64(), x[1].f64());
    let best = if a.is_nan() || !b.is_nan() && order(a, b).is_lt() { b } else { a };
    let other = if x.iter().any(is_signalling) {
        f64::NAN
    } else if a == b {
        b
    } else {
        best
    };
    Expect::OneOf([best, other, if a == b { a } else { best }].map(Expect::Exactly).into())
}

fn nextafter(x: &[Lane]) -> Expect {
    let (from, to) = (x[0].f64(), x[1].f64());
    Expect::Exactly(match from.partial_cmp(&to) {
        None => f64::NAN,
        Some(Ordering::Equal) => to,
        Some(Ordering::Less) => {
            x[0].scalar.round(&(Float::with_val(2300, from.max(f64::MIN)) + tiny(from)), Round::Up)
        }
        Some(Ordering::Greater) => {
            x[0].scalar.round(&(Float::with_val(2300, from.min(f64::MAX)) - tiny(from)), Round::Down)
        }
    })
}

/// Less than any step, or nothing for an infinity, which has become the greatest `double`.
fn tiny(from: f64) -> Float {
    Float::with_val(2, u8::from(from.is_finite())) >> 1100
}

fn exact(ty: Ty) -> Vec<Case> {
    let (scalar, mut cases) = (ty.scalar, Vec::new());
    for &(name, function) in EXACT_UNARY {
        cases.push(Case::lanewise(name, &[ty], ty, move |x| rounded(scalar, &function(x[0].real()))));
    }
    for &(name, function) in EXACT_BINARY {
        cases.push(Case::lanewise(name, &[ty, ty], ty, move |x| {
            rounded(scalar, &function(x[0].real(), &x[1].real()))
        }));
    }
    for lanes in if ty.lanes == 1 { vec![1] } else { vec![1, ty.lanes] } {
        let bound = [ty, scalar.vector(lanes)];
        cases.push(Case::lanewise("fmax", &bound, ty, |x| choice(x, |a, b| a.total_cmp(&b))));
        cases.push(Case::lanewise("fmin", &bound, ty, |x| choice(x, |a, b| b.total_cmp(&a))));
        let ldexp = move |x: &[Lane]| rounded(scalar, &(x[0].real() << x[1].int().clamp(-9999, 9999) as i32));
        cases.push(Case::lanewise("ldexp", &[ty, Scalar::Int.vector(lanes)], ty, ldexp));
        let in_range = move |count: Lane| {
            count.scalar.lane((count.int() % i128::from(3 * scalar.exponent_limit())) as u64)
        };
        let case = Case::lanewise("ldexp_in_range", &[ty, Scalar::Int.vector(lanes)], ty, ldexp);
        cases.push(case.code("r = ldexp(a, b);").restrict(1, in_range));
    }
    let by_size = |a: f64, b: f64| a.abs().total_cmp(&b.abs()).then(a.total_cmp(&b));
    let fused = move |x: &[Lane]| {
        rounded(scalar, &Float::with_val(4400, x[0].real()).mul_add(&x[1].real(), &x[2].real()))
    };
    let mad = move |x: &[Lane]| {
        let product = Float::with_val(4400, scalar.round(&(x[0].real() * x[1].real()), Round::Nearest));
        // A `half` may be computed as a `float`.
        let wide = Float::with_val(24, x[0].real() * x[1].real() + x[2].real());
        let wide = if scalar == Scalar::Half { rounded(scalar, &wide) } else { fused(x) };
        Expect::OneOf(vec![fused(x), rounded(scalar, &(product + x[2].real())), wide])
    };
    // The product of two such numbers often lies halfway, where rounding twice would show.
    let short = move |x: Lane| scalar.lane(x.bits & u64::MAX << ((scalar.precision() - 1) / 2));
    let sign_bit = 1 << (scalar.bits() - 1);
    cases.extend([
        Case::lanewise("maxmag", &[ty, ty], ty, move |x| choice(x, by_size)),
        Case::lanewise("minmag", &[ty, ty], ty, move |x| choice(x, |a, b| by_size(b, a))),
        Case::lanewise("copysign", &[ty, ty], ty, move |x| {
            Expect::Exactly(scalar.lane(x[0].bits & !sign_bit | x[1].bits & sign_bit).f64())
        }),
        Case::lanewise("nextafter", &[ty, ty], ty, nextafter),
        Case::lanewise("nan", &[scalar.integer(false).vector(ty.lanes)], ty, |_| Expect::Exactly(f64::NAN)),
        Case::lanewise("fma", &[ty, ty, ty], ty, fused),
        Case::lanewise("fma_of_ties", &[ty, ty, ty], ty, fused)
            .code("r = fma(a, b, c);")
            .restrict(0, short)
            .restrict(1, short),
        Case::lanewise("mad", &[ty, ty, ty], ty, mad),
        Case::lanewise("ilogb", &[ty], ints(ty), |x| {
            let beyond = if x[0].f64() == 0.0 { i32::MIN } else { i32::MAX };
            Expect::Bits(x[0].real().get_exp().map_or(beyond, |exponent| exponent - 1).into())
        }),
    ]);
    cases
}

type TwoResults = fn(&[Lane]) -> [Expect; 2];

fn fract(x: &[Lane]) -> [Expect; 2] {
    let (scalar, value) = (x[0].scalar, x[0].f64());
    let below_one = scalar.lane(scalar.float(1.0).bits - 1).f64();
    let fraction = match scalar.round(&(Float::with_val(1200, value) - value.floor()), Round::Nearest) {
        _ if value == 0.0 || value.is_infinite() => 0f64.copysign(value),
        1.0 => below_one,
        fraction => fraction,
    };
    [fraction, value.floor()].map(Expect::Exactly)
}

fn modf(x: &[Lane]) -> [Expect; 2] {
    let value = x[0].f64();
    [if value.is_infinite() { 0.0 } else { value.fract() }.copysign(value), value.trunc()]
        .map(Expect::Exactly)
}

fn frexp(x: &[Lane]) -> [Expect; 2] {
    let exponent = x[0].real().get_exp().unwrap_or(0);
    [Expect::Exactly((x[0].real() >> exponent).to_f64()), Expect::Bits(exponent.into())]
}

fn lgamma_r(x: &[Lane]) -> [Expect; 2] {
    let (size, sign) = x[0].real().ln_abs_gamma();
    let sign = match x[0].f64() {
        value if !value.is_finite() => Expect::Any,
        value if value <= 0.0 && value.fract() == 0.0 => Expect::Bits(0),
        _ => Expect::Bits(sign as i128),
    };
    [near(x, size, LGAMMA), sign]
}

fn remquo(x: &[Lane]) -> [Expect; 2] {
    let (dividend, divisor) = (Float::with_val(2300, x[0].real()), x[1].real());
    let rest = dividend.clone().remainder(&divisor);
    let quotient = ((dividend - &rest) / divisor).to_integer().unwrap_or_default();
    [Expect::Exactly(rest.to_f64()), Expect::Bits(Integer::to_i128_wrapping(&(quotient % 128)))]
}

/// The builtins with a second result, which goes to an array in each address space.
fn storing(ty: Ty) -> Vec<Case> {
    let rows: [(&str, usize, Ty, TwoResults); 6] = [
        ("fract", 1, ty, fract),
        ("modf", 1, ty, modf),
        ("sincos", 1, ty, |x| [x[0].real().sin(), x[0].real().cos()].map(|truth| near(x, truth, (2.0, 4.0)))),
        ("frexp", 1, ints(ty), frexp),
        ("lgamma_r", 1, ints(ty), lgamma_r),
        ("remquo", 2, ints(ty), remquo),
    ];
    let case = |(name, count, second, function): (&str, usize, Ty, TwoResults), space: &'static str| {
        let reference = move |x: &[&[Lane]]| {
            let lane = |lane: usize| function(&Vec::from_iter(x.iter().map(|operand| operand[lane]))).into();
            let (first, second): (Vec<_>, Vec<_>) = (0..ty.lanes).map(lane).unzip::<Expect, Expect, _, _>();
            [first, second].concat()
        };
        let code =
            format!("r = {name}({}, {});", ["a", "b"][..count].join(", "), in_space(space, second, "&s"));
        Case::new(name, &vec![ty; count], &[ty, second], reference).code(code).place(count + 1, space)
    };
    let mut cases = Vec::new();
    for row in rows {
        cases.extend(["private", "global", "local"].map(|space| case(row, space)));
        cases.push(case(row, "generic").flags(GENERIC));
    }
    cases
}

/// The limits of `-cl-fast-relaxed-math`, which our `native_` functions meet too.
fn relaxed_limit(name: &str, x: &[Lane], truth: Float) -> Expect {
    let value = x[0].f64();
    match name {
        "sin" | "cos" | "tan" if value.abs() > 65536.0 => Expect::Any,
        "exp" | "exp2" => Expect::Ulps(truth, 3.0 + (2.0 * value).abs().floor()),
        "exp10" => Expect::Ulps(truth, 3.0 + (2.0 * value * std::f64::consts::LN_10).abs().floor()),
        "pow" | "powr" => Expect::Ulps(truth, 8192.0),
        "log" | "log2" | "log10" => Expect::Ulps(truth, 3.0),
        _ => Expect::Ulps(truth, 5.0),
    }
}

/// The `half_` and `native_` functions, which may take subnormal numbers for zero.
fn rough(ty: Ty) -> Vec<Case> {
    const NAMES: &str = "cos exp exp2 exp10 log log2 log10 rsqrt sin sqrt tan";
    type Function = Box<dyn Fn(&[Lane]) -> Float + Send + Sync>;
    let rows = || {
        let unary = UNARY.iter().filter(|row| NAMES.split(' ').any(|name| name == row.0));
        let others: [(&str, usize, Function); 3] = [
            ("recip", 1, Box::new(|x| x[0].real().recip())),
            ("divide", 2, Box::new(|x| x[0].real() / x[1].real())),
            ("powr", 2, Box::new(|x| powr(x[0].real(), &x[1].real()))),
        ];
        unary.map(|row| (row.0, 1, Box::new(|x: &[Lane]| row.2(x[0].real())) as Function)).chain(others)
    };
    let mut cases = Vec::new();
    for prefix in ["half_", "native_"] {
        cases.extend(rows().map(|(name, count, function)| {
            Case::lanewise(&format!("{prefix}{name}"), &vec![ty; count], ty, move |x| {
                match relaxed_limit(name, x, function(x)) {
                    _ if x.iter().any(|x| (x.f64() as f32).is_subnormal()) => Expect::Any,
                    Expect::Ulps(truth, _) if x.iter().any(|x| !x.real().is_normal()) => {
                        near(x, truth, (0.0, 0.0))
                    }
                    Expect::Ulps(truth, _) if prefix == "half_" => Expect::Ulps(truth, 8192.0),
                    limit => limit,
                }
            })
        }));
    }
    cases
}

/// Relaxed math frees infinities, NaN and the sign of zero everywhere, and the accuracy of some `float` functions.
fn relaxed(case: Case) -> Case {
    const LOOSER: &str = "cos exp exp2 exp10 pow pow_constant pow_extreme pown powr sin sincos tan";
    let (name, strict) = (case.name.clone(), case.reference);
    let is_looser = case.inputs[0].scalar == Scalar::Float && LOOSER.split(' ').any(|other| other == name);
    let (lanes, limit) =
        (case.outputs[0].lanes, Float::with_val(2, 1) << (case.inputs[0].scalar.exponent_limit() - 1));
    let reference = move |x: &[&[Lane]]| {
        let relax = |(lane, expect): (usize, Expect)| {
            let operands = Vec::from_iter(x.iter().map(|operand| operand[lane % lanes % operand.len()]));
            match expect {
                _ if operands.iter().any(|x| !x.real().is_finite() || x.real().is_zero()) => Expect::Any,
                Expect::Exactly(value) if !value.is_finite() => Expect::Any,
                Expect::Exactly(0.0) => Expect::Absolute(0.0, 0.0),
                Expect::Ulps(truth, _) if truth.is_zero() => Expect::Absolute(0.0, 0.0),
                Expect::Ulps(truth, _) if truth.cmp_abs(&limit) != Some(Ordering::Less) => Expect::Any,
                Expect::Ulps(truth, _) if is_looser => relaxed_limit(
                    name.get(..3).filter(|start| ["pow", "sin"].contains(start)).unwrap_or(&name),
                    &operands,
                    truth,
                ),
                expect => expect,
            }
        };
        strict(x).into_iter().enumerate().map(relax).collect()
    };
    Case { reference: Box::new(reference), flags: RELAXED, ..case }
}

/// Under relaxed math a back end may estimate the program's own divisions, within 2.5 ULP in these domains.
fn relaxed_divisions(ty: Ty) -> [Case; 2] {
    let within =
        |x: Lane, exponent: i32| (2f64.powi(-exponent)..=2f64.powi(exponent)).contains(&x.f64().abs());
    let quotient = Case::lanewise("divide", &[ty, ty], ty, move |x| {
        if within(x[0], 62) && within(x[1], 62) {
            Expect::Ulps(x[0].real() / x[1].real(), 2.5)
        } else {
            Expect::Any
        }
    });
    let reciprocal = Case::lanewise("reciprocal", &[ty], ty, move |x| {
        if within(x[0], 126) { Expect::Ulps(x[0].real().recip(), 2.5) } else { Expect::Any }
    });
    [quotient.code("r = a / b;").flags(RELAXED), reciprocal.code("r = 1 / a;").flags(RELAXED)]
}

pub fn cases() -> Vec<Case> {
    let mut cases = Vec::new();
    for ty in FLOATS.into_iter().flat_map(|scalar| WIDTHS.map(|lanes| scalar.vector(lanes))) {
        let strict = || [approximate(ty), exact(ty), storing(ty)].into_iter().flatten();
        cases.extend(strict());
        if ty.scalar == Scalar::Float {
            cases.extend(rough(ty));
            cases.extend(relaxed_divisions(ty));
        }
        if ty.scalar != Scalar::Half && [1, 4, 8].contains(&ty.lanes) {
            cases.extend(
                strict()
                    .filter(|case| case.flags.is_empty() && case.name != "nan" && !case.name.contains("_of_"))
                    .map(relaxed),
            );
        }
    }
    cases
}
