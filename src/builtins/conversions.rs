//! `convert_<type>[_sat][_<rounding>]`.

use super::overload::{numbers, returns};
use super::rounding::Rounding;
use super::site::{Platform, Site};
use super::table::Builtin;
use super::x86;
use crate::emit::expr::Expr;
use crate::llvm::Architecture;
use crate::signature::Scalar::{self, *};
use crate::signature::{Numeric, Signature, SourceType};

pub const BUILTINS: &[Builtin] = &[Builtin::new("convert_*", overloads, lower).unless(has_too_many_parts)];

struct Conversion {
    to: Numeric,
    saturates: bool,
    rounding: Rounding,
}

impl Conversion {
    fn parse(name: &str) -> Option<Self> {
        let (name, rounding) = Rounding::split(name.strip_prefix("convert_")?);
        let (name, saturates) = name.strip_suffix("_sat").map_or((name, false), |name| (name, true));
        let scalars = [Char, UChar, Short, UShort, Int, UInt, Long, ULong, Half, Float, Double];
        let spelt = |scalar: Scalar| {
            Numeric::parse_width(name.strip_prefix(scalar.name())?).map(|n| scalar.with_lanes(n))
        };
        let to = scalars.into_iter().find_map(spelt).filter(|to| !(saturates && to.scalar.is_float()))?;
        let default = if to.scalar.is_float() { Rounding::NearestEven } else { Rounding::TowardZero };
        Some(Self { to, saturates, rounding: rounding.unwrap_or(default) })
    }
}

fn overloads(signature: &Signature) -> Option<SourceType> {
    let ([from], to) = (numbers(signature)?, Conversion::parse(&signature.name)?.to);
    returns(to, from.lanes == to.lanes)
}

/// The optimiser reads one lane of a truncated vector by casting the whole to more and narrower lanes.
fn has_too_many_parts(signature: &Signature, platform: Platform) -> Option<&'static str> {
    let ([from], to) = (numbers(signature)?, Conversion::parse(&signature.name)?.to.scalar);
    let truncates =
        from.is_vector() && to.is_integer() && from.scalar.is_integer() && to.bits() < from.scalar.bits();
    let parts = from.lanes * from.scalar.bits() / to.bits();
    (platform.is_spirv() && truncates && ![4, 8, 16].contains(&parts))
        .then_some("the optimiser would make a vector of a size that SPIR-V lacks")
}

fn lower(x: Site) -> Expr {
    let Conversion { to: Numeric { scalar: to, .. }, saturates, rounding } =
        Conversion::parse(x.name()).expect("the row accepted the name");
    if to.is_float() {
        return x[0].convert_rounded(to, rounding);
    }
    if x[0].ty.scalar.is_integer() {
        return if saturates { x[0].saturate(to) } else { x[0].convert(to) };
    }
    let mut float = x[0].promoted();
    // PowerPC's back end picks a `max` that lets a signalling NaN through. And under QEMU 7 and 8, a NaN
    // spoils the conversion of the other lanes.
    if x.platform.target.architecture == Architecture::PowerPc {
        float = zero_if_nan(float);
    }
    if let Some(ints) = through_x86_ints(float, to, saturates, rounding) {
        return ints;
    }
    let whole = rounded_for_truncation(float, rounding);
    if !saturates {
        // Out of range the value is the implementation's choice, but the behaviour is defined.
        return whole.convert(to).freeze();
    }
    if x.platform.target.architecture == Architecture::AArch64 {
        return saturating_intrinsic(whole, to);
    }
    truncate_saturating(whole, to)
}

fn rounded_for_truncation(float: Expr, rounding: Rounding) -> Expr {
    if rounding == Rounding::TowardZero { float } else { float.round_to_whole(rounding) }
}

fn zero_if_nan(float: Expr) -> Expr {
    (!float.is_nan()).select(float, 0)
}

fn saturating_intrinsic(float: Expr, to: Scalar) -> Expr {
    // LLVM 19's back end hangs on three lanes at -O0.
    let padded = float.padded();
    let name = if to.is_signed_int() { "llvm.fptosi.sat" } else { "llvm.fptoui.sat" };
    let overloads = [to.with_lanes(padded.ty.lanes).ir_type(float.builder.context()), padded.value.ty()];
    padded.with_as(float.builder.intrinsic(name, &overloads, &[padded.value]), to).swizzle(0..float.ty.lanes)
}

/// Written out, because most back ends split `llvm.fptosi.sat` into lanes.
fn truncate_saturating(float: Expr, to: Scalar) -> Expr {
    let number = if to.is_signed_int() { zero_if_nan(float) } else { float }.at_least(to.least());
    if to.precision() <= float.ty.scalar.precision() {
        return number.at_most(to.greatest()).convert(to);
    }
    float.ge(to.greatest() + 1).select(number.convert(to).like(to.greatest()), number.convert(to))
}

/// x86 rounds to nearest as it converts, and marks what does not fit.
fn through_x86_ints(float: Expr, to: Scalar, saturates: bool, rounding: Rounding) -> Option<Expr> {
    let to_nearest = rounding == Rounding::NearestEven;
    if to.precision() > Int.precision() || !(saturates || to_nearest) || !x86::converts_floats(float) {
        return None;
    }
    let whole = if to_nearest { float } else { rounded_for_truncation(float, rounding) };
    let ints = |floats| x86::floats_to_ints(floats, to_nearest);
    Some(match to {
        _ if !saturates => ints(whole).convert(to),
        Int => ints(zero_if_nan(whole)) ^ float.ge(Int.greatest() + 1).to_mask(Int),
        // What is too small to fit becomes the least `int`, as does NaN, and that saturates well.
        UChar | UShort => ints(whole.like(to.greatest()).at_most(whole)).saturate(to),
        _ => ints(zero_if_nan(whole).at_most(to.greatest())).saturate(to),
    })
}

impl Expr<'_> {
    /// Converts integers to the nearest that `to` can hold.
    pub fn saturate(mut self, to: Scalar) -> Self {
        let from = self.ty.scalar;
        if from.least() < to.least() {
            self = self.max(to.least());
        }
        if from.greatest() > to.greatest() {
            self = self.min(to.greatest());
        }
        self.convert(to)
    }
}
