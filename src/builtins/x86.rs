//! Instructions of x86 that its back end does not find by itself.
//!
//! Only vectors use them, because a target's intrinsic keeps a scalar loop from being vectorised.

use super::rounding::Rounding;
use crate::device::features::Feature;
use crate::emit::expr::{Expr, Operand};
use crate::llvm::Builder;
use crate::signature::Numeric;
use crate::signature::Scalar::*;

impl Builder<'_> {
    pub fn is_x86_without(&self, feature: Feature) -> bool {
        self.has_feature(Feature::Sse2) && !self.has_feature(feature)
    }
}

fn call<'a>(name: &str, result: Numeric, arguments: &[Expr<'a>]) -> Expr<'a> {
    let (builder, values) = (arguments[0].builder, Vec::from_iter(arguments.iter().map(|each| each.value)));
    Expr::new(builder, builder.intrinsic(name, &[], &values), result)
}

/// Applies `operation` to each register of `lanes` lanes that `vector` fills.
fn by_register<'a>(vector: Expr<'a>, lanes: u32, operation: impl Fn(Expr<'a>) -> Expr<'a>) -> Expr<'a> {
    Expr::concatenate(vector.chunks(lanes).map(operation).collect()).swizzle(0..vector.ty.lanes)
}

/// The bits of the halves that `floats` round to.
pub fn encode_halves(floats: Expr, rounding: Rounding) -> Option<Expr> {
    if !floats.ty.is_vector() || !floats.builder.has_feature(Feature::F16c) {
        return None;
    }
    let mode = match rounding {
        Rounding::NearestEven => 0,
        Rounding::Down => 1,
        Rounding::Up => 2,
        Rounding::TowardZero => 3,
    };
    let mode = Expr::new(floats.builder, floats.builder.i32(mode), Int.with_lanes(1));
    let lanes = if floats.ty.lanes > 4 { 8 } else { 4 };
    let name = format!("llvm.x86.vcvtps2ph.{}", lanes * 32);
    Some(by_register(floats, lanes, |part| {
        call(&name, UShort.with_lanes(8), &[part, mode]).swizzle(0..lanes)
    }))
}

/// Whether [`floats_to_ints`] takes these.
pub fn converts_floats(floats: Expr) -> bool {
    floats.ty.scalar == Float && floats.ty.is_vector() && floats.builder.has_feature(Feature::Sse2)
}

/// Floats as the nearest or the truncated `int`. Those that it cannot hold give its least value.
pub fn floats_to_ints(floats: Expr, to_nearest: bool) -> Expr {
    let (name, lanes) = match (floats.ty.lanes > 4 && floats.builder.has_feature(Feature::Avx), to_nearest) {
        (true, true) => ("llvm.x86.avx.cvt.ps2dq.256", 8),
        (true, false) => ("llvm.x86.avx.cvtt.ps2dq.256", 8),
        (false, true) => ("llvm.x86.sse2.cvtps2dq", 4),
        (false, false) => ("llvm.x86.sse2.cvttps2dq", 4),
    };
    by_register(floats, lanes, |part| call(name, Int.with_lanes(lanes), &[part]))
}

/// The reciprocal square roots of up to four floats, to 11 bits.
pub fn rough_rsqrt(floats: Expr) -> Option<Expr> {
    (floats.ty.is_vector() && floats.builder.has_feature(Feature::Sse))
        .then(|| by_register(floats, 4, |part| call("llvm.x86.sse.rsqrt.ps", part.ty, &[part])))
}

/// The lanes of `table` at `indices`, which are in range and as wide as those lanes.
pub fn look_up<'a>(table: Expr<'a>, indices: Expr<'a>) -> Option<Expr<'a>> {
    let has = |feature| table.builder.has_feature(feature);
    let is_small = table.ty.size().max(indices.ty.size()) <= 16;
    let (name, register, operand) = match table.bits() {
        32.. if is_small && has(Feature::Avx) => ("llvm.x86.avx.vpermilvar.ps", UInt.with_lanes(4), Float),
        32.. if has(Feature::Avx2) => ("llvm.x86.avx2.permd", UInt.with_lanes(8), UInt),
        _ if has(Feature::Ssse3) => ("llvm.x86.ssse3.pshuf.b.128", UChar.with_lanes(16), UChar),
        _ => return None,
    };
    let registers = |vector: Expr| vector.ty.size().div_ceil(register.size());
    // Past that, going through memory lane by lane is quicker.
    if registers(table) * registers(indices) * 2 > indices.ty.lanes {
        return None;
    }

    // The instruction moves units, of which a lane has one or more.
    let per_lane = table.bits() / register.scalar.bits();
    let in_units =
        |vector: Expr<'a>| vector.reinterpret(register.scalar.with_lanes(vector.ty.lanes * per_lane));
    let units = 0..indices.ty.lanes * per_lane;
    let firsts = in_units(indices * per_lane).swizzle(units.clone().map(|unit| unit / per_lane * per_lane));
    let unit_indices = firsts
        | Expr::gather(
            units.map(|unit| (unit % per_lane).typed(table.builder, register.scalar.with_lanes(1))),
        );

    let parts: Vec<_> = in_units(table).chunks(register.lanes).map(|part| part.bitcast(operand)).collect();
    let found = by_register(unit_indices, register.lanes, |wanted| {
        let mut candidates: Vec<_> = parts.iter().map(|&part| call(name, part.ty, &[part, wanted])).collect();
        for bit in register.lanes.ilog2()..(register.lanes * parts.len() as u32).ilog2() {
            let is_second = (wanted << (wanted.bits() - 1 - bit)).sign_bit();
            candidates = candidates.chunks(2).map(|pair| is_second.select(pair[1], pair[0])).collect();
        }
        candidates[0]
    });
    Some(found.reinterpret(table.ty.scalar.with_lanes(indices.ty.lanes)))
}
