//! From a call to its numerical routine: extend halves, choose the [`Mode`], and expand the routine in place
//! or in a shared function. The builtins that choose between several routines are here too.

use super::inverse_trigonometry::{self, Unit};
use super::mode::{Accuracy, Mode};
use super::native::nvptx_estimate;
use super::trig_reduction::exceeds_cody_waite;
use super::trigonometry::{self, Angle};
use super::{exact, libm, power, remainder, special};
use crate::builtins::rounding::Rounding;
use crate::builtins::sharing::expand;
use crate::builtins::site::Site;
use crate::device::features::Feature;
use crate::emit::expr::Expr;
use crate::llvm::Family;
use crate::signature::Scalar::Half;

type UnaryRoutine = fn(Expr, Mode) -> Expr;
type BinaryRoutine = for<'a> fn(Expr<'a>, Expr<'a>, Mode) -> Expr<'a>;

fn estimate_or_expand(site: Site, expansion: impl Fn(Site) -> Expr) -> Expr {
    nvptx_estimate(site).unwrap_or_else(|| expand(site, expansion))
}

pub fn unary(site: Site, routine: UnaryRoutine) -> Expr {
    estimate_or_expand(site, |site| site.in_float(|[x]| routine(x, Mode::of(site))))
}

pub fn binary(site: Site, routine: BinaryRoutine) -> Expr {
    estimate_or_expand(site, |site| site.in_float(|[x, y]| routine(x, y, Mode::of(site))))
}

/// Returns the first result, and stores the second through the last argument. Floats are rounded to the
/// call's type.
pub fn two_results<'a>(site: Site<'a>, (returned, stored): (Expr<'a>, Expr<'a>)) -> Expr<'a> {
    let narrow = |result: Expr<'a>| result.convert_rounded(site.result_type().scalar, Rounding::NearestEven);
    let stored = if stored.ty.scalar.is_float() { narrow(stored) } else { stored };
    site.store(site.arguments.len() - 1, stored);
    narrow(returned)
}

/// A quiet NaN with the argument in its fraction.
pub fn nan(site: Site) -> Expr {
    let nan = site.constant(site.result_type(), f64::NAN);
    (nan.as_unsigned() | site[0]).bitcast(nan.ty.scalar)
}

pub fn remquo(site: Site) -> Expr {
    expand(site, |site| {
        two_results(site, remainder::remquo(site[0].promoted(), site[1].promoted(), Mode::of(site)))
    })
}

/// Without the instruction, `llvm.fma` is a call for each lane, and on `half` it rounds twice. There `half`
/// and `float` are computed in the next wider type, and `double` goes to the C library.
pub fn fma(site: Site) -> Expr {
    const HALF_ARITHMETIC: [Feature; 3] =
        [Feature::ArmFullFp16, Feature::Avx512Fp16, Feature::Amdgpu16BitInstructions];
    let scalar = site[0].ty.scalar;
    let has_instruction = match scalar {
        Half => site.family() == Family::Spir || site.builder.has_any_feature(&HALF_ARITHMETIC),
        _ => Mode::of(site).has_fma,
    };
    if has_instruction {
        return site[0].fma(site[1], site[2]);
    }
    let Some(wider) = scalar.wider() else { return libm::call(site, "fma") };
    expand(site, |site| {
        site.in_float(|[a, b, c]| {
            exact::fma_rounded_to_odd(a.convert(wider), b.convert(wider), c.convert(wider))
        })
    })
}

/// `pow` or `pown`. A small constant exponent needs only multiplications.
pub fn power(site: Site, routine: BinaryRoutine) -> Expr {
    match power::small_constant_exponent(site[1]) {
        Some(exponent) => site.in_float(|[x]| power::repeated_product(x, exponent)),
        None => binary(site, routine),
    }
}

/// `sin`, `cos` or `tan`, which the C library calls `libm_name`.
pub fn trigonometric<'a>(site: Site<'a>, libm_name: &str, routine: UnaryRoutine) -> Expr<'a> {
    estimate_or_expand(site, |site| {
        site.in_float(|[x]| with_libm_for_large_doubles(site, libm_name, routine(x, Mode::of(site))))
    })
}

/// At full accuracy, the two results share one reduction.
pub fn sincos(site: Site) -> Expr {
    expand(site, |site| {
        let mode = Mode::of(site);
        if mode.accuracy != Accuracy::Full {
            let x = site[0].promoted();
            return two_results(site, (trigonometry::sin(x, mode), trigonometry::cos(x, mode)));
        }
        let angle = Angle::from_radians(site[0], mode);
        let sine = with_libm_for_large_doubles(site, "sin", angle.sin());
        let cosine = with_libm_for_large_doubles(site, "cos", angle.cos());
        two_results(site, (sine, cosine))
    })
}

/// Replaces `result` with the C library's in the lanes of a large `double`, whose reduction would be a lot of
/// code.
fn with_libm_for_large_doubles<'a>(site: Site<'a>, libm_name: &str, result: Expr<'a>) -> Expr<'a> {
    if !result.is_double() {
        return result;
    }
    let is_large = exceeds_cody_waite(site[0]);
    let call_libm = || result.replace_if(is_large, libm::call(site, libm_name)).value;
    result.with(site.builder.rarely(is_large.any().value, result.value, call_libm))
}

/// `asin`, `acos` or `atan`, in the unit that the builtin's name asks for.
pub fn inverse_trigonometric(site: Site, routine: fn(Expr, Unit, Mode) -> Expr) -> Expr {
    expand(site, |site| site.in_float(|[x]| routine(x, Unit::of(site.name()), Mode::of(site))))
}

pub fn atan2(site: Site) -> Expr {
    expand(site, |site| {
        site.in_float(|[y, x]| inverse_trigonometry::atan2(y, x, Unit::of(site.name()), Mode::of(site)))
    })
}

pub fn lgamma(site: Site) -> Expr {
    expand(site, log_gamma)
}

pub fn lgamma_r(site: Site) -> Expr {
    expand(site, |site| two_results(site, (log_gamma(site), special::gamma_sign(site[0].promoted()))))
}

/// The routine needs a wider type to compute in, so `double` goes to the C library.
fn log_gamma(site: Site) -> Expr {
    if site[0].is_double() {
        libm::lgamma(site)
    } else {
        site.in_float(|[x]| special::lgamma(x, Mode::of(site)))
    }
}
