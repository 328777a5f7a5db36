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
    Builtin::new("amd_lerp", uints::<3>, average_bytes),
    Builtin::new("amd_pack", float4_to_uint, pack),
    Builtin::new("amd_unpack0 amd_unpack1 amd_unpack2 amd_unpack3", uints_to_floats, unpack),
    Builtin::new("amd_sad", uints::<3>, |x| x[2] + differences(x[0], x[1], 8)),
    Builtin::new("amd_sadhi", uints::<3>, |x| x[2] + (differences(x[0], x[1], 8) << 16)),
    Builtin::new("amd_sadw", uints::<3>, |x| x[2] + differences(x[0], x[1], 16)),
    Builtin::new("amd_sadd", uints::<3>, |x| x[2] + differences(x[0], x[1], 32)),
    Builtin::new("amd_msad", uints::<3>, |x| x[2] + masked_differences(x[0], x[1])),
    Builtin::new("amd_sad4", two_uint4_and_uint, |x| x[2] + differences(x[0], x[1], 8).sum()),
    Builtin::new("amd_qsad", ulong_uint_ulong, |x| compare_windows(x, |a, b| differences(a, b, 8))),
    Builtin::new("amd_mqsad", ulong_uint_ulong, |x| compare_windows(x, masked_differences)),
    Builtin::new("amd_bfm", uints::<2>, |x| ((x[0].like(1) << (x[0] & 31)) - 1) << (x[1] & 31)),
    Builtin::new("amd_bfe", extraction, extract),
    Builtin::new("amd_min3", words, |x| x[0].min(x[1]).min(x[2])),
    Builtin::new("amd_max3", words, |x| x[0].max(x[1]).max(x[2])),
    Builtin::new("amd_median3", words, |x| x[0].min(x[1]).max(x[0].max(x[1]).min(x[2]))),
];

fn uints<const COUNT: usize>(signature: &Signature) -> Option<SourceType> {
    let ty = uniform::<COUNT>(signature)?;
    returns(ty, ty.scalar == UInt)
}

/// Three of `int`, `uint` or `float`.
fn words(signature: &Signature) -> Option<SourceType> {
    let ty = uniform::<3>(signature)?;
    returns(ty, ty.scalar.bits() == 32)
}

fn float4_to_uint(signature: &Signature) -> Option<SourceType> {
    returns(UInt.with_lanes(1), numbers(signature)? == [Float.with_lanes(4)])
}

fn uints_to_floats(signature: &Signature) -> Option<SourceType> {
    let [ty] = numbers(signature)?;
    returns(Float.with_lanes(ty.lanes), ty.scalar == UInt)
}

fn two_uint4_and_uint(signature: &Signature) -> Option<SourceType> {
    let (uint4, uint) = (UInt.with_lanes(4), UInt.with_lanes(1));
    returns(uint, numbers(signature)? == [uint4, uint4, uint])
}

fn ulong_uint_ulong(signature: &Signature) -> Option<SourceType> {
    let [bytes, other, sums] = numbers(signature)?;
    returns(sums, bytes == sums && sums.scalar == ULong && other == UInt.with_lanes(sums.lanes))
}

/// `intn` or `uintn`, then an offset and a width as `uintn`.
fn extraction(signature: &Signature) -> Option<SourceType> {
    let [base, offset, width] = numbers(signature)?;
    returns(base, matches!(base.scalar, Int | UInt) && [offset, width] == [UInt.with_lanes(base.lanes); 2])
}

/// The low half of the first two arguments, joined and shifted right by less than 32.
fn align<'a>(site: Site<'a>, shift: Expr<'a>) -> Expr<'a> {
    let joined = (site[0].convert(ULong) << 32) | site[1].convert(ULong);
    (joined >> shift.convert(ULong)).convert(UInt)
}

/// The mean of each pair of bytes. The low bit of the third argument's byte says whether it is rounded up.
fn average_bytes(site: Site) -> Expr {
    sum(4, |index| {
        let total = field(site[0], 8, index) + field(site[1], 8, index);
        let rounds_up = field(site[2], 8, index) & 1;
        ((total + rounds_up) >> 1) << (8 * index)
    })
}

/// Four floats as the bytes of a `uint`. As with a cast, a number that no `uint` holds gives some value.
fn pack(site: Site) -> Expr {
    sum(4, |index| {
        let byte = site[0].lane(index).convert(UInt).freeze() & 0xff;
        byte << (8 * index)
    })
}

/// The byte that the builtin's name ends in, as a float.
fn unpack(site: Site) -> Expr {
    let index = site.name().trim_start_matches("amd_unpack").parse().expect("the name ends in a digit");
    field(site[0], 8, index).convert(Float)
}

/// Extracts a bit field. The type of the first argument decides whether its sign is extended.
fn extract(site: Site) -> Expr {
    let shifted = site[0] >> (site[1] & 31);
    let width = site[2] & 31;
    let bits_above = -width & 31;
    width.ne(0).select((shifted << bits_above) >> bits_above, 0)
}

/// Field number `index` of a word that is cut into fields of `bits`.
fn field(word: Expr, bits: u32, index: u32) -> Expr {
    (word >> (bits * index)) & ((1u64 << bits) - 1)
}

/// `term(0) + ... + term(count - 1)`.
fn sum<'a>(count: u32, term: impl Fn(u32) -> Expr<'a>) -> Expr<'a> {
    let mut total = term(0);
    for index in 1..count {
        total = total + term(index);
    }
    total
}

/// The sum of the absolute differences of two words' fields.
fn differences<'a>(a: Expr<'a>, b: Expr<'a>, bits: u32) -> Expr<'a> {
    sum(32 / bits, |index| abs_diff(field(a, bits, index), field(b, bits, index)))
}

/// The same for bytes, without those in which `b` is zero.
fn masked_differences<'a>(a: Expr<'a>, b: Expr<'a>) -> Expr<'a> {
    sum(4, |index| {
        let counts = field(b, 8, index).ne(0);
        counts.select(abs_diff(field(a, 8, index), field(b, 8, index)), 0)
    })
}

/// Compares the second argument with the four bytes at each of four offsets in the first, and adds each
/// result to one of the third's 16-bit fields.
fn compare_windows<'a>(site: Site<'a>, compare: fn(Expr<'a>, Expr<'a>) -> Expr<'a>) -> Expr<'a> {
    let (bytes, pattern, accumulators) = (site[0], site[1], site[2]);
    sum(4, |index| {
        let window = (bytes >> (8 * index)).convert(UInt);
        let accumulated = field(accumulators, 16, index) + compare(window, pattern).convert(ULong);
        (accumulated & 0xffff) << (16 * index)
    })
}
