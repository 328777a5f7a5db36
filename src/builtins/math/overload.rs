//! The families of overloads in the math chapter.

use super::mode::is_rough;
use crate::builtins::overload::{bounded, floats, number, numbers, pointee, returns};
use crate::signature::Scalar::{Double, Float, Half, Int, UInt, ULong, UShort};
use crate::signature::{Numeric, Signature, SourceType};

/// `COUNT` floats of one type. The `half_` and `native_` variants take only `float`.
pub fn plain<const COUNT: usize>(signature: &Signature) -> Option<SourceType> {
    let is_float = |result: &SourceType| result.as_numeric().is_some_and(|ty| ty.scalar == Float);
    floats::<COUNT>(signature).filter(|result| is_float(result) || !is_rough(&signature.name))
}

/// The second operand may be a scalar.
pub fn with_bound(signature: &Signature) -> Option<SourceType> {
    bounded::<2>(signature).filter(|result| result.as_numeric().is_some_and(|ty| ty.scalar.is_float()))
}

fn ints_like(ty: Numeric) -> Numeric {
    Int.with_lanes(ty.lanes)
}

pub fn with_ints(signature: &Signature) -> Option<SourceType> {
    let [x, count] = numbers(signature)?;
    returns(x, x.scalar.is_float() && count == ints_like(x))
}

pub fn with_ints_or_int(signature: &Signature) -> Option<SourceType> {
    let [x, count] = numbers(signature)?;
    returns(x, x.scalar.is_float() && [ints_like(x), Int.with_lanes(1)].contains(&count))
}

pub fn to_ints(signature: &Signature) -> Option<SourceType> {
    let [x] = numbers(signature)?;
    returns(ints_like(x), x.scalar.is_float())
}

pub fn from_payload(signature: &Signature) -> Option<SourceType> {
    let [code] = numbers(signature)?;
    let (_, float) =
        [(UShort, Half), (UInt, Float), (ULong, Double)].into_iter().find(|pair| pair.0 == code.scalar)?;
    returns(float.with_lanes(code.lanes), true)
}

/// `count` floats of one type, then a pointer to a second result.
fn storing(signature: &Signature, count: usize, stored: fn(Numeric) -> Numeric) -> Option<SourceType> {
    let (pointer, operands) = signature.parameters.split_last()?;
    let x = number(operands.first()?)?;
    let are_alike = operands.len() == count && operands.iter().all(|operand| number(operand) == Some(x));
    returns(x, are_alike && x.scalar.is_float() && pointee(pointer) == Some(stored(x)))
}

pub fn storing_floats(signature: &Signature) -> Option<SourceType> {
    storing(signature, 1, |x| x)
}

pub fn storing_ints<const COUNT: usize>(signature: &Signature) -> Option<SourceType> {
    storing(signature, COUNT, ints_like)
}
