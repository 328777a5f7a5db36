//! `convert_<type>[_sat][_<rounding>]`. Every conversion is exact or correctly rounded.
//!
//! Those to a float are [`Expr::convert_rounded`]. A float goes to an integer in two exact steps: it is
//! rounded to an integral value in the wanted mode, and then cast, which truncates.

use super::half::Codec;
use super::overload::{numbers, returns};
use super::rounding::Rounding;
use super::site::{Platform, Site};
use super::table::Builtin;
use super::x86;
use crate::emit::expr::Expr;
use crate::llvm::Architecture;
use crate::signature::Scalar::{self, *};
use crate::signature::{Numeric, Signature, SourceType};

pub const BUILTINS: &[Builtin] =
    &[Builtin::new("convert_*", overloads, lower).unless(may_become_illegal_vector)];

struct Conversion {
    to: Numeric,
    saturates: bool,
    rounding: Rounding,
}

impl Conversion {
    fn parse(name: &str) -> Option<Self> {
        let (name, rounding) = Rounding::split(name.strip_prefix("convert_")?);
        let (type_name, saturates) = match name.strip_suffix("_sat") {
            Some(type_name) => (type_name, true),
            None => (name, false),
        };
        let to = Numeric::parse(type_name)?;
        if saturates && to.scalar.is_float() {
            return None;
        }
        let default = if to.scalar.is_float() { Rounding::NearestEven } else { Rounding::TowardZero };
        Some(Self { to, saturates, rounding: rounding.unwrap_or(default) })
    }
}

fn overloads(signature: &Signature) -> Option<SourceType> {
    let [from] = numbers(signature)?;
    let to = Conversion::parse(&signature.name)?.to;
    returns(to, from.lanes == to.lanes)
}

/// The optimiser reads one lane of a truncated vector by casting the whole to more and narrower lanes. SPIR-V
/// has no vector of most such lengths.
fn may_become_illegal_vector(signature: &Signature, platform: Platform) -> Option<&'static str> {
    let [from] = numbers(signature)?;
    let to = Conversion::parse(&signature.name)?.to.scalar;
    let truncates =
        from.is_vector() && to.is_integer() && from.scalar.is_integer() && to.bits() < from.scalar.bits();
    let narrow_lanes = from.lanes * from.scalar.bits() / to.bits();
    (platform.is_spirv() && truncates && ![4, 8, 16].contains(&narrow_lanes))
        .then_some("the optimiser would make a vector of a size that SPIR-V lacks")
}

fn lower(site: Site) -> Expr {
    let conversion = Conversion::parse(site.name()).expect("the row accepted the name");
    let (operand, to) = (site[0], conversion.to.scalar);
    if to == Half && operand.ty.scalar != Half {
        Codec::for_site(site).encode(operand, conversion.rounding).bitcast(Half)
    } else if to.is_float() {
        operand.convert_rounded(to, conversion.rounding)
    } else if operand.ty.scalar.is_float() {
        float_to_integer(site, operand.promoted(), &conversion)
    } else if conversion.saturates {
        operand.saturate(to)
    } else {
        operand.convert(to)
    }
}

fn float_to_integer<'a>(site: Site, mut float: Expr<'a>, conversion: &Conversion) -> Expr<'a> {
    let (to, architecture) = (conversion.to.scalar, site.platform.target.architecture);
    // PowerPC's back end picks a `max` that lets a signalling NaN through. And under QEMU 7 and 8, a NaN
    // spoils the conversion of the other lanes.
    if architecture == Architecture::PowerPc {
        float = zero_if_nan(float);
    }
    if site.has_cpu_vectors()
        && let Some(integers) = convert_with_x86_instructions(float, conversion)
    {
        return integers;
    }
    let rounded = round_before_cast(float, conversion.rounding);
    if !conversion.saturates {
        // Out of range the cast gives poison. OpenCL leaves the value to the implementation, but it must be a
        // value.
        rounded.convert(to).freeze()
    } else if architecture == Architecture::AArch64 {
        saturating_intrinsic(rounded, to)
    } else {
        clamp_and_cast(rounded, to)
    }
}

/// The cast itself rounds toward zero, so only the other modes need a step.
fn round_before_cast(float: Expr, rounding: Rounding) -> Expr {
    if rounding == Rounding::TowardZero { float } else { float.round_to_whole(rounding) }
}

fn zero_if_nan(float: Expr) -> Expr {
    (!float.is_nan()).select(float, 0)
}

/// LLVM's saturating cast, which AArch64 has instructions for.
fn saturating_intrinsic(float: Expr, to: Scalar) -> Expr {
    // LLVM 19's back end hangs on three lanes at -O0.
    let padded = float.padded();
    let name = if to.is_signed_int() { "llvm.fptosi.sat" } else { "llvm.fptoui.sat" };
    let result_type = to.with_lanes(padded.ty.lanes).ir_type(float.builder.context());
    let result = float.builder.intrinsic(name, &[result_type, padded.value.ty()], &[padded.value]);
    padded.with_as(result, to).swizzle(0..float.ty.lanes)
}

/// A saturating cast of any float, written out, because most back ends split `llvm.fptosi.sat` into lanes.
///
/// The least integer is zero or a power of two, so a float can be clamped to it exactly. The greatest is one
/// less than a power of two. If the float cannot hold that, it is compared with the power, and the integer is
/// selected.
fn clamp_and_cast(float: Expr, to: Scalar) -> Expr {
    // NaN must give zero. For an unsigned type, the clamp does that.
    let number = if to.is_signed_int() { zero_if_nan(float) } else { float };
    let clamped_below = number.at_least(to.least());
    if to.precision() <= float.ty.scalar.precision() {
        return clamped_below.at_most(to.greatest()).convert(to);
    }
    let overflows = float.ge(to.greatest() + 1);
    let greatest = clamped_below.convert(to).like(to.greatest());
    overflows.select(greatest, clamped_below.convert(to))
}

/// Converts a vector of `float` through `int`, where that is quicker than LLVM's casts: x86's instructions
/// can round to nearest as they convert, and give `INT_MIN` for NaN and for all that is out of range.
fn convert_with_x86_instructions<'a>(float: Expr<'a>, conversion: &Conversion) -> Option<Expr<'a>> {
    let to = conversion.to.scalar;
    let to_nearest = conversion.rounding == Rounding::NearestEven;
    let fits_int = to.precision() <= Int.precision();
    let pays = conversion.saturates || to_nearest;
    if !(fits_int && pays && x86::converts_floats(float)) {
        return None;
    }
    let operand = if to_nearest { float } else { round_before_cast(float, conversion.rounding) };
    let to_ints = |floats| x86::floats_to_ints(floats, to_nearest);
    if !conversion.saturates {
        return Some(to_ints(operand).convert(to));
    }
    // `INT_MIN` is right for what is too small, so only NaN and what is too large need care.
    Some(match to {
        // Flipping every bit makes `INT_MAX` of it.
        Int => to_ints(zero_if_nan(operand)) ^ float.ge(Int.greatest() + 1).to_mask(Int),
        // In this order the minimum keeps NaN, whose `INT_MIN` then saturates to zero.
        UChar | UShort => to_ints(operand.like(to.greatest()).at_most(operand)).saturate(to),
        _ => to_ints(zero_if_nan(operand).at_most(to.greatest())).saturate(to),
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
