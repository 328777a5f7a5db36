//! IR types of any kind, and their constants.

use std::collections::HashSet;
use std::fmt;
use std::marker::PhantomData;

use inkwell::context::ContextRef;
use inkwell::llvm_sys::LLVMTypeKind::{self, *};
use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::prelude::*;

use crate::llvm::{Value, ffi};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Type<'c>(pub(in crate::llvm) LLVMTypeRef, PhantomData<&'c ()>);

impl<'c> Type<'c> {
    pub(in crate::llvm) fn wrap(raw: LLVMTypeRef) -> Self {
        Self(raw, PhantomData)
    }

    pub fn void(context: ContextRef<'c>) -> Self {
        Self::wrap(unsafe { LLVMVoidTypeInContext(context.raw()) })
    }

    pub fn int(context: ContextRef<'c>, bits: u32) -> Self {
        Self::wrap(unsafe { LLVMIntTypeInContext(context.raw(), bits) })
    }

    /// `half`, `float` or `double`.
    pub fn float(context: ContextRef<'c>, bits: u32) -> Self {
        let make = match bits {
            16 => LLVMHalfTypeInContext,
            32 => LLVMFloatTypeInContext,
            _ => LLVMDoubleTypeInContext,
        };
        Self::wrap(unsafe { make(context.raw()) })
    }

    pub fn pointer(context: ContextRef<'c>, address_space: u32) -> Self {
        Self::wrap(unsafe { LLVMPointerTypeInContext(context.raw(), address_space) })
    }

    pub fn vector(self, lanes: u32) -> Self {
        Self::wrap(unsafe { LLVMVectorType(self.0, lanes) })
    }

    /// The type of a function that returns `self`.
    pub fn array(self, length: u32) -> Self {
        #[allow(deprecated, reason = "LLVM 16 lacks LLVMArrayType2")]
        Self::wrap(unsafe { LLVMArrayType(self.0, length) })
    }

    pub fn function(self, parameters: &[Self]) -> Self {
        let list = parameters.as_ptr().cast_mut().cast();
        Self::wrap(unsafe { LLVMFunctionType(self.0, list, parameters.len() as u32, 0) })
    }

    /// The type of a function that takes `arguments` and returns `self`.
    pub fn function_of(self, arguments: &[Value<'c>]) -> Self {
        self.function(&Vec::from_iter(arguments.iter().map(|argument| argument.ty())))
    }

    /// The unnamed struct of `self` and `second`.
    pub fn paired_with(self, second: Self) -> Self {
        Self::wrap(unsafe {
            LLVMStructTypeInContext(self.context().raw(), [self.0, second.0].as_mut_ptr(), 2, 0)
        })
    }

    pub fn context(self) -> ContextRef<'c> {
        unsafe { ContextRef::new(LLVMGetTypeContext(self.0)) }
    }

    pub(in crate::llvm) fn kind(self) -> LLVMTypeKind {
        unsafe { LLVMGetTypeKind(self.0) }
    }

    pub fn is_void(self) -> bool {
        self.kind() == LLVMVoidTypeKind
    }

    pub fn is_function(self) -> bool {
        self.kind() == LLVMFunctionTypeKind
    }

    /// Whether this is an integer or a vector of them.
    pub fn is_int(self) -> bool {
        self.element().kind() == LLVMIntegerTypeKind
    }

    /// Whether this is `half`, `float`, `double` or a vector of them.
    pub fn is_float(self) -> bool {
        matches!(self.element().kind(), LLVMHalfTypeKind | LLVMFloatTypeKind | LLVMDoubleTypeKind)
    }

    /// The address space, if this is a pointer.
    pub fn address_space(self) -> Option<u32> {
        (self.kind() == LLVMPointerTypeKind).then(|| unsafe { LLVMGetPointerAddressSpace(self.0) })
    }

    /// The lane count, if this is a vector.
    pub fn lanes(self) -> Option<u32> {
        (self.kind() == LLVMVectorTypeKind).then(|| unsafe { LLVMGetVectorSize(self.0) })
    }

    /// The type of one lane: `self` for a scalar.
    pub fn element(self) -> Self {
        self.lanes().map_or(self, |_| Self::wrap(unsafe { LLVMGetElementType(self.0) }))
    }

    /// As many lanes of `element` as `self` has.
    pub fn with_element(self, element: Self) -> Self {
        self.lanes().map_or(element, |lanes| element.vector(lanes))
    }

    /// The width of an integer or floating-point lane, or 0 for any other type.
    pub fn element_bits(self) -> u32 {
        match self.element().kind() {
            LLVMIntegerTypeKind => unsafe { LLVMGetIntTypeWidth(self.element().0) },
            LLVMHalfTypeKind => 16,
            LLVMFloatTypeKind => 32,
            LLVMDoubleTypeKind => 64,
            _ => 0,
        }
    }

    /// The width of all lanes together.
    pub fn bits(self) -> u32 {
        self.element_bits() * self.lanes().unwrap_or(1)
    }

    /// A function's result and then its parameters, a struct's fields, or an element type.
    pub fn parts(self) -> Vec<Self> {
        let mut parts = vec![self; unsafe { LLVMGetNumContainedTypes(self.0) } as usize];
        // SAFETY: `parts` has room for every subtype, and `Type` is transparent.
        unsafe { LLVMGetSubtypes(self.0, parts.as_mut_ptr().cast()) };
        parts
    }

    pub fn is_variadic(self) -> bool {
        self.is_function() && unsafe { LLVMIsFunctionVarArg(self.0) } != 0
    }

    /// Equality that disregards the names of structs, which differ from module to module.
    pub fn is_like(self, other: Self) -> bool {
        let (mut pending, mut seen) = (vec![(self, other)], HashSet::new());
        while let Some((ours, theirs)) = pending.pop() {
            if ours != theirs && seen.insert((ours, theirs)) {
                if !ours.has_outline_of(theirs) {
                    return false;
                }
                pending.extend(ours.parts().into_iter().zip(theirs.parts()));
            }
        }
        true
    }

    /// Whether the two differ at most in their names and in the types of their parts.
    fn has_outline_of(self, other: Self) -> bool {
        self.kind() == other.kind()
            && self.parts().len() == other.parts().len()
            && match self.kind() {
                LLVMFunctionTypeKind => self.is_variadic() == other.is_variadic(),
                LLVMStructTypeKind => unsafe { LLVMIsPackedStruct(self.0) == LLVMIsPackedStruct(other.0) },
                #[allow(deprecated, reason = "LLVM 16 has no replacement")]
                LLVMArrayTypeKind => unsafe { LLVMGetArrayLength(self.0) == LLVMGetArrayLength(other.0) },
                _ => false,
            }
    }

    pub fn zero(self) -> Value<'c> {
        Value::wrap(unsafe { LLVMConstNull(self.0) })
    }

    pub fn undef(self) -> Value<'c> {
        Value::wrap(unsafe { LLVMGetUndef(self.0) })
    }

    pub fn poison(self) -> Value<'c> {
        Value::wrap(unsafe { LLVMGetPoison(self.0) })
    }

    /// `value` in every lane, wrapped to the lane's width.
    pub fn const_int(self, value: i128) -> Value<'c> {
        assert!(self.is_int(), "an integer constant of type {self}");
        let count = self.element_bits().div_ceil(64);
        let words: Vec<u64> = (0..count).map(|word| (value >> (word * 64).min(127)) as u64).collect();
        self.fill(Value::wrap(unsafe {
            LLVMConstIntOfArbitraryPrecision(self.element().0, count, words.as_ptr())
        }))
    }

    /// `value` in every lane, rounded to the lane's precision.
    pub fn const_float(self, value: f64) -> Value<'c> {
        assert!(self.is_float(), "a floating-point constant of type {self}");
        self.fill(Value::wrap(unsafe { LLVMConstReal(self.element().0, value) }))
    }

    fn fill(self, lane: Value<'c>) -> Value<'c> {
        self.lanes().map_or(lane, |lanes| Value::const_vector(&vec![lane; lanes as usize]))
    }
}

impl fmt::Display for Type<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&unsafe { ffi::take_message(LLVMPrintTypeToString(self.0)) })
    }
}
