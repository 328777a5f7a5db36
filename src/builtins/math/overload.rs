//! The families of overloads in the math chapter. Here `floatn` is a scalar or vector of any floating-point
//! type.

use super::mode::is_fast_variant;
use crate::builtins::overload::{bounded, floats, number, numbers, pointee, returns};
use crate::signature::Scalar::{Double, Float, Half, Int, UInt, ULong, UShort};
use crate::signature::{Numeric, Signature, SourceType};

/// `COUNT` floats of one type. The `half_` and `native_` variants take only `float`.
pub fn plain<const COUNT: usize>(signature: &Signature) -> Option<SourceType> {
    let ty = floats::<COUNT>(signature)?.as_numeric()?;
    returns(ty, ty.scalar == Float || !is_fast_variant(&signature.name))
}

/// `(floatn, floatn)` or `(floatn, float)`, as for `fmax`.
pub fn with_bound(signature: &Signature) -> Option<SourceType> {
    let ty = bounded::<2>(signature)?.as_numeric()?;
    returns(ty, ty.scalar.is_float())
}

/// As many lanes of `int`.
fn ints_like(ty: Numeric) -> Numeric {
    Int.with_lanes(ty.lanes)
}

/// `(floatn, intn)`, as for `pown`.
pub fn with_ints(signature: &Signature) -> Option<SourceType> {
    let [x, count] = numbers(signature)?;
    returns(x, x.scalar.is_float() && count == ints_like(x))
}

/// `(floatn, intn)` or `(floatn, int)`, as for `ldexp`.
pub fn with_ints_or_int(signature: &Signature) -> Option<SourceType> {
    let [x, count] = numbers(signature)?;
    returns(x, x.scalar.is_float() && [ints_like(x), Int.with_lanes(1)].contains(&count))
}

/// `intn f(floatn)`, as for `ilogb`.
pub fn to_ints(signature: &Signature) -> Option<SourceType> {
    let [x] = numbers(signature)?;
    returns(ints_like(x), x.scalar.is_float())
}

/// An unsigned integer that gives the float of its width, as for `nan`.
pub fn from_payload(signature: &Signature) -> Option<SourceType> {
    let [code] = numbers(signature)?;
    let float = match code.scalar {
        UShort => Half,
        UInt => Float,
        ULong => Double,
        _ => return None,
    };
    returns(float.with_lanes(code.lanes), true)
}

/// `count` floats of one type, then a pointer to a second result, whose type `stored` derives from theirs.
fn storing(signature: &Signature, count: usize, stored: fn(Numeric) -> Numeric) -> Option<SourceType> {
    let (pointer, operands) = signature.parameters.split_last()?;
    let x = number(operands.first()?)?;
    let are_alike = operands.len() == count && operands.iter().all(|operand| number(operand) == Some(x));
    returns(x, are_alike && x.scalar.is_float() && pointee(pointer) == Some(stored(x)))
}

/// `(floatn, floatn *)`, as for `modf`.
pub fn storing_floats(signature: &Signature) -> Option<SourceType> {
    storing(signature, 1, |x| x)
}

/// `COUNT` of `floatn`, then `intn *`, as for `frexp`.
pub fn storing_ints<const COUNT: usize>(signature: &Signature) -> Option<SourceType> {
    storing(signature, COUNT, ints_like)
}
