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

fn reverse(x: Site) -> Expr {
    if x.family() != Family::Spir {
        return x[0].intrinsic("llvm.bitreverse", &[]);
    }
    // A SPIR-V kernel has that instruction only with an extension. This swaps ever larger groups of
    // bits, in a form that the optimiser does not turn back into the intrinsic.
    (0..x[0].bits().ilog2()).map(|step| 1u32 << step).fold(x[0].as_unsigned(), |bits, size| {
        let differences = ((bits >> size) ^ bits) & (u64::MAX / ((1 << size) + 1));
        bits ^ (differences * ((1u64 << size) + 1))
    })
}

fn insertion(signature: &Signature) -> Option<SourceType> {
    let [base, insert, offset, count] = numbers(signature)?;
    returns(base, base.scalar.is_integer() && [insert, offset, count] == [base, UINT, UINT])
}

fn extraction(signature: &Signature, result: fn(Scalar) -> Scalar) -> Option<SourceType> {
    let [base, offset, count] = numbers(signature)?;
    returns(
        result(base.scalar).with_lanes(base.lanes),
        base.scalar.is_integer() && [offset, count] == [UINT; 2],
    )
}

/// A `uint` as a count for shifting `model`. It wraps, as an empty field may start past the last bit.
fn shift_count<'a>(count: Expr<'a>, model: Expr<'a>) -> Expr<'a> {
    (count & (model.bits() - 1)).convert(model.ty.scalar)
}

fn insert(x: Site) -> Expr {
    let (base, offset, count) = (x[0], shift_count(x[2], x[0]), x[3]);
    let ones = offset.as_unsigned().like(-1) >> shift_count(-count, base);
    let field = count.ne(0).select(ones << offset, 0);
    base ^ ((base ^ (x[1] << offset)) & field)
}

fn extract(x: Site) -> Expr {
    let (base, offset, count) = (x[0].bitcast(x.result_type().scalar), x[1], x[2]);
    let field = (base << shift_count(-(offset + count), base)) >> shift_count(-count, base);
    count.ne(0).select(field, 0)
}

/// The vectors that a dot product multiplies. A packed form has them in its name, and takes `uint`s.
fn factors(signature: &Signature) -> Option<[Numeric; 2]> {
    let given = [signature.parameters.first()?.as_numeric()?, signature.parameters.get(1)?.as_numeric()?];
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

fn dot_product(signature: &Signature, count: usize) -> Option<SourceType> {
    let is_signed = factors(signature)?.iter().any(|ty| ty.scalar == Char);
    let result = if is_signed { Int.with_lanes(1) } else { UINT };
    let accumulates = |ty: &SourceType| ty.as_numeric() == Some(result);
    returns(result, signature.parameters.len() == count && signature.parameters[2..].iter().all(accumulates))
}

fn dot(x: Site) -> Expr {
    let (types, sum) = (factors(x.signature).expect("the row accepted them"), x.result_type().scalar);
    let [a, b] = [0, 1].map(|index| {
        if x[index].ty.is_vector() {
            return vec![x[index].convert(sum)];
        }
        // Shifts, which unlike a cast to a vector leave a loop vectorisable.
        let packed = x[index].bitcast(if types[index].scalar == Char { Int } else { UInt });
        [24, 16, 8, 0].map(|above| (packed << above >> 24).bitcast(sum)).to_vec()
    });
    let products = a.into_iter().zip(b).map(|(a, b)| a * b);
    products.reduce(|sum, product| sum + product).expect("there are products").sum()
}
