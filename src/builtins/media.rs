//! `cl_amd_media_ops` and `cl_amd_media_ops2`, as their specifications' formulas. AMDGPU's back end finds its
//! own instruction for most of them.

use super::integer::abs_diff;
use super::overload::{numbers, returns, uniform};
use super::site::Site;
use super::table::Builtin;
use crate::emit::expr::Expr;
use crate::signature::Scalar::*;
use crate::signature::{Signature, SourceType};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("amd_bitalign", uints::<3>, |x| align(x, x[2] & 31)),
    Builtin::new("amd_bytealign", uints::<3>, |x| align(x, (x[2] & 3) * 8)),
    Builtin::new("amd_lerp", uints::<3>, |x| {
        let mean = |index| (field(x[0], 8, index) + field(x[1], 8, index) + (field(x[2], 8, index) & 1)) >> 1;
        sum(4, |index| mean(index) << (8 * index))
    }),
    Builtin::new(
        "amd_pack",
        |signature| returns(UInt.with_lanes(1), numbers(signature)? == [Float.with_lanes(4)]),
        // As with a cast, a number that no `uint` holds gives some value.
        |x| sum(4, |index| (x[0].lane(index).convert(UInt).freeze() & 255) << (8 * index)),
    ),
    Builtin::new(
        "amd_unpack0 amd_unpack1 amd_unpack2 amd_unpack3",
        |signature| Some(SourceType::Numeric(Float.with_lanes(uints::<1>(signature)?.as_numeric()?.lanes))),
        |x| {
            field(x[0], 8, x.name()["amd_unpack".len()..].parse().expect("the name ends in a digit"))
                .convert(Float)
        },
    ),
    Builtin::new("amd_sad", uints::<3>, |x| x[2] + differences(x[0], x[1], 8)),
    Builtin::new("amd_sadhi", uints::<3>, |x| x[2] + (differences(x[0], x[1], 8) << 16)),
    Builtin::new("amd_sadw", uints::<3>, |x| x[2] + differences(x[0], x[1], 16)),
    Builtin::new("amd_sadd", uints::<3>, |x| x[2] + differences(x[0], x[1], 32)),
    Builtin::new("amd_msad", uints::<3>, |x| x[2] + masked_differences(x[0], x[1])),
    Builtin::new(
        "amd_sad4",
        |signature| {
            returns(UInt.with_lanes(1), numbers(signature)? == [4, 4, 1].map(|lanes| UInt.with_lanes(lanes)))
        },
        |x| x[2] + differences(x[0], x[1], 8).sum(),
    ),
    Builtin::new("amd_qsad", windows, |x| slide(x, |window, other| differences(window, other, 8))),
    Builtin::new("amd_mqsad", windows, |x| slide(x, masked_differences)),
    Builtin::new("amd_bfm", uints::<2>, |x| ((x[0].like(1) << (x[0] & 31)) - 1) << (x[1] & 31)),
    Builtin::new("amd_bfe", extraction, |x| {
        let (shifted, width) = (x[0] >> (x[1] & 31), x[2] & 31);
        let unused = -width & 31;
        width.ne(0).select(shifted << unused >> unused, 0)
    }),
    Builtin::new("amd_min3", words, |x| x[0].min(x[1]).min(x[2])),
    Builtin::new("amd_max3", words, |x| x[0].max(x[1]).max(x[2])),
    Builtin::new("amd_median3", words, |x| x[0].min(x[1]).max(x[0].max(x[1]).min(x[2]))),
];

fn uints<const COUNT: usize>(signature: &Signature) -> Option<SourceType> {
    uniform::<COUNT>(signature).and_then(|ty| returns(ty, ty.scalar == UInt))
}

fn words(signature: &Signature) -> Option<SourceType> {
    uniform::<3>(signature).and_then(|ty| returns(ty, ty.scalar.bits() == 32))
}

fn windows(signature: &Signature) -> Option<SourceType> {
    let [bytes, other, sums] = numbers(signature)?;
    returns(sums, bytes == sums && sums.scalar == ULong && other == UInt.with_lanes(sums.lanes))
}

fn extraction(signature: &Signature) -> Option<SourceType> {
    let [base, offset, width] = numbers(signature)?;
    returns(base, matches!(base.scalar, Int | UInt) && [offset, width] == [UInt.with_lanes(base.lanes); 2])
}

/// The low half of the first two arguments, joined and shifted right by less than 32.
fn align<'a>(x: Site<'a>, shift: Expr<'a>) -> Expr<'a> {
    ((x[0].convert(ULong) << 32 | x[1].convert(ULong)) >> shift.convert(ULong)).convert(UInt)
}

/// Field number `index` of a word that is cut into fields of `bits`.
fn field(word: Expr, bits: u32, index: u32) -> Expr {
    (word >> (bits * index)) & ((1u64 << bits) - 1)
}

fn sum<'a>(count: u32, term: impl Fn(u32) -> Expr<'a>) -> Expr<'a> {
    (1..count).fold(term(0), |total, index| total + term(index))
}

/// The sum of the absolute differences of two words' fields.
fn differences<'a>(a: Expr<'a>, b: Expr<'a>, bits: u32) -> Expr<'a> {
    sum(32 / bits, |index| abs_diff(field(a, bits, index), field(b, bits, index)))
}

/// The same for bytes, without those in which `b` is zero.
fn masked_differences<'a>(a: Expr<'a>, b: Expr<'a>) -> Expr<'a> {
    sum(4, |index| field(b, 8, index).ne(0).select(abs_diff(field(a, 8, index), field(b, 8, index)), 0))
}

/// Compares four bytes at each of four places in the first argument, and adds to the third's 16-bit fields.
fn slide<'a>(x: Site<'a>, compare: fn(Expr<'a>, Expr<'a>) -> Expr<'a>) -> Expr<'a> {
    sum(4, |index| {
        let window = (x[0] >> (8 * index)).convert(UInt);
        ((field(x[2], 16, index) + compare(window, x[1]).convert(ULong)) & 0xffff) << (16 * index)
    })
}
