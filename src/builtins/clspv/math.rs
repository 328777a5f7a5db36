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
    Builtin::new("exp10", floats::<1>, |x| without_halves(x, exp10)).unless(needs_cpu_abi),
    Builtin::new("half_exp10 native_exp10", floats::<1>, |x| {
        x.relaxed(|| natural(x, x[0].like(LN_10) * x[0]))
    })
    .unless(needs_cpu_abi),
    Builtin::new("log10 half_log10 native_log10", floats::<1>, |x| {
        x.relaxed(|| without_halves(x, |x, operand| operand.like(LOG10_E) * natural(x, operand)))
    })
    .unless(needs_cpu_abi),
    Builtin::new("fract", with_output, fract).unless(needs_cpu_abi),
    Builtin::new("step", scalar_edges::<2>, spread_edges).unless(needs_cpu_abi),
    Builtin::new("smoothstep", scalar_edges::<3>, spread_edges).unless(needs_cpu_abi),
    Builtin::new("cross", four_lanes, cross).unless(needs_cpu_abi),
    Builtin::new("read_imagef read_imageh read_imagei read_imageui", whole_coordinates, read_image)
        .unless(needs_cpu_abi),
];

fn unsigned(signature: &Signature) -> Option<SourceType> {
    uniform::<1>(signature).and_then(|ty| returns(ty, ty.scalar == ty.scalar.unsigned()))
}

fn with_output(signature: &Signature) -> Option<SourceType> {
    let [operand, output] = parameters(signature)?;
    number(operand).and_then(|ty| returns(ty, ty.scalar.is_float() && pointee(output) == Some(ty)))
}

fn scalar_edges<const COUNT: usize>(signature: &Signature) -> Option<SourceType> {
    edges::<COUNT>(signature).filter(|result| *result != signature.parameters[0])
}

fn four_lanes(signature: &Signature) -> Option<SourceType> {
    uniform::<2>(signature).and_then(|ty| returns(ty, ty.scalar.is_float() && ty.lanes == 4))
}

fn whole_coordinates(signature: &Signature) -> Option<SourceType> {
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
fn without_halves<'a>(x: Site<'a>, formula: fn(Site<'a>, Expr<'a>) -> Expr<'a>) -> Expr<'a> {
    let scalar = x[0].ty.scalar;
    formula(x, if scalar == Half { x[0].convert(Float) } else { x[0] }).convert(scalar)
}

/// Calls `exp` for `exp10`, `native_log` for `native_log10`, and so on.
fn natural<'a>(x: Site<'a>, operand: Expr<'a>) -> Expr<'a> {
    x.call_builtin(x.name().trim_end_matches("10"), &[operand])
}

/// 10^x = 2^n * e^(r * ln 10), where r = x - n * log10(2). Rounding x * ln 10 itself would cost 80 ULP.
fn exp10<'a>(x: Site<'a>, power: Expr<'a>) -> Expr<'a> {
    /// The two add up to log10(2), and the first has so few bits that its product with n is exact.
    const LOG10_2: [f64; 2] = [19728.0 / 65536.0, 4.605038981195214e-6];
    /// Keeps n positive while it is truncated, so that it rounds to nearest.
    const BIAS: i32 = 2048;
    let scalar = power.ty.scalar;
    // From here on the result is zero or infinite.
    let limit = if scalar == Double { 325 } else { 46 };
    let bounded = power.at_least(-limit).at_most(limit);
    let n = (bounded * LOG2_10 + (f64::from(BIAS) + 0.5)).convert(scalar.signed()) - BIAS;
    let rest = LOG10_2.into_iter().fold(bounded, |rest, part| rest - n.cast(scalar) * part);
    // 2^n itself may be out of range.
    let two_to = |n: Expr<'a>| ((n + scalar.max_exponent()) << (scalar.precision() - 1)).bitcast(scalar);
    let half = n >> 1;
    power.is_nan().select(power, natural(x, rest * LN_10) * two_to(half) * two_to(n - half))
}

fn fract(x: Site) -> Expr {
    let (operand, ty) = (x[0], x[0].ty);
    x.store(1, x.relaxed(|| x.call_builtin("floor", &[operand])));

    let width = if ty.is_vector() { format!("v{}", ty.lanes) } else { String::new() };
    let name = format!("clspv.fract.{width}{}", &ty.scalar.name()[..1]);
    let below_one = operand.like(1.0 - 0.5f64.powi(ty.scalar.precision() as i32));
    let fraction = x.relaxed(|| {
        let unbounded = x.call_runtime(&name, operand.value.ty(), &[operand.value], Effects::PURE);
        x.call_builtin("fmin", &[operand.with(unbounded), below_one])
    });

    // Zeros and infinities give a zero of their sign, and `fmin` has dropped a NaN.
    let (bits, infinity) = (operand.as_signed(), operand.like(f64::INFINITY).as_signed());
    let magnitude = bits & bits.ty.scalar.greatest();
    let zero = (bits ^ magnitude).bitcast(ty.scalar);
    (magnitude.eq(0) | magnitude.eq(infinity)).select(zero, magnitude.gt(infinity).select(operand, fraction))
}

fn spread_edges(x: Site) -> Expr {
    let operands: Vec<_> = x.numbers().map(|operand| operand.spread(x.result_type().lanes)).collect();
    x.relaxed(|| x.call_builtin(x.name(), &operands))
}

fn cross(x: Site) -> Expr {
    let narrow = [x[0], x[1]].map(|vector| vector.swizzle(0..3));
    let product = x.relaxed(|| x.call_builtin("cross", &narrow));
    product.shuffle(product.like(0), 0..4)
}

/// Whole coordinates demand a nearest, unnormalised sampler, for which the float names the same texel.
fn read_image(x: Site) -> Expr {
    let (coordinates, ty) = (x[2].cast(Float), x.result_type());
    let mut signature = x.signature.clone();
    signature.parameters[2] = SourceType::Numeric(coordinates.ty);
    let (result, arguments) = (ty.ir_type(x.builder.context()), [x.value(0), x.value(1), coordinates.value]);
    Expr::new(
        x.builder,
        x.relaxed(|| x.call_runtime(&signature.mangle(), result, &arguments, Effects::READS)),
        ty,
    )
}
