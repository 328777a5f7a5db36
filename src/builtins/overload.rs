//! Families of overloads. Each maps a signature to its result type, or to none if it is not a member.

use crate::signature::{Numeric, Pointer, Scalar, Signature, SourceType};

pub type Overloads = fn(&Signature) -> Option<SourceType>;

/// The parameters, if there are `COUNT`.
pub fn parameters<const COUNT: usize>(signature: &Signature) -> Option<&[SourceType; COUNT]> {
    signature.parameters.as_slice().try_into().ok()
}

/// A scalar or vector of integers or floats.
pub fn number(ty: &SourceType) -> Option<Numeric> {
    ty.as_numeric().filter(|ty| ty.scalar.is_float() || ty.scalar.is_integer())
}

/// The parameters, if they are `COUNT` numbers.
pub fn numbers<const COUNT: usize>(signature: &Signature) -> Option<[Numeric; COUNT]> {
    let mut types = Vec::new();
    for parameter in &signature.parameters {
        types.push(number(parameter)?);
    }
    types.try_into().ok()
}

/// Whether `ty` is what `size_t` is on a target with 32-bit or 64-bit pointers.
pub fn is_size(ty: &SourceType) -> bool {
    matches!(ty, SourceType::Numeric(Numeric { scalar: Scalar::UInt | Scalar::ULong, lanes: 1 }))
}

pub fn pointer(ty: &SourceType) -> Option<&Pointer> {
    if let SourceType::Pointer(pointer) = ty { Some(pointer) } else { None }
}

/// The number that a pointer points to.
pub fn pointee(ty: &SourceType) -> Option<Numeric> {
    number(&pointer(ty)?.pointee)
}

/// The answer of a family of overloads: the type `result` if the signature `is_member`, and otherwise none.
pub fn returns(result: Numeric, is_member: bool) -> Option<SourceType> {
    is_member.then_some(SourceType::Numeric(result))
}

/// The type of `COUNT` parameters that all have the same one.
pub fn uniform<const COUNT: usize>(signature: &Signature) -> Option<Numeric> {
    let types = numbers::<COUNT>(signature)?;
    types.iter().all(|&ty| ty == types[0]).then_some(types[0])
}

/// `COUNT` parameters of one floating-point type, which is the result's too.
pub fn floats<const COUNT: usize>(signature: &Signature) -> Option<SourceType> {
    let ty = uniform::<COUNT>(signature)?;
    returns(ty, ty.scalar.is_float())
}

/// `COUNT` parameters of one integer type, which is the result's too.
pub fn integers<const COUNT: usize>(signature: &Signature) -> Option<SourceType> {
    let ty = uniform::<COUNT>(signature)?;
    returns(ty, ty.scalar.is_integer())
}

/// A number of any type, then bounds, as for `clamp`. They all have its type, or all its element's.
pub fn bounded<const COUNT: usize>(signature: &Signature) -> Option<SourceType> {
    let types = numbers::<COUNT>(signature)?;
    let all_are = |ty| types[1..].iter().all(|&bound| bound == ty);
    returns(types[0], all_are(types[0]) || all_are(types[0].scalar.with_lanes(1)))
}
