//! Changes of type.

use super::value::Expr;
use crate::llvm::Opcode::*;
use crate::llvm::{Architecture, Family};
use crate::signature::{Numeric, Scalar};

impl Expr<'_> {
    /// C's conversion of each lane. A float that the integer cannot hold gives poison, and `true` is 1.
    pub fn convert(self, to: Scalar) -> Self {
        let from = self.ty.scalar;
        let is_zext =
            from.is_integer() && !from.is_signed_int() && to.is_integer() && to.bits() > from.bits();
        // SPIR-V's back end aborts on a vector's `zext` that follows a `sext` or a `trunc`. So the value is
        // moved into the signed range, sign-extended, and moved back. The optimiser would turn a masked
        // `sext` back into a `zext`, but not this form.
        if is_zext && self.ty.is_vector() && self.builder.architecture() == Architecture::SpirV {
            let top_bit = 1u64 << (from.bits() - 1);
            return (self ^ top_bit).as_signed().cast(to) + top_bit;
        }
        let converted = self.cast(to);
        // The optimiser turns the conversion of a comparison's mask into a `sitofp` from `i1`. That should
        // give -1, but both routes to SPIR-V make +1 of it. So the sign is set again.
        if from.is_signed_int() && to.is_float() && self.builder.family() == Family::Spir {
            return self.lt(0).select(-converted.abs(), converted);
        }
        converted
    }

    /// [`Self::convert`] as one instruction, without its workarounds for SPIR-V's translators.
    pub fn cast(self, to: Scalar) -> Self {
        let from = self.ty.scalar;
        let ty = to.with_lanes(self.ty.lanes).ir_type(self.builder.context());
        let operation = match (from.is_float(), to.is_float()) {
            (true, true) if to.bits() > from.bits() => LLVMFPExt,
            (true, true) => LLVMFPTrunc,
            (true, false) if to.is_signed_int() => LLVMFPToSI,
            (true, false) => LLVMFPToUI,
            (false, true) if from.is_signed_int() => LLVMSIToFP,
            (false, true) => LLVMUIToFP,
            (false, false) if to.bits() < from.bits() => LLVMTrunc,
            (false, false) if from.is_signed_int() => LLVMSExt,
            (false, false) => LLVMZExt,
        };
        self.with_as(self.builder.cast(operation, self.value, ty), to)
    }

    /// All ones in the lanes where this comparison holds, and zero elsewhere.
    pub fn to_mask(self, to: Scalar) -> Self {
        let ty = to.with_lanes(self.ty.lanes).ir_type(self.builder.context());
        self.with_as(self.builder.resize(self.value, ty, true), to)
    }

    /// The same bits as another type of the same total width.
    pub fn reinterpret(self, to: Numeric) -> Self {
        assert!(to.lanes * to.scalar.bits() == self.ty.lanes * self.bits(), "{} as {to}", self.ty);
        Self::new(self.builder, self.builder.bitcast(self.value, to.ir_type(self.builder.context())), to)
    }

    /// Each lane's bits as another scalar of the same width.
    pub fn bitcast(self, to: Scalar) -> Self {
        self.reinterpret(to.with_lanes(self.ty.lanes))
    }

    pub fn as_signed(self) -> Self {
        self.bitcast(self.ty.scalar.signed())
    }

    pub fn as_unsigned(self) -> Self {
        self.bitcast(self.ty.scalar.unsigned())
    }

    /// Turns poison into some fixed value, which cannot spread.
    pub fn freeze(self) -> Self {
        self.with(self.builder.freeze(self.value))
    }
}
