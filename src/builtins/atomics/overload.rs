//! The overloads of the atomic functions and the fences.

use crate::builtins::overload::{number, numbers, parameters, pointee, pointer, returns};
use crate::signature::Scalar::{Bool, Int, UInt};
use crate::signature::{Numeric, Signature, SourceType};

/// `atomic_flag`
pub const ATOMIC_FLAG: Numeric = Numeric { scalar: Int, lanes: 1 };
/// `cl_mem_fence_flags`
pub const FENCE_FLAGS: Numeric = Numeric { scalar: UInt, lanes: 1 };

/// An OpenCL C 1.x function: a pointer to a plain number, and `OPERANDS` such numbers.
pub fn plain<const OPERANDS: usize>(signature: &Signature) -> Option<SourceType> {
    let (address, operands) = signature.parameters.split_first()?;
    let ty = pointee(address)?;
    let takes_floats = signature.name.ends_with("_xchg");
    let type_fits = !ty.is_vector() && ty.scalar.bits() >= 32 && (ty.scalar.is_integer() || takes_floats);
    let operands_fit =
        operands.len() == OPERANDS && operands.iter().all(|operand| number(operand) == Some(ty));
    returns(ty, type_fits && operands_fit)
}

/// The type of a C11 function's atomic object, and the operands that follow the pointer to it. After those,
/// an `_explicit` form has `orders` of `memory_order`, and may have a `memory_scope`.
pub fn c11_object_and_operands(signature: &Signature, orders: usize) -> Option<(Numeric, &[SourceType])> {
    let (address, rest) = signature.parameters.split_first()?;
    let SourceType::Atomic(scalar) = pointer(address)?.pointee else { return None };
    let operand_count = rest.iter().take_while(|ty| !ty.is_enumeration()).count();
    let (operands, options) = rest.split_at(operand_count);

    let option_counts = if signature.name.ends_with("_explicit") { orders..=orders + 1 } else { 0..=0 };
    let option_names = std::iter::repeat_n("memory_order", orders).chain(["memory_scope"]);
    let options_fit = option_counts.contains(&options.len()) && are_named(options, option_names);
    (options_fit && scalar.bits() >= 16).then_some((scalar.with_lanes(1), operands))
}

fn are_named<'n>(types: &[SourceType], names: impl IntoIterator<Item = &'n str>) -> bool {
    types.iter().zip(names).all(|(ty, expected)| matches!(ty, SourceType::Named(name) if name == expected))
}

/// No operand, and the object's value as the result.
pub fn loads(signature: &Signature) -> Option<SourceType> {
    let (ty, operands) = c11_object_and_operands(signature, 1)?;
    returns(ty, operands.is_empty())
}

/// One operand, and the object's old value as the result. An `atomic_uintptr_t` takes a `ptrdiff_t`, so the
/// operand's signedness may differ.
pub fn exchanges(signature: &Signature) -> Option<SourceType> {
    let (ty, [operand]) = c11_object_and_operands(signature, 1)? else { return None };
    let operand = number(operand)?;
    let is_alike =
        operand.scalar.bits() == ty.scalar.bits() && operand.scalar.is_float() == ty.scalar.is_float();
    returns(ty, !operand.is_vector() && is_alike)
}

pub fn integer_exchanges(signature: &Signature) -> Option<SourceType> {
    let ty = exchanges(signature)?.as_numeric()?;
    returns(ty, ty.scalar.is_integer())
}

/// One operand, and no result.
pub fn stores(signature: &Signature) -> Option<SourceType> {
    exchanges(signature).map(|_| SourceType::Void)
}

/// A pointer to the expected value, and the new one. There is an order for success, and one for failure.
pub fn compare_exchanges(signature: &Signature) -> Option<SourceType> {
    let (ty, [expected, new]) = c11_object_and_operands(signature, 2)? else { return None };
    returns(Bool.with_lanes(1), pointee(expected)? == ty && number(new)? == ty)
}

fn takes_atomic_flag(signature: &Signature) -> bool {
    loads(signature) == Some(SourceType::Numeric(ATOMIC_FLAG))
}

pub fn flag_tests(signature: &Signature) -> Option<SourceType> {
    returns(Bool.with_lanes(1), takes_atomic_flag(signature))
}

pub fn flag_clears(signature: &Signature) -> Option<SourceType> {
    takes_atomic_flag(signature).then_some(SourceType::Void)
}

/// `void f(cl_mem_fence_flags)`.
pub fn flags(signature: &Signature) -> Option<SourceType> {
    (numbers(signature)? == [FENCE_FLAGS]).then_some(SourceType::Void)
}

pub fn flags_order_and_scope(signature: &Signature) -> Option<SourceType> {
    let [flags, options @ ..] = parameters::<3>(signature)?;
    let is_member = number(flags)? == FENCE_FLAGS && are_named(options, ["memory_order", "memory_scope"]);
    is_member.then_some(SourceType::Void)
}

/// `cl_mem_fence_flags f(void *)`.
pub fn any_pointer(signature: &Signature) -> Option<SourceType> {
    let [address] = parameters(signature)?;
    returns(FENCE_FLAGS, pointer(address)?.pointee == SourceType::Void)
}
