//! When and how the hardware's estimates stand in for a function.

use std::f64::consts::{LN_2, LOG2_10, LOG2_E, LOG10_2};

use super::mode::is_fast_variant;
use crate::builtins::site::Site;
use crate::emit::expr::Expr;
use crate::llvm::{Family, FastMath};

/// Emits a `formula` of divisions and square roots, with fast-math flags that allow or forbid estimates.
///
/// - A GPU's `native_` functions get the flags, so that they become its fast instructions.
/// - A CPU's `half_` and `native_` functions have only the call's own, because a CPU's estimates are wrong at
///   zero and infinity.
/// - A CPU's `sqrt` and `rsqrt` lose them, because relaxed math does not relax their limits.
pub fn with_estimate_flags<'a>(site: Site<'a>, formula: impl FnOnce() -> Expr<'a>) -> Expr<'a> {
    const ESTIMATES: FastMath = FastMath::APPROXIMATE.with(FastMath::RECIPROCAL);
    let is_cpu = site.family() == Family::Cpu;
    site.relaxed(|| {
        if is_cpu && !is_fast_variant(site.name()) {
            site.builder.set_fast_math(site.fast_math().without(ESTIMATES.with(FastMath::REASSOCIATE)));
        } else if !is_cpu && site.name().starts_with("native_") {
            site.builder.set_fast_math(site.fast_math().with(ESTIMATES));
        }
        formula()
    })
}

/// On NVPTX, a transcendental `native_` function from the four `.approx` instructions. None for any other
/// call.
///
/// The specification leaves the domain and the error to the implementation. libclc's own versions are
/// intrinsics that the back end rejects.
pub fn nvptx_estimate(site: Site) -> Option<Expr> {
    if site.family() != Family::Nvptx {
        return None;
    }
    let name = site.name().strip_prefix("native_")?;
    let x = site[0];
    Some(match name {
        "sin" | "cos" => approx(name, x),
        "tan" => approx("sin", x) / approx("cos", x),
        "exp" => approx("ex2", x * LOG2_E),
        "exp2" => approx("ex2", x),
        "exp10" => approx("ex2", x * LOG2_10),
        "log" => approx("lg2", x) * LN_2,
        "log2" => approx("lg2", x),
        "log10" => approx("lg2", x) * LOG10_2,
        "powr" => approx("ex2", site[1] * approx("lg2", x)),
        _ => return None,
    })
}

/// Applies PTX's `<instruction>.approx` to each lane.
fn approx<'a>(instruction: &str, x: Expr<'a>) -> Expr<'a> {
    Expr::gather(x.lanes().map(|lane| lane.with(x.builder.nvptx_estimate(instruction, lane.value))))
}
