//! Undoes a target's argument passing, so that a lowering sees source-level values.
//!
//! CPUs pass a vector as another type of at least its size (a `float2` as a `double` on x86-64),
//! or behind a pointer, and may return one through an `sret` parameter. The call's IR types say
//! which, so no target's rules are repeated here.

use inkwell::context::ContextRef;

use super::{Numeric, Signature, SourceType};
use crate::llvm::{AttributeKind, Builder, Call, Family, Target, Type, Value, back_ends};

impl Numeric {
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

/// A call whose IR types are known to fit a source signature.
pub struct SourceCall<'a, 'c> {
    call: Call<'c>,
    signature: &'a Signature,
    result: Option<Numeric>,
    target: Target<'a>,
    result_slot: Option<Value<'c>>,
    passed: Vec<Value<'c>>,
}

impl<'a, 'c> SourceCall<'a, 'c> {
    /// `result` is the source's result type; one that is no number is passed through as it is.
    pub fn new(
        call: Call<'c>,
        signature: &'a Signature,
        result: &SourceType,
        target: Target<'a>,
    ) -> Option<Self> {
        let mut passed = call.arguments();
        let result_slot =
            call.has_argument_attribute(0, AttributeKind::named("sret")).then(|| passed.remove(0));
        let fits = |source: &SourceType, passed: Type| can_carry(target, passed, source);
        let result_fits = match result_slot {
            Some(slot) => call.ty().is_void() && result.as_numeric().is_some() && fits(result, slot.ty()),
            None => {
                fits(result, call.ty())
                    && (result.as_numeric().is_none() || call.ty().address_space().is_none())
            }
        };
        let all_fit = result_fits
            && passed.len() == signature.parameters.len()
            && signature.parameters.iter().zip(&passed).all(|(source, value)| fits(source, value.ty()));
        all_fit.then(|| Self { call, signature, result: result.as_numeric(), target, result_slot, passed })
    }

    pub fn arguments(&self, builder: &Builder<'c>) -> Vec<Value<'c>> {
        let unpack = |(source, &passed): (&SourceType, &Value<'c>)| match source.as_numeric() {
            Some(numeric) => self.unpack(builder, passed, numeric),
            None => passed,
        };
        self.signature.parameters.iter().zip(&self.passed).map(unpack).collect()
    }

    /// Hands `result` over as the call would have. Returns what replaces the call's value.
    pub fn deliver(&self, builder: &Builder<'c>, result: Option<Value<'c>>) -> Option<Value<'c>> {
        let (Some(value), Some(numeric)) = (result, self.result) else { return result };
        if let Some(slot) = self.result_slot {
            builder.store(value, slot, self.memory_alignment(value.ty()));
            return None;
        }
        if value.ty() == self.call.ty() {
            return result;
        }
        // Zeros, because one poison lane would poison all of an integer that holds it.
        let lanes = numeric.padded().lanes;
        let padded =
            if lanes == numeric.lanes { value } else { builder.shuffle(value, value.ty().zero(), 0..lanes) };
        Some(self.reinterpret(builder, padded, self.call.ty()))
    }

    fn unpack(&self, builder: &Builder<'c>, passed: Value<'c>, source: Numeric) -> Value<'c> {
        let ty = source.ir_type(builder.context());
        if passed.ty() == ty {
            return passed;
        }
        if passed.ty().address_space().is_some() {
            return builder.load(ty, passed, self.memory_alignment(ty));
        }
        let padded = self.reinterpret(builder, passed, source.padded().ir_type(builder.context()));
        if padded.ty() == ty {
            padded
        } else {
            builder.shuffle(padded, padded.ty().poison(), 0..source.lanes)
        }
    }

    /// ABIs differ in how far they align a vector in memory, but each aligns its elements.
    fn memory_alignment(&self, ty: Type) -> u32 {
        self.target.alignment_of(ty.element())
    }

    /// The value of type `to` that starts with the same bytes as `value`.
    fn reinterpret(&self, builder: &Builder<'c>, value: Value<'c>, to: Type<'c>) -> Value<'c> {
        let (from_bits, to_bits) = (value.ty().bits(), to.bits());
        if from_bits == to_bits {
            let is_half_vector = to.is_float() && to.element_bits() == 16 && to.lanes().is_some();
            if is_half_vector && back_ends::loses_halves_cast_from_integers(self.target) {
                let lanes = builder.bitcast(value, to.with_element(builder.int_type(16)));
                return builder.bitcast(builder.freeze(lanes), to);
            }
            return builder.bitcast(value, to);
        }
        if from_bits != 0 && to_bits != 0 && self.target.is_little_endian() {
            let bits = builder.bitcast(value, builder.int_type(from_bits));
            return self.reinterpret(builder, builder.resize(bits, builder.int_type(to_bits), false), to);
        }
        let larger = if self.target.size_of(to) > self.target.size_of(value.ty()) { to } else { value.ty() };
        let slot = builder.alloca(larger);
        builder.store(value, slot, 1);
        builder.load(to, slot, 1)
    }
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
        SourceType::Numeric(numeric) => {
            let size = u64::from(numeric.size());
            let is_data = passed.bits() != 0 || !passed.parts().is_empty();
            // A small vector may be widened to a whole register.
            let same_room = || is_data && (size..=size.max(8)).contains(&target.size_of(passed));
            numeric.is_vector() && target.family == Family::Cpu && (is_pointer || same_room())
        }
    }
}
