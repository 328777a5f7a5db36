//! The table of the math functions.

use super::inverse_trigonometry::{acos, asin, atan};
use super::lowering::{self, binary, inverse_trigonometric, trigonometric, two_results, unary};
use super::native::with_estimate_flags;
use super::overload::*;
use super::{exact, exponential, kept, logarithm, power, remainder, special, trigonometry};
use crate::builtins::rounding::Rounding::{Down, NearestEven, TowardZero, Up};
use crate::builtins::spir;
use crate::builtins::table::Builtin;

pub const FAMILIES: &[&[Builtin]] = &[EXACT, ALGEBRAIC, COMMON, UNCOMMON];

const EXACT: &[Builtin] = &[
    Builtin::libm("fabs", plain::<1>, |x| x[0].abs()).unless(spir::may_classify),
    Builtin::libm("copysign", plain::<2>, |x| x[0].copysign(x[1])),
    Builtin::libm("nan", from_payload, lowering::nan),
    Builtin::libm("nextafter", plain::<2>, |x| exact::nextafter(x[0], x[1])),
    Builtin::libm("ceil", plain::<1>, |x| x.in_float(|[a]| exact::round_to_integral(a, Up))),
    Builtin::libm("floor", plain::<1>, |x| x.in_float(|[a]| exact::round_to_integral(a, Down))),
    Builtin::libm("rint", plain::<1>, |x| x.in_float(|[a]| exact::round_to_integral(a, NearestEven))),
    Builtin::libm("trunc", plain::<1>, |x| x.in_float(|[a]| exact::round_to_integral(a, TowardZero))),
    Builtin::libm("round", plain::<1>, |x| x.in_float(|[a]| exact::round(a))),
    Builtin::new("fract", storing_floats, |x| two_results(x, exact::fract(x[0].promoted(), x[0].ty.scalar))),
    Builtin::libm("modf", storing_floats, |x| two_results(x, exact::modf(x[0].promoted()))),
    Builtin::libm("frexp", storing_ints::<1>, |x| two_results(x, exact::frexp(x[0].promoted()))),
    Builtin::libm("ilogb", to_ints, |x| exact::ilogb(x[0].promoted())),
    Builtin::libm("logb", plain::<1>, |x| x.in_float(|[a]| exact::logb(a))),
    Builtin::libm("ldexp", with_ints_or_int, |x| binary(x, |a, n, _| exact::ldexp(a, n))),
    Builtin::libm("fmax", with_bound, |x| x.in_float(|[a, b]| x.relaxed(|| a.max(b)))),
    Builtin::libm("fmin", with_bound, |x| x.in_float(|[a, b]| x.relaxed(|| a.min(b)))),
    Builtin::new("maxmag", plain::<2>, |x| x.in_float(|[a, b]| exact::maxmag(a, b))),
    Builtin::new("minmag", plain::<2>, |x| x.in_float(|[a, b]| exact::minmag(a, b))),
    Builtin::libm("fdim", plain::<2>, |x| x.in_float(|[a, b]| (a - b).replace_if(a.le(b), 0))),
    Builtin::libm("fmod", plain::<2>, |x| binary(x, remainder::fmod)).unless(spir::joins_two_lanes),
    Builtin::libm("remainder", plain::<2>, |x| binary(x, remainder::remainder)).unless(spir::joins_two_lanes),
    Builtin::libm("remquo", storing_ints::<2>, lowering::remquo).unless(spir::joins_two_lanes),
    Builtin::libm("fma", plain::<3>, lowering::fma),
];

const ALGEBRAIC: &[Builtin] = &[
    Builtin::new("mad", plain::<3>, |x| x.in_float(|[a, b, c]| x.relaxed(|| a.mul_add(b, c)))),
    Builtin::libm("sqrt half_sqrt native_sqrt", plain::<1>, |x| {
        x.in_float(|[a]| with_estimate_flags(x, || a.sqrt()))
    })
    .unless(kept::square_root),
    Builtin::new("rsqrt half_rsqrt native_rsqrt", plain::<1>, |x| {
        x.in_float(|[a]| with_estimate_flags(x, || 1 / a.sqrt()))
    })
    .unless(kept::square_root),
    Builtin::new("half_recip native_recip", plain::<1>, |x| with_estimate_flags(x, || 1 / x[0]))
        .unless(spir::has_native_instruction),
    Builtin::new("half_divide native_divide", plain::<2>, |x| with_estimate_flags(x, || x[0] / x[1]))
        .unless(spir::has_native_instruction),
];

/// On a CPU, their `float` forms are expanded even if a kernel library has them.
const COMMON: &[Builtin] = &Builtin::all_unless(
    kept::common,
    [
        Builtin::libm("exp half_exp native_exp", plain::<1>, |x| unary(x, exponential::exp)),
        Builtin::libm("exp2 half_exp2 native_exp2", plain::<1>, |x| unary(x, exponential::exp2)),
        Builtin::libm("exp10 half_exp10 native_exp10", plain::<1>, |x| unary(x, exponential::exp10)),
        Builtin::libm("expm1", plain::<1>, |x| unary(x, exponential::expm1)),
        Builtin::libm("log half_log native_log", plain::<1>, |x| unary(x, logarithm::log)),
        Builtin::libm("log2 half_log2 native_log2", plain::<1>, |x| unary(x, logarithm::log2)),
        Builtin::libm("log10 half_log10 native_log10", plain::<1>, |x| unary(x, logarithm::log10)),
        Builtin::libm("log1p", plain::<1>, |x| unary(x, logarithm::log1p)),
        Builtin::libm("sin half_sin native_sin", plain::<1>, |x| trigonometric(x, "sin", trigonometry::sin)),
        Builtin::libm("cos half_cos native_cos", plain::<1>, |x| trigonometric(x, "cos", trigonometry::cos)),
        Builtin::libm("tan half_tan native_tan", plain::<1>, |x| trigonometric(x, "tan", trigonometry::tan)),
        Builtin::libm("sincos", storing_floats, lowering::sincos),
        Builtin::new("sinpi", plain::<1>, |x| unary(x, trigonometry::sinpi)),
        Builtin::new("cospi", plain::<1>, |x| unary(x, trigonometry::cospi)),
        Builtin::new("tanpi", plain::<1>, |x| unary(x, trigonometry::tanpi)),
        Builtin::libm("pow", plain::<2>, |x| lowering::power(x, power::pow)),
        Builtin::new("pown", with_ints, |x| lowering::power(x, power::pown)),
        Builtin::new("powr half_powr native_powr", plain::<2>, |x| binary(x, power::powr)),
        Builtin::new("rootn", with_ints, |x| binary(x, power::rootn)),
    ],
);

/// A kernel library provides these, if there is one.
const UNCOMMON: &[Builtin] = &Builtin::all_unless(
    kept::uncommon,
    [
        Builtin::libm("sinh", plain::<1>, |x| unary(x, exponential::sinh)),
        Builtin::libm("cosh", plain::<1>, |x| unary(x, exponential::cosh)),
        Builtin::libm("tanh", plain::<1>, |x| unary(x, exponential::tanh)),
        Builtin::libm("asinh", plain::<1>, |x| unary(x, logarithm::asinh)),
        Builtin::libm("acosh", plain::<1>, |x| unary(x, logarithm::acosh)),
        Builtin::libm("atanh", plain::<1>, |x| unary(x, logarithm::atanh)),
        Builtin::libm("asin asinpi", plain::<1>, |x| inverse_trigonometric(x, asin)),
        Builtin::libm("acos acospi", plain::<1>, |x| inverse_trigonometric(x, acos)),
        Builtin::libm("atan atanpi", plain::<1>, |x| inverse_trigonometric(x, atan)),
        Builtin::libm("atan2 atan2pi", plain::<2>, lowering::atan2),
        Builtin::libm("cbrt", plain::<1>, |x| unary(x, power::cbrt)),
        Builtin::libm("hypot", plain::<2>, |x| binary(x, power::hypot)),
        Builtin::libm("erf", plain::<1>, |x| unary(x, special::erf)),
        Builtin::libm("erfc", plain::<1>, |x| unary(x, special::erfc)),
        Builtin::libm("tgamma", plain::<1>, |x| unary(x, special::tgamma)),
        Builtin::libm("lgamma", plain::<1>, lowering::lgamma),
        Builtin::libm("lgamma_r", storing_ints::<1>, lowering::lgamma_r),
    ],
);
