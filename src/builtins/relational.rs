//! The relational functions.

use inkwell::FloatPredicate::{self, *};

use super::overload::{numbers, returns, uniform};
use super::site::Site;
use super::spir;
use super::table::Builtin;
use crate::emit::expr::Expr;
use crate::signature::Scalar::*;
use crate::signature::{Signature, SourceType};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("isequal isnotequal isgreater isgreaterequal isless islessequal", test::<2>, compare)
        .unless(spir::may_classify),
    Builtin::new("islessgreater isordered isunordered", test::<2>, compare).unless(spir::may_classify),
    Builtin::new("isfinite", test::<1>, |x| classify(x, |magnitude, infinity| magnitude.lt(infinity))),
    Builtin::new("isinf", test::<1>, |x| classify(x, |magnitude, infinity| magnitude.eq(infinity))),
    Builtin::new("isnan", test::<1>, |x| classify(x, |magnitude, infinity| magnitude.gt(infinity))),
    Builtin::new("isnormal", test::<1>, is_normal),
    Builtin::new("signbit", test::<1>, |x| to_result(x, x[0].sign_bit())),
    Builtin::new("any", signed_integers, any).unless(spir::tests_two_lanes),
    Builtin::new("all", signed_integers, all).unless(spir::tests_two_lanes),
    Builtin::new("bitselect", three_alike, bitselect),
    Builtin::new("select", two_and_mask, select),
];

/// `COUNT` floats of one type. They give an `int`, or a vector of integers as wide as their lanes.
pub fn test<const COUNT: usize>(signature: &Signature) -> Option<SourceType> {
    let ty = uniform::<COUNT>(signature)?;
    let element = if ty.is_vector() { ty.scalar.signed() } else { Int };
    returns(element.with_lanes(ty.lanes), ty.scalar.is_float())
}

/// A scalar or vector of signed integers, which gives one `int`.
pub fn signed_integers(signature: &Signature) -> Option<SourceType> {
    let ty = uniform::<1>(signature)?;
    returns(Int.with_lanes(1), ty.scalar.is_signed_int())
}

pub fn three_alike(signature: &Signature) -> Option<SourceType> {
    uniform::<3>(signature).map(SourceType::Numeric)
}

/// Two numbers of one type, then integers with as many lanes of the same width.
fn two_and_mask(signature: &Signature) -> Option<SourceType> {
    let [a, b, mask] = numbers(signature)?;
    let mask_fits =
        mask.scalar.is_integer() && mask.lanes == a.lanes && mask.scalar.bits() == a.scalar.bits();
    returns(a, a == b && mask_fits)
}

/// A condition as the call's result. True is 1 in a scalar, and -1 in a vector.
fn to_result<'a>(site: Site<'a>, condition: Expr<'a>) -> Expr<'a> {
    if condition.ty.is_vector() {
        condition.to_mask(site.result_type().scalar)
    } else {
        condition.convert(Int)
    }
}

/// The `fcmp` predicate for the name of a builtin.
pub fn predicate(comparison: &str) -> FloatPredicate {
    match comparison {
        "isequal" => OEQ,
        "isnotequal" => UNE,
        "isgreater" => OGT,
        "isgreaterequal" => OGE,
        "isless" => OLT,
        "islessequal" => OLE,
        "islessgreater" => ONE,
        "isordered" => ORD,
        "isunordered" => UNO,
        _ => unreachable!("{comparison} is no comparison"),
    }
}

fn compare(site: Site) -> Expr {
    to_result(site, site[0].promoted().compare_floats(predicate(site.name()), site[1].promoted()))
}

/// Applies `test` to the bits of the argument's magnitude and those of infinity, as integers. That works for
/// `half` on every target, and whether or not a device flushes subnormal numbers.
fn classify<'a>(site: Site<'a>, test: impl FnOnce(Expr<'a>, Expr<'a>) -> Expr<'a>) -> Expr<'a> {
    let bits = site[0].as_signed();
    let magnitude = bits & bits.ty.scalar.greatest();
    let infinity = site[0].like(f64::INFINITY).as_signed();
    to_result(site, test(magnitude, infinity))
}

fn is_normal(site: Site) -> Expr {
    let least_normal = site[0].like(site[0].ty.scalar.least_normal()).as_signed();
    classify(site, |magnitude, infinity| magnitude.ge(least_normal) & magnitude.lt(infinity))
}

fn bitselect<'a>(site: Site<'a>) -> Expr<'a> {
    let bits_of = |operand: Expr<'a>| as_one_integer(site, operand).unwrap_or_else(|| operand.as_unsigned());
    let (if_clear, if_set, mask) = (bits_of(site[0]), bits_of(site[1]), bits_of(site[2]));
    (if_clear ^ ((if_clear ^ if_set) & mask)).reinterpret(site[0].ty)
}

/// A vector's lanes are chosen by the mask's top bits, and a scalar by whether the mask is zero.
fn select(site: Site) -> Expr {
    let (if_false, if_true, mask) = (site[0], site[1], site[2]);
    let condition = if mask.ty.is_vector() { mask.sign_bit() } else { mask.ne(0) };
    condition.select(if_true, if_false)
}

fn any(site: Site) -> Expr {
    let signs = SignBits::collect(site, |a, b| a | b);
    to_result(site, signs.bits.ne(0))
}

fn all(site: Site) -> Expr {
    let signs = SignBits::collect(site, |a, b| a & b);
    to_result(site, signs.bits.eq(signs.all_set))
}

/// On a CPU, a vector of up to 64 bits as one integer, with which a loop can be vectorised.
fn as_one_integer<'a>(site: Site<'a>, vector: Expr<'a>) -> Option<Expr<'a>> {
    if !site.has_cpu_vectors() {
        return None;
    }
    let total_bits = vector.bits() * vector.ty.lanes;
    let integer = [UChar, UShort, UInt, ULong].into_iter().find(|integer| integer.bits() == total_bits)?;
    Some(vector.reinterpret(integer.with_lanes(1)))
}

/// The sign bits of a vector's lanes, in one integer.
struct SignBits<'a> {
    bits: Expr<'a>,
    /// What `bits` is if every lane is negative.
    all_set: Expr<'a>,
}

impl<'a> SignBits<'a> {
    /// Those of the call's argument. Where it is quicker, lanes are first merged with `combine`.
    fn collect(site: Site<'a>, combine: fn(Expr<'a>, Expr<'a>) -> Expr<'a>) -> Self {
        /// Beyond this, registers are quicker to combine than to pack.
        const MAX_BYTES: u32 = 32;
        let (builder, argument) = (site.builder, site[0]);
        // A loop that combines two wide lanes is vectorised better than one that tests them together.
        let has_two_wide_lanes = argument.ty.lanes == 2 && argument.bits() >= 32;
        let reduces_to_scalar = !site.has_cpu_vectors() || has_two_wide_lanes;
        let mut vector = if reduces_to_scalar { argument.reduce(combine) } else { argument.padded() };
        while vector.ty.size() > MAX_BYTES {
            vector = vector.fold(combine);
        }

        let sign_mask = vector.like(vector.ty.scalar.least());
        if let (Some(integer), Some(all_set)) =
            (as_one_integer(site, vector), as_one_integer(site, sign_mask))
        {
            return Self { bits: integer & all_set, all_set };
        }
        if !vector.ty.is_vector() {
            return Self { bits: vector & sign_mask, all_set: sign_mask };
        }
        // This cast of a comparison is one instruction, such as x86's `movmsk`.
        let bit_for_each_lane = builder.bitcast(vector.sign_bit().value, builder.int_type(vector.ty.lanes));
        let all_set = site.constant(Int.with_lanes(1), (1 << vector.ty.lanes) - 1);
        Self { bits: all_set.with(builder.resize(bit_for_each_lane, all_set.value.ty(), false)), all_set }
    }
}
