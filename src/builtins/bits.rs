//! `cl_khr_extended_bit_ops` and `cl_khr_integer_dot_product`.

use super::overload::{integers, numbers, returns};
use super::site::Site;
use super::table::Builtin;
use crate::emit::expr::Expr;
use crate::llvm::Family;
use crate::signature::Scalar::{self, *};
use crate::signature::{Numeric, Signature, SourceType};

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("bit_reverse", integers::<1>, reverse),
    Builtin::new("bitfield_insert", insertion, insert),
    Builtin::new("bitfield_extract_signed", |signature| extraction(signature, Scalar::signed), extract),
    Builtin::new("bitfield_extract_unsigned", |signature| extraction(signature, Scalar::unsigned), extract),
    Builtin::new("dot dot_4x8packed_*", |signature| dot_product(signature, 2), dot),
    Builtin::new(
        "dot_acc_sat dot_acc_sat_4x8packed_*",
        |signature| dot_product(signature, 3),
        |x| dot(x).add_sat(x[2]),
    ),
];

const UINT: Numeric = Numeric { scalar: UInt, lanes: 1 };

fn reverse(site: Site) -> Expr {
    if site.family() != Family::Spir {
        return site[0].intrinsic("llvm.bitreverse", &[]);
    }
    // A SPIR-V kernel has that instruction only with an extension. This swaps neighbouring groups of 1, 2, 4
    // and more bits, in a form that the optimiser does not turn back into the intrinsic.
    let mut bits = site[0].as_unsigned();
    for step in 0..bits.bits().ilog2() {
        let group_bits = 1u32 << step;
        // A product with this copies the low group of each pair into the high one.
        let to_both_groups = (1u64 << group_bits) + 1;
        // 0x5555..., 0x3333..., 0x0f0f... and so on.
        let low_groups = u64::MAX / to_both_groups;
        let differences = ((bits >> group_bits) ^ bits) & low_groups;
        bits = bits ^ (differences * to_both_groups);
    }
    bits
}

/// `(T base, T insert, uint offset, uint count)`.
fn insertion(signature: &Signature) -> Option<SourceType> {
    let [base, insert, offset, count] = numbers(signature)?;
    returns(base, base.scalar.is_integer() && [insert, offset, count] == [base, UINT, UINT])
}

/// `(T base, uint offset, uint count)`. `with_signedness` gives the result's element from that of `T`.
fn extraction(signature: &Signature, with_signedness: fn(Scalar) -> Scalar) -> Option<SourceType> {
    let [base, offset, count] = numbers(signature)?;
    let result = with_signedness(base.scalar).with_lanes(base.lanes);
    returns(result, base.scalar.is_integer() && [offset, count] == [UINT; 2])
}

/// A `uint` as a count for shifting `shifted`, modulo its width. So `-n` gives `width - n`, and no shift is
/// poison, even for an empty field that starts past the last bit.
fn shift_count<'a>(count: Expr<'a>, shifted: Expr<'a>) -> Expr<'a> {
    (count & (shifted.bits() - 1)).convert(shifted.ty.scalar)
}

fn insert(site: Site) -> Expr {
    let (base, inserted, count) = (site[0], site[1], site[3]);
    let offset = shift_count(site[2], base);
    let count_ones = offset.as_unsigned().like(-1) >> shift_count(-count, base);
    let field_mask = count.ne(0).select(count_ones << offset, 0);
    base ^ ((base ^ (inserted << offset)) & field_mask)
}

/// Shifts the field to the top and down again. The result's type decides whether that extends the sign.
fn extract(site: Site) -> Expr {
    let base = site[0].bitcast(site.result_type().scalar);
    let (offset, count) = (site[1], site[2]);
    let at_top = base << shift_count(-(offset + count), base);
    let field = at_top >> shift_count(-count, base);
    count.ne(0).select(field, 0)
}

/// The vectors that a dot product multiplies. A packed form has them in its name, and takes `uint`s.
fn factor_types(signature: &Signature) -> Option<[Numeric; 2]> {
    let [first, second, ..] = signature.parameters.as_slice() else { return None };
    let given = [first.as_numeric()?, second.as_numeric()?];
    let Some((_, suffix)) = signature.name.split_once("_4x8packed_") else {
        return given.iter().all(|ty| ty.lanes == 4 && ty.scalar.bits() == 8).then_some(given);
    };
    let scalars = match suffix {
        "uu_uint" => [UChar, UChar],
        "ss_int" => [Char, Char],
        "us_int" => [UChar, Char],
        "su_int" => [Char, UChar],
        _ => return None,
    };
    (given == [UINT; 2]).then(|| scalars.map(|scalar| scalar.with_lanes(4)))
}

/// Two factors, and an accumulator if `count` is 3. The result is signed if either factor is.
fn dot_product(signature: &Signature, count: usize) -> Option<SourceType> {
    let is_signed = factor_types(signature)?.iter().any(|ty| ty.scalar == Char);
    let result = if is_signed { Int.with_lanes(1) } else { UINT };
    let is_accumulator = |ty: &SourceType| ty.as_numeric() == Some(result);
    returns(
        result,
        signature.parameters.len() == count && signature.parameters[2..].iter().all(is_accumulator),
    )
}

/// Four products of bytes cannot overflow 32 bits, so the sum is exact.
fn dot(site: Site) -> Expr {
    let [a_type, b_type] = factor_types(site.signature).expect("the row accepted them");
    let result = site.result_type().scalar;
    if site[0].ty.is_vector() {
        return (site[0].convert(result) * site[1].convert(result)).sum();
    }
    let a = unpack_bytes(site[0], a_type.scalar, result);
    let b = unpack_bytes(site[1], b_type.scalar, result);
    let mut sum = a[0] * b[0];
    for index in 1..4 {
        sum = sum + a[index] * b[index];
    }
    sum
}

/// The four `byte`s of a `uint`, each extended to `to`. Shifts leave a loop vectorisable, unlike a cast to a
/// vector.
fn unpack_bytes(word: Expr, byte: Scalar, to: Scalar) -> [Expr; 4] {
    let word = word.bitcast(if byte == Char { Int } else { UInt });
    [24, 16, 8, 0].map(|bits_above| ((word << bits_above) >> 24).bitcast(to))
}
