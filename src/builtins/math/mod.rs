//! The math functions. Exact ones are lowered for every target. Transcendental ones are expanded into
//! branch-free arithmetic on CPUs, and left to libclc or the back end elsewhere. `half` is computed as `float`.

mod arc;
mod arithmetic;
mod coefficients;
mod exact;
mod exponential;
mod libm;
mod logarithm;
mod mode;
pub mod nvptx;
mod overload;
mod pair;
mod power;
mod remainder;
mod special;
mod trigonometry;

use super::rounding::Rounding::{Down, NearestEven, TowardZero, Up};
use super::sharing::expand;
use super::site::{Platform, Site};
use super::spir;
use super::table::Builtin;
use crate::device::features::Feature;
use crate::emit::expr::Expr;
use crate::llvm::{self, Family, FastMath};
use crate::pass_api::Phase;
use crate::signature::Scalar::{Double, Half};
use crate::signature::{Scalar, Signature};
use arc::Unit;
use mode::{Accuracy, Mode};
use overload::*;
use trigonometry::Angle;

pub const FAMILIES: &[&[Builtin]] = &[EXACT, ALGEBRAIC, COMMON, UNCOMMON];

const EXACT: &[Builtin] = &[
    Builtin::libm("fabs", plain::<1>, |x| x[0].abs()).unless(spir::may_classify),
    Builtin::libm("copysign", plain::<2>, |x| x[0].copysign(x[1])),
    Builtin::libm("nan", from_payload, |x| {
        let nan = x.constant(x.result_type(), f64::NAN);
        (nan.as_unsigned() | x[0]).bitcast(nan.ty.scalar)
    }),
    Builtin::libm("nextafter", plain::<2>, |x| exact::nextafter(x[0], x[1])),
    Builtin::libm("ceil", plain::<1>, |x| x.in_float(|[x]| exact::whole(x, Up))),
    Builtin::libm("floor", plain::<1>, |x| x.in_float(|[x]| exact::whole(x, Down))),
    Builtin::libm("rint", plain::<1>, |x| x.in_float(|[x]| exact::whole(x, NearestEven))),
    Builtin::libm("trunc", plain::<1>, |x| x.in_float(|[x]| exact::whole(x, TowardZero))),
    Builtin::libm("round", plain::<1>, |x| x.in_float(|[x]| exact::round(x))),
    Builtin::new("fract", storing_floats, |x| two_results(x, exact::fract(x[0].promoted(), x[0].ty.scalar))),
    Builtin::libm("modf", storing_floats, |x| two_results(x, exact::modf(x[0].promoted()))),
    Builtin::libm("frexp", storing_ints::<1>, |x| two_results(x, exact::frexp(x[0].promoted()))),
    Builtin::libm("ilogb", to_ints, |x| exact::ilogb(x[0].promoted())),
    Builtin::libm("logb", plain::<1>, |x| x.in_float(|[x]| exact::logb(x))),
    Builtin::libm("ldexp", with_ints_or_int, |x| binary(x, |x, exponent, _| exact::ldexp(x, exponent))),
    Builtin::libm("fmax", with_bound, |x| x.in_float(|[a, b]| x.relaxed(|| a.max(b)))),
    Builtin::libm("fmin", with_bound, |x| x.in_float(|[a, b]| x.relaxed(|| a.min(b)))),
    Builtin::new("maxmag", plain::<2>, |x| x.in_float(|both| exact::by_magnitude(both, Expr::gt, Expr::max))),
    Builtin::new("minmag", plain::<2>, |x| x.in_float(|both| exact::by_magnitude(both, Expr::lt, Expr::min))),
    Builtin::libm("fdim", plain::<2>, |x| x.in_float(|[a, b]| (a - b).unless(a.le(b), 0))),
    Builtin::libm("fmod", plain::<2>, |x| binary(x, remainder::fmod)).unless(spir::joins_two_lanes),
    Builtin::libm("remainder", plain::<2>, |x| binary(x, |x, y, mode| remainder::remquo(x, y, mode).0))
        .unless(spir::joins_two_lanes),
    Builtin::libm("remquo", storing_ints::<2>, |x| {
        expand(x, |x| two_results(x, remainder::remquo(x[0].promoted(), x[1].promoted(), Mode::of(x))))
    })
    .unless(spir::joins_two_lanes),
    Builtin::libm("fma", plain::<3>, fma),
];

const ALGEBRAIC: &[Builtin] = &[
    Builtin::new("mad", plain::<3>, |x| x.in_float(|[a, b, c]| x.relaxed(|| a.mul_add(b, c)))),
    Builtin::libm("sqrt half_sqrt native_sqrt", plain::<1>, |x| x.in_float(|[a]| estimated(x, || a.sqrt())))
        .unless(root_is_loose),
    Builtin::new("rsqrt half_rsqrt native_rsqrt", plain::<1>, |x| {
        x.in_float(|[a]| estimated(x, || 1 / a.sqrt()))
    })
    .unless(root_is_loose),
    Builtin::new("half_recip native_recip", plain::<1>, |x| estimated(x, || 1 / x[0]))
        .unless(spir::estimates),
    Builtin::new("half_divide native_divide", plain::<2>, |x| estimated(x, || x[0] / x[1]))
        .unless(spir::estimates),
];

/// On a CPU, their `float` forms are expanded even if a kernel library has them.
const COMMON: &[Builtin] = &Builtin::all_unless(
    common_is_kept,
    [
        Builtin::libm("exp half_exp native_exp", plain::<1>, |x| unary(x, exponential::exp)),
        Builtin::libm("exp2 half_exp2 native_exp2", plain::<1>, |x| unary(x, exponential::exp2)),
        Builtin::libm("exp10 half_exp10 native_exp10", plain::<1>, |x| unary(x, exponential::exp10)),
        Builtin::libm("expm1", plain::<1>, |x| unary(x, exponential::expm1)),
        Builtin::libm("log half_log native_log", plain::<1>, |x| unary(x, logarithm::log)),
        Builtin::libm("log2 half_log2 native_log2", plain::<1>, |x| unary(x, logarithm::log2)),
        Builtin::libm("log10 half_log10 native_log10", plain::<1>, |x| unary(x, logarithm::log10)),
        Builtin::libm("log1p", plain::<1>, |x| unary(x, logarithm::log1p)),
        Builtin::libm("sin half_sin native_sin", plain::<1>, |x| circular(x, "sin", trigonometry::sin)),
        Builtin::libm("cos half_cos native_cos", plain::<1>, |x| circular(x, "cos", trigonometry::cos)),
        Builtin::libm("tan half_tan native_tan", plain::<1>, |x| circular(x, "tan", trigonometry::tan)),
        Builtin::libm("sincos", storing_floats, |x| expand(x, sincos)),
        Builtin::new("sinpi", plain::<1>, |x| unary(x, |x, mode| Angle::half_turns(x, mode).sinpi())),
        Builtin::new("cospi", plain::<1>, |x| unary(x, |x, mode| Angle::half_turns(x, mode).cospi())),
        Builtin::new("tanpi", plain::<1>, |x| unary(x, |x, mode| Angle::half_turns(x, mode).tanpi())),
        Builtin::libm("pow", plain::<2>, |x| by_multiplying(x).unwrap_or_else(|| binary(x, power::pow))),
        Builtin::new("pown", with_ints, |x| by_multiplying(x).unwrap_or_else(|| binary(x, power::pown))),
        Builtin::new("powr half_powr native_powr", plain::<2>, |x| binary(x, power::powr)),
        Builtin::new("rootn", with_ints, |x| binary(x, power::rootn)),
    ],
);

/// A kernel library provides these, if there is one.
const UNCOMMON: &[Builtin] = &Builtin::all_unless(
    is_kept,
    [
        Builtin::libm("sinh", plain::<1>, |x| unary(x, exponential::sinh)),
        Builtin::libm("cosh", plain::<1>, |x| unary(x, exponential::cosh)),
        Builtin::libm("tanh", plain::<1>, |x| unary(x, exponential::tanh)),
        Builtin::libm("asinh", plain::<1>, |x| unary(x, logarithm::asinh)),
        Builtin::libm("acosh", plain::<1>, |x| unary(x, logarithm::acosh)),
        Builtin::libm("atanh", plain::<1>, |x| unary(x, logarithm::atanh)),
        Builtin::libm("asin asinpi", plain::<1>, |x| inverse(x, arc::asin)),
        Builtin::libm("acos acospi", plain::<1>, |x| inverse(x, arc::acos)),
        Builtin::libm("atan atanpi", plain::<1>, |x| inverse(x, arc::atan)),
        Builtin::libm("atan2 atan2pi", plain::<2>, |x| {
            expand(x, |x| x.in_float(|[rise, run]| arc::atan2(rise, run, Unit::of(x.name()), Mode::of(x))))
        }),
        Builtin::libm("cbrt", plain::<1>, |x| unary(x, power::cbrt)),
        Builtin::libm("hypot", plain::<2>, |x| binary(x, power::hypot)),
        Builtin::libm("erf", plain::<1>, |x| unary(x, special::erf)),
        Builtin::libm("erfc", plain::<1>, |x| unary(x, special::erfc)),
        Builtin::libm("tgamma", plain::<1>, |x| unary(x, special::tgamma)),
        Builtin::libm("lgamma", plain::<1>, |x| expand(x, lgamma)),
        Builtin::libm("lgamma_r", storing_ints::<1>, |x| {
            expand(x, |x| two_results(x, (lgamma(x), special::gamma_sign(x[0].promoted()))))
        }),
    ],
);

fn element(signature: &Signature) -> Option<Scalar> {
    Some(signature.parameters.first()?.as_numeric()?.scalar)
}

/// On a CPU, a long expansion waits until the middle stage has given its call a width.
fn waits_for_middle(platform: Platform) -> Option<&'static str> {
    let waits = platform.phase == Phase::BeforeMiddle && platform.target.family == Family::Cpu;
    waits.then_some("it is expanded after the middle stage")
}

fn is_kept(signature: &Signature, platform: Platform) -> Option<&'static str> {
    left_to_library(signature, platform).or(waits_for_middle(platform))
}

fn left_to_library(signature: &Signature, platform: Platform) -> Option<&'static str> {
    let is_half = element(signature) == Some(Half);
    let libclc_lacks_it = match platform.target.family {
        Family::Nvptx => is_half || signature.name.starts_with("native_"),
        Family::Amdgpu => is_half && !platform.leaves_to_library && llvm::back_ends::libclc_is_incomplete(),
        Family::Cpu | Family::Spir => false,
    };
    (!platform.uses_libm() && !libclc_lacks_it).then_some("math is kept for a library or the back end")
}

fn common_is_kept(signature: &Signature, platform: Platform) -> Option<&'static str> {
    if platform.target.family == Family::Cpu && element(signature) != Some(Double) {
        return waits_for_middle(platform);
    }
    is_kept(signature, platform)
}

fn root_is_loose(signature: &Signature, platform: Platform) -> Option<&'static str> {
    let is_loose = match platform.target.family {
        // There a root and a division may each be further off than `rsqrt` may.
        Family::Spir => signature.name == "rsqrt",
        Family::Amdgpu => {
            element(signature) == Some(Double) && !llvm::back_ends::amdgpu_rounds_double_roots()
        }
        Family::Cpu | Family::Nvptx => false,
    };
    let reason = is_loose.then_some("the back end's square root is not accurate enough");
    reason.or(spir::estimates(signature, platform))
}

fn estimate_or_expand(site: Site, expansion: impl Fn(Site) -> Expr) -> Expr {
    nvptx::native(site).unwrap_or_else(|| expand(site, expansion))
}

fn unary(site: Site, function: fn(Expr, Mode) -> Expr) -> Expr {
    estimate_or_expand(site, |site| site.in_float(|[x]| function(x, Mode::of(site))))
}

fn binary(site: Site, function: for<'a> fn(Expr<'a>, Expr<'a>, Mode) -> Expr<'a>) -> Expr {
    estimate_or_expand(site, |site| site.in_float(|[x, y]| function(x, y, Mode::of(site))))
}

fn inverse(site: Site, function: fn(Expr, Unit, Mode) -> Expr) -> Expr {
    expand(site, |site| site.in_float(|[x]| function(x, Unit::of(site.name()), Mode::of(site))))
}

/// Stores the second through the last argument, and returns the first.
fn two_results<'a>(site: Site<'a>, (first, second): (Expr<'a>, Expr<'a>)) -> Expr<'a> {
    let narrow = |x: Expr<'a>| x.convert_rounded(site.result_type().scalar, NearestEven);
    site.store(site.arguments.len() - 1, if second.ty.scalar.is_float() { narrow(second) } else { second });
    narrow(first)
}

/// Lets a GPU use its estimates for the `native_` functions. A CPU's are wrong at zero and infinity. Under
/// relaxed math it would use them for `sqrt` and `rsqrt` too, whose limits the specification does not relax.
fn estimated<'a>(site: Site<'a>, formula: impl FnOnce() -> Expr<'a>) -> Expr<'a> {
    const ESTIMATES: FastMath = FastMath::APPROXIMATE.with(FastMath::RECIPROCAL);
    site.relaxed(|| {
        if site.family() == Family::Cpu && !mode::is_rough(site.name()) {
            site.builder.set_fast_math(site.fast_math().without(ESTIMATES.with(FastMath::REASSOCIATE)));
        } else if site.family() != Family::Cpu && site.name().starts_with("native_") {
            site.builder.set_fast_math(site.fast_math().with(ESTIMATES));
        }
        formula()
    })
}

fn by_multiplying(site: Site) -> Option<Expr> {
    power::small_count(site[1]).map(|count| site.in_float(|[x]| power::repeated_product(x, count)))
}

/// Without the instruction, `llvm.fma` is a call for each lane, and on `half` it rounds twice.
fn fma(site: Site) -> Expr {
    let scalar = site[0].ty.scalar;
    let is_native = match scalar {
        Half => {
            site.family() == Family::Spir
                || site.builder.has_any_feature(&[
                    Feature::ArmFullFp16,
                    Feature::Avx512Fp16,
                    Feature::Amdgpu16BitInstructions,
                ])
        }
        _ => Mode::of(site).fused,
    };
    match scalar.wider() {
        _ if is_native => site[0].fused(site[1], site[2]),
        Some(wider) => {
            expand(site, |site| site.in_float::<3>(|all| exact::narrow_fma(all.map(|x| x.convert(wider)))))
        }
        None => libm::call(site, "fma"),
    }
}

/// The C library takes over for a large `double`, whose reduction would be a lot of code.
fn or_libm<'a>(site: Site<'a>, name: &str, usual: Expr<'a>) -> Expr<'a> {
    if !usual.is_double() {
        return usual;
    }
    let is_large = trigonometry::is_large(site[0]);
    let exact = || usual.unless(is_large, libm::call(site, name)).value;
    usual.with(site.builder.rarely(is_large.any().value, usual.value, exact))
}

fn circular<'a>(site: Site<'a>, name: &str, function: fn(Expr, Mode) -> Expr) -> Expr<'a> {
    estimate_or_expand(site, |site| site.in_float(|[x]| or_libm(site, name, function(x, Mode::of(site)))))
}

fn sincos(site: Site) -> Expr {
    let mode = Mode::of(site);
    if mode.accuracy != Accuracy::Full {
        let x = site[0].promoted();
        return two_results(site, (trigonometry::sin(x, mode), trigonometry::cos(x, mode)));
    }
    let angle = Angle::radians(site[0], mode);
    two_results(site, (or_libm(site, "sin", angle.sin()), or_libm(site, "cos", angle.cos())))
}

fn lgamma(site: Site) -> Expr {
    if site[0].is_double() {
        libm::lgamma(site)
    } else {
        site.in_float(|[x]| special::lgamma(x, Mode::of(site)))
    }
}
