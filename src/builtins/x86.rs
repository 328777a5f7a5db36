//! Instructions of x86 that its back end does not find by itself.
//!
//! Only vectors use them, because a target's intrinsic keeps a scalar loop from being vectorised. Callers
//! first ask [`Site::has_cpu_vectors`](super::site::Site::has_cpu_vectors).

use super::rounding::Rounding;
use crate::device::features::Feature;
use crate::emit::expr::{Expr, Operand};
use crate::llvm::Builder;
use crate::signature::Numeric;
use crate::signature::Scalar::*;

impl Builder<'_> {
    /// Whether the function is for an x86 CPU that has SSE2, but lacks `feature`.
    pub fn is_x86_without(&self, feature: Feature) -> bool {
        self.has_feature(Feature::Sse2) && !self.has_feature(feature)
    }
}

fn call_intrinsic<'a>(name: &str, result: Numeric, arguments: &[Expr<'a>]) -> Expr<'a> {
    let builder = arguments[0].builder;
    let values: Vec<_> = arguments.iter().map(|argument| argument.value).collect();
    Expr::new(builder, builder.intrinsic(name, &[], &values), result)
}

/// Cuts `vector` into registers of `lanes` lanes, applies `operation` to each, and joins the results.
fn by_register<'a>(vector: Expr<'a>, lanes: u32, operation: impl Fn(Expr<'a>) -> Expr<'a>) -> Expr<'a> {
    let results = vector.chunks(lanes).map(operation).collect();
    Expr::concatenate(results).swizzle(0..vector.ty.lanes)
}

/// The bits of the halves that a vector of `floats` rounds to. It needs F16C, whose instruction takes a rounding
/// mode.
pub fn encode_halves(floats: Expr, rounding: Rounding) -> Expr {
    let immediate = match rounding {
        Rounding::NearestEven => 0,
        Rounding::Down => 1,
        Rounding::Up => 2,
        Rounding::TowardZero => 3,
    };
    let immediate = Expr::new(floats.builder, floats.builder.i32(immediate), Int.with_lanes(1));
    let lanes = if floats.ty.lanes > 4 { 8 } else { 4 };
    let name = format!("llvm.x86.vcvtps2ph.{}", lanes * 32);
    by_register(floats, lanes, |register| {
        call_intrinsic(&name, UShort.with_lanes(8), &[register, immediate]).swizzle(0..lanes)
    })
}

/// Whether [`floats_to_ints`] takes these.
pub fn converts_floats(floats: Expr) -> bool {
    floats.ty.scalar == Float && floats.ty.is_vector() && floats.builder.has_feature(Feature::Sse2)
}

/// Floats as the nearest or the truncated `int`. NaN, and those that it cannot hold, give `INT_MIN`.
pub fn floats_to_ints(floats: Expr, to_nearest: bool) -> Expr {
    let uses_avx = floats.ty.lanes > 4 && floats.builder.has_feature(Feature::Avx);
    let (name, lanes) = match (uses_avx, to_nearest) {
        (true, true) => ("llvm.x86.avx.cvt.ps2dq.256", 8),
        (true, false) => ("llvm.x86.avx.cvtt.ps2dq.256", 8),
        (false, true) => ("llvm.x86.sse2.cvtps2dq", 4),
        (false, false) => ("llvm.x86.sse2.cvttps2dq", 4),
    };
    by_register(floats, lanes, |register| call_intrinsic(name, Int.with_lanes(lanes), &[register]))
}

/// The reciprocal square roots of a vector of `float`, to 11 bits.
pub fn estimate_rsqrt(floats: Expr) -> Option<Expr> {
    if !floats.ty.is_vector() || !floats.builder.has_feature(Feature::Sse) {
        return None;
    }
    Some(by_register(floats, 4, |register| call_intrinsic("llvm.x86.sse.rsqrt.ps", register.ty, &[register])))
}

/// An instruction that permutes the elements of one register by a register of indices.
struct Permute {
    intrinsic: &'static str,
    /// The type of the table and the indices. An element may be narrower than a lane of the program's vector.
    register: Numeric,
}

impl Permute {
    /// AVX's `vpermilps` is not among them. LLVM 22 crashes when it joins two of those into one of 256 bits.
    fn choose(table: Expr) -> Option<Self> {
        if table.bits() >= 32 && table.builder.has_feature(Feature::Avx2) {
            Some(Self { intrinsic: "llvm.x86.avx2.permd", register: UInt.with_lanes(8) })
        } else if table.builder.has_feature(Feature::Ssse3) {
            Some(Self { intrinsic: "llvm.x86.ssse3.pshuf.b.128", register: UChar.with_lanes(16) })
        } else {
            None
        }
    }

    /// Looks up one register of `indices` in a table of several registers. The instruction applies the low
    /// bits of an index to each of them, and each higher bit then selects half of the candidates.
    fn apply<'a>(&self, table: &[Expr<'a>], indices: Expr<'a>) -> Expr<'a> {
        let mut candidates = Vec::new();
        for &register in table {
            candidates.push(call_intrinsic(self.intrinsic, register.ty, &[register, indices]));
        }
        let mut bit = self.register.lanes.ilog2();
        while candidates.len() > 1 {
            let is_bit_set = (indices << (indices.bits() - 1 - bit)).sign_bit();
            candidates = candidates.chunks(2).map(|pair| is_bit_set.select(pair[1], pair[0])).collect();
            bit += 1;
        }
        candidates[0]
    }
}

/// The lanes of `table` at `indices`, which are in range and as wide as those lanes. None if no instruction
/// pays.
pub fn look_up<'a>(table: Expr<'a>, indices: Expr<'a>) -> Option<Expr<'a>> {
    let permute = Permute::choose(table)?;
    let (element, register_lanes) = (permute.register.scalar, permute.register.lanes);
    let registers = |vector: Expr| vector.ty.size().div_ceil(permute.register.size());
    // With more than one instruction for two lanes, going through memory lane by lane is quicker.
    let instructions = registers(table) * registers(indices);
    if instructions * 2 > indices.ty.lanes {
        return None;
    }

    // The index `i` of a lane becomes those of its elements: `i * per_lane`, `i * per_lane + 1` and so on.
    let per_lane = table.bits() / element.bits();
    let as_elements = |vector: Expr<'a>| vector.reinterpret(element.with_lanes(vector.ty.lanes * per_lane));
    let positions = 0..indices.ty.lanes * per_lane;
    let lane_starts = positions.clone().map(|position| position - position % per_lane);
    let first_elements = as_elements(indices * per_lane).swizzle(lane_starts);
    let offsets = positions.map(|position| (position % per_lane).typed(table.builder, element.with_lanes(1)));
    let element_indices = first_elements | Expr::gather(offsets);

    let table_registers = Vec::from_iter(as_elements(table).chunks(register_lanes));
    let found =
        by_register(element_indices, register_lanes, |wanted| permute.apply(&table_registers, wanted));
    Some(found.reinterpret(table.ty.scalar.with_lanes(indices.ty.lanes)))
}
