//! Builtins that become arithmetic, or other builtins that clspv's back end knows.

use std::f64::consts::{LN_10, LOG2_10, LOG10_E};

use super::callees::needs_cpu_abi;
use crate::builtins::common::edges;
use crate::builtins::overload::{floats, number, parameters, pointee, returns, uniform};
use crate::builtins::site::Site;
use crate::builtins::table::Builtin;
use crate::emit::expr::Expr;
use crate::llvm::Effects;
use crate::signature::Scalar::*;
use crate::signature::{Signature, SourceType};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("abs", unsigned, |x| x[0]),
    Builtin::new("half_recip native_recip", floats::<1>, |x| x.relaxed(|| 1.0 / x[0])),
    Builtin::new("half_divide native_divide", floats::<2>, |x| x.relaxed(|| x[0] / x[1])),
    Builtin::new("mad", floats::<3>, |x| x.relaxed(|| x[0] * x[1] + x[2])),
    Builtin::new("exp10", floats::<1>, |x| with_half_as_float(x, exp10)).unless(needs_cpu_abi),
    Builtin::new("half_exp10 native_exp10", floats::<1>, fast_exp10).unless(needs_cpu_abi),
    Builtin::new("log10 half_log10 native_log10", floats::<1>, log10).unless(needs_cpu_abi),
    Builtin::new("fract", with_output, fract).unless(needs_cpu_abi),
    Builtin::new("step", scalar_edges::<2>, spread_edges).unless(needs_cpu_abi),
    Builtin::new("smoothstep", scalar_edges::<3>, spread_edges).unless(needs_cpu_abi),
    Builtin::new("cross", four_lanes, cross).unless(needs_cpu_abi),
    Builtin::new("read_imagef read_imageh read_imagei read_imageui", sampled_at_integers, read_image)
        .unless(needs_cpu_abi),
];

fn unsigned(signature: &Signature) -> Option<SourceType> {
    let ty = uniform::<1>(signature)?;
    returns(ty, ty.scalar == ty.scalar.unsigned())
}

/// A float, and a pointer to another of its type.
fn with_output(signature: &Signature) -> Option<SourceType> {
    let [operand, output] = parameters(signature)?;
    let ty = number(operand)?;
    returns(ty, ty.scalar.is_float() && pointee(output) == Some(ty))
}

/// The overloads of `step` and `smoothstep` that take scalar edges with a vector.
fn scalar_edges<const COUNT: usize>(signature: &Signature) -> Option<SourceType> {
    let result = edges::<COUNT>(signature)?;
    (result != signature.parameters[0]).then_some(result)
}

fn four_lanes(signature: &Signature) -> Option<SourceType> {
    let ty = uniform::<2>(signature)?;
    returns(ty, ty.scalar.is_float() && ty.lanes == 4)
}

/// An image, a sampler, and coordinates of `int`.
fn sampled_at_integers(signature: &Signature) -> Option<SourceType> {
    let [SourceType::Named(image), SourceType::Named(sampler), coordinates] = parameters(signature)? else {
        return None;
    };
    let channel = match signature.name.strip_prefix("read_image")? {
        "f" => Float,
        "h" => Half,
        "i" => Int,
        _ => UInt,
    };
    let is_member =
        image.starts_with("ocl_image") && sampler == "ocl_sampler" && number(coordinates)?.scalar == Int;
    returns(channel.with_lanes(if image.contains("depth") { 1 } else { 4 }), is_member)
}

/// A `half` has too few bits for the error of two steps, so it is computed as a `float`.
fn with_half_as_float<'a>(site: Site<'a>, formula: fn(Site<'a>, Expr<'a>) -> Expr<'a>) -> Expr<'a> {
    let scalar = site[0].ty.scalar;
    let operand = if scalar == Half { site[0].convert(Float) } else { site[0] };
    formula(site, operand).convert(scalar)
}

/// Calls `exp` for `exp10`, `native_log` for `native_log10`, and so on.
fn call_in_base_e<'a>(site: Site<'a>, operand: Expr<'a>) -> Expr<'a> {
    site.call_builtin(site.name().trim_end_matches("10"), &[operand])
}

/// `log10(e) ln x`, for any `x`. The constant and the product add two roundings to the error of the device's
/// `log`.
fn log10(site: Site) -> Expr {
    site.relaxed(|| with_half_as_float(site, |site, x| x.like(LOG10_E) * call_in_base_e(site, x)))
}

/// `e^(x ln 10)`. The exponential magnifies the product's rounding by up to about 2^7, and the limit is
/// 8,192 ULP.
fn fast_exp10(site: Site) -> Expr {
    site.relaxed(|| call_in_base_e(site, site[0].like(LN_10) * site[0]))
}

/// `10^x = 2^n e^(r ln 10)` for any `x`, by Cody-Waite reduction: `r = x - n log10(2)`, with the constant in
/// two parts.
///
/// The first product is exact, so `r` is rounded only at its own scale. `|r ln 10|` is then at most about
/// 0.35, and its errors add little to that of the device's `exp`. Rounding `x ln 10` itself would cost
/// 80 ULP.
fn exp10<'a>(site: Site<'a>, x: Expr<'a>) -> Expr<'a> {
    /// The two add up to log10(2), and the first has so few bits that its product with `n` is exact.
    const LOG10_2: [f64; 2] = [19728.0 / 65536.0, 4.605038981195214e-6];
    /// Keeps `n + 1/2` positive while it is truncated, so that `n` is the nearest integer.
    const OFFSET: i32 = 2048;
    let scalar = x.ty.scalar;
    // From here on the result is zero or infinite.
    let limit = if scalar == Double { 325 } else { 46 };
    let clamped = x.at_least(-limit).at_most(limit);
    let n = (clamped * LOG2_10 + (f64::from(OFFSET) + 0.5)).convert(scalar.signed()) - OFFSET;
    let mut r = clamped;
    for part in LOG10_2 {
        r = r - n.cast(scalar) * part;
    }
    // 2^n itself may be out of range, so it is applied as two factors.
    let two_to = |n: Expr<'a>| ((n + scalar.max_exponent()) << (scalar.precision() - 1)).bitcast(scalar);
    let half_n = n >> 1;
    let is_nan = x.is_nan();
    let result = call_in_base_e(site, r * LN_10) * two_to(half_n) * two_to(n - half_n);
    is_nan.select(x, result)
}

/// The back end's `clspv.fract` is `x - floor(x)`, which may round to 1. This clamps it, and adds OpenCL's
/// edge cases.
fn fract(site: Site) -> Expr {
    let (operand, ty) = (site[0], site[0].ty);
    site.store(1, site.relaxed(|| site.call_builtin("floor", &[operand])));

    let width = if ty.is_vector() { format!("v{}", ty.lanes) } else { String::new() };
    let type_initial = &ty.scalar.name()[..1];
    let name = format!("clspv.fract.{width}{type_initial}");
    let just_below_one = operand.like(1.0 - 0.5f64.powi(ty.scalar.precision() as i32));
    let fraction = site.relaxed(|| {
        let unclamped = site.call_runtime(&name, operand.value.ty(), &[operand.value], Effects::PURE);
        site.call_builtin("fmin", &[operand.with(unclamped), just_below_one])
    });

    // Zeros and infinities give a zero of their sign, and `fmin` has dropped a NaN.
    let (bits, infinity) = (operand.as_signed(), operand.like(f64::INFINITY).as_signed());
    let magnitude = bits & bits.ty.scalar.greatest();
    let signed_zero = (bits ^ magnitude).bitcast(ty.scalar);
    let is_zero_or_infinite = magnitude.eq(0) | magnitude.eq(infinity);
    let is_nan = magnitude.gt(infinity);
    is_zero_or_infinite.select(signed_zero, is_nan.select(operand, fraction))
}

/// Calls the overload whose edges are vectors too.
fn spread_edges(site: Site) -> Expr {
    let operands: Vec<_> = site.numbers().map(|operand| operand.spread(site.result_type().lanes)).collect();
    site.relaxed(|| site.call_builtin(site.name(), &operands))
}

/// Calls the overload for three lanes, and makes the fourth zero.
fn cross(site: Site) -> Expr {
    let narrow = [site[0], site[1]].map(|vector| vector.swizzle(0..3));
    let product = site.relaxed(|| site.call_builtin("cross", &narrow));
    product.shuffle(product.like(0), 0..4)
}

/// Calls the overload for `float` coordinates. Integer ones demand a nearest, unnormalised sampler, for which
/// the float names the same texel.
fn read_image(site: Site) -> Expr {
    let (coordinates, ty) = (site[2].cast(Float), site.result_type());
    let mut signature = site.signature.clone();
    signature.parameters[2] = SourceType::Numeric(coordinates.ty);
    let result = ty.ir_type(site.builder.context());
    let arguments = [site.value(0), site.value(1), coordinates.value];
    let texel = site.relaxed(|| site.call_runtime(&signature.mangle(), result, &arguments, Effects::READS));
    Expr::new(site.builder, texel, ty)
}
