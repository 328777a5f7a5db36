//! Undoes a target's argument passing, so that a lowering sees source-level values.
//!
//! CPUs pass a vector as another type of at least its size (a `float2` as a `double` on x86-64),
//! as several integers, or behind a pointer, and may return one through an `sret` parameter. The
//! call's IR types say which, so no target's rules are repeated here.

use inkwell::context::ContextRef;

use super::types::{Numeric, Scalar, Signature, SourceType};
use crate::llvm::{Architecture, AttributeKind, Builder, Call, Family, Target, Type, Value, back_ends};

impl Scalar {
    /// That of each lane of `ty`. Integers count as unsigned.
    pub fn of_lanes(ty: Type) -> Option<Self> {
        Some(match ty.element_bits() {
            16 if ty.is_float() => Self::Half,
            32 if ty.is_float() => Self::Float,
            64 if ty.is_float() => Self::Double,
            1 => Self::Bool,
            8 => Self::UChar,
            16 => Self::UShort,
            32 => Self::UInt,
            64 => Self::ULong,
            _ => return None,
        })
    }
}

impl Numeric {
    /// None if OpenCL C has no such type. Integers count as unsigned.
    pub fn of_ir_type(ty: Type) -> Option<Self> {
        let has_valid_width = ty.lanes().is_none_or(|lanes| Self::VECTOR_WIDTHS.contains(&lanes));
        Some(Scalar::of_lanes(ty).filter(|_| has_valid_width)?.with_lanes(ty.lanes().unwrap_or(1)))
    }

    pub fn ir_type(self, context: ContextRef) -> Type {
        let make = if self.scalar.is_float() { Type::float } else { Type::int };
        let element = make(context, self.scalar.bits());
        if self.is_vector() { element.vector(self.lanes) } else { element }
    }

    /// `sizeof`, which is the alignment too.
    pub fn size(self) -> u32 {
        self.padded().lanes * self.scalar.bits() / 8
    }

    /// A vector of three takes the room of four.
    fn padded(self) -> Self {
        self.scalar.with_lanes(self.lanes.next_power_of_two())
    }
}

impl SourceType {
    /// `memory_order` or `memory_scope`.
    pub fn is_enumeration(&self) -> bool {
        matches!(self, Self::Named(name) if name.starts_with("memory_"))
    }
}

/// Reads a call's IR arguments in order, as the source-level values that they carry.
pub struct PassedArguments<'a, 'c> {
    call: Call<'c>,
    target: Target<'a>,
    values: Vec<Value<'c>>,
    next: usize,
}

/// One source-level argument, as the call passes it.
pub struct Passed<'a, 'c> {
    target: Target<'a>,
    /// The IR arguments that carry it. Only MIPS uses more than one.
    parts: Vec<Value<'c>>,
    /// None for a pointer or a handle, which is passed as it is.
    source: Option<Numeric>,
}

impl<'a, 'c> PassedArguments<'a, 'c> {
    pub fn of(call: Call<'c>, target: Target<'a>) -> Self {
        Self { call, target, values: call.arguments(), next: 0 }
    }

    /// The next IR argument, which for a scalar or a pointer is the source's.
    pub fn next_scalar(&mut self) -> Option<Value<'c>> {
        let value = *self.values.get(self.next)?;
        self.next += 1;
        Some(value)
    }

    /// None if the next argument cannot be a `source`.
    pub fn next(&mut self, source: &SourceType) -> Option<Passed<'a, 'c>> {
        let numeric = source.as_numeric();
        let parts = match numeric {
            Some(vector) if vector.is_vector() && self.target.architecture == Architecture::Mips => {
                self.next_registers(vector.size() * 8)?
            }
            _ => {
                let value = self.next_scalar()?;
                if !can_carry(self.target, value.ty(), source) {
                    return None;
                }
                vec![value]
            }
        };
        Some(Passed { target: self.target, parts, source: numeric })
    }

    /// MIPS passes a vector as `inreg` integers, after a plain one where it needs padding.
    fn next_registers(&mut self, bits: u32) -> Option<Vec<Value<'c>>> {
        if !self.call.has_argument_attribute(self.next as u32, AttributeKind::named("inreg")) {
            let padding = self.next_scalar()?;
            if !padding.is_undefined() {
                return None;
            }
        }
        let (mut parts, mut missing_bits) = (Vec::new(), bits);
        while missing_bits > 0 {
            let part = self.next_scalar().filter(|part| part.ty().is_int())?;
            missing_bits = missing_bits.checked_sub(part.ty().bits())?;
            parts.push(part);
        }
        parts.iter().all(|part| part.ty() == parts[0].ty()).then_some(parts)
    }
}

impl<'c> Passed<'_, 'c> {
    /// Emits what turns the IR arguments into the source-level value: nothing, a load, or a cast.
    pub fn unpack(&self, builder: &Builder<'c>) -> Value<'c> {
        let passed = builder.gather(&self.parts);
        let Some(source) = self.source else { return passed };
        let ty = source.ir_type(builder.context());
        if passed.ty() == ty {
            return passed;
        }
        if passed.ty().address_space().is_some() {
            return builder.load(ty, passed, memory_alignment(self.target, ty));
        }
        let padded = reinterpret(builder, self.target, passed, source.padded().ir_type(builder.context()));
        if padded.ty() == ty {
            padded
        } else {
            builder.shuffle(padded, padded.ty().poison(), 0..source.lanes)
        }
    }
}

/// A call whose IR types are known to fit a source signature.
pub struct SourceCall<'a, 'c> {
    call: Call<'c>,
    result: Option<Numeric>,
    target: Target<'a>,
    /// The `sret` argument.
    result_slot: Option<Value<'c>>,
    passed: Vec<Passed<'a, 'c>>,
}

impl<'a, 'c> SourceCall<'a, 'c> {
    /// None if the call does not fit. `result` is the source's result type; one that is no number is passed
    /// through as it is.
    pub fn new(
        call: Call<'c>,
        signature: &Signature,
        result: &SourceType,
        target: Target<'a>,
    ) -> Option<Self> {
        let mut arguments = PassedArguments::of(call, target);
        let has_result_slot = call.has_argument_attribute(0, AttributeKind::named("sret"));
        let result_slot = if has_result_slot { arguments.next_scalar() } else { None };
        let numeric_result = result.as_numeric();
        let result_fits = match result_slot {
            Some(slot) => {
                call.ty().is_void() && numeric_result.is_some() && can_carry(target, slot.ty(), result)
            }
            None => {
                // A vector may be passed behind a pointer, but it is never returned as one.
                let returns_number_as_pointer =
                    numeric_result.is_some() && call.ty().address_space().is_some();
                can_carry(target, call.ty(), result) && !returns_number_as_pointer
            }
        };
        let mut passed = Vec::new();
        for parameter in &signature.parameters {
            passed.push(arguments.next(parameter)?);
        }
        let has_extra_arguments = arguments.next_scalar().is_some();
        if !result_fits || has_extra_arguments {
            return None;
        }
        Some(Self { call, result: numeric_result, target, result_slot, passed })
    }

    /// The source-level arguments.
    pub fn arguments(&self, builder: &Builder<'c>) -> Vec<Value<'c>> {
        self.passed.iter().map(|passed| passed.unpack(builder)).collect()
    }

    /// Hands `result` over as the call would have. Returns what replaces the call's value.
    pub fn deliver(&self, builder: &Builder<'c>, result: Option<Value<'c>>) -> Option<Value<'c>> {
        let (Some(value), Some(numeric)) = (result, self.result) else { return result };
        if let Some(slot) = self.result_slot {
            builder.store(value, slot, memory_alignment(self.target, value.ty()));
            return None;
        }
        if value.ty() == self.call.ty() {
            return result;
        }
        // Three lanes are padded with a zero, because one poison lane would poison all of an integer that
        // holds it.
        let lanes = numeric.padded().lanes;
        let padded =
            if lanes == numeric.lanes { value } else { builder.shuffle(value, value.ty().zero(), 0..lanes) };
        Some(reinterpret(builder, self.target, padded, self.call.ty()))
    }
}

/// The alignment that a value of type `ty` is sure to have in memory.
/// CPUs differ in how far they align a vector in memory, but each aligns its elements.
pub fn memory_alignment(target: Target, ty: Type) -> u32 {
    target.alignment_of(ty.element())
}

/// The value of type `to` that starts with the same bytes as `value`.
fn reinterpret<'c>(builder: &Builder<'c>, target: Target, value: Value<'c>, to: Type<'c>) -> Value<'c> {
    let (from_bits, to_bits) = (value.ty().bits(), to.bits());
    if from_bits == to_bits {
        let is_half_vector = to.is_float() && to.element_bits() == 16 && to.lanes().is_some();
        if is_half_vector && back_ends::loses_halves_cast_from_integers(target) {
            let lanes = builder.bitcast(value, to.with_element(builder.int_type(16)));
            return builder.bitcast(builder.freeze(lanes), to);
        }
        return builder.bitcast(value, to);
    }
    // The first bytes are then the low bits, which resizing keeps. An aggregate counts as having no bits.
    if from_bits != 0 && to_bits != 0 && target.is_little_endian() {
        let bits = builder.bitcast(value, builder.int_type(from_bits));
        return reinterpret(builder, target, builder.resize(bits, builder.int_type(to_bits), false), to);
    }
    // What remains goes through memory.
    let larger = if target.size_of(to) > target.size_of(value.ty()) { to } else { value.ty() };
    let slot = builder.alloca(larger);
    builder.store(value, slot, 1);
    builder.load(to, slot, 1)
}

/// Whether `target` could pass a `source` as the IR type `passed`.
fn can_carry(target: Target, passed: Type, source: &SourceType) -> bool {
    let is_pointer = passed.address_space().is_some();
    match source {
        SourceType::Void => passed.is_void(),
        SourceType::Pointer(_) => is_pointer,
        SourceType::Named(_) if source.is_enumeration() => passed.is_int() && passed.lanes().is_none(),
        SourceType::Named(_) | SourceType::Atomic(_) => !passed.is_void(),
        SourceType::Numeric(numeric) if passed == numeric.ir_type(passed.context()) => true,
        // Only a CPU changes a number's type, and only a vector's.
        SourceType::Numeric(numeric) if !numeric.is_vector() || target.family != Family::Cpu => false,
        SourceType::Numeric(_) if is_pointer => true,
        SourceType::Numeric(vector) => {
            let is_number_or_aggregate = passed.bits() != 0 || !passed.parts().is_empty();
            // A small vector may be widened to a whole register of 8 bytes.
            let size = u64::from(vector.size());
            is_number_or_aggregate
                && target.has_fixed_size(passed)
                && (size..=size.max(8)).contains(&target.size_of(passed))
        }
    }
}
