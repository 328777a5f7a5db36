//! IR types of any kind, and their constants.

use std::collections::HashSet;
use std::fmt;
use std::marker::PhantomData;

use inkwell::context::ContextRef;
use inkwell::llvm_sys::LLVMTypeKind::{self, *};
use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::prelude::*;

use super::check::assert_valid;
use crate::llvm::{Value, c_api};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Type<'c>(pub(in crate::llvm) LLVMTypeRef, PhantomData<&'c ()>);

impl<'c> Type<'c> {
    /// `raw` is a type that LLVM has just returned.
    pub(in crate::llvm) fn wrap(raw: LLVMTypeRef) -> Self {
        Self(raw, PhantomData)
    }

    pub fn void(context: ContextRef<'c>) -> Self {
        c_api::LLVMVoidTypeInContext(context)
    }

    pub fn int(context: ContextRef<'c>, bits: u32) -> Self {
        assert!((1..=1 << 23).contains(&bits), "an integer of {bits} bits");
        // SAFETY: the width is within `IntegerType`'s limits.
        Self::wrap(unsafe { LLVMIntTypeInContext(context.raw(), bits) })
    }

    /// `half`, `float` or `double`.
    pub fn float(context: ContextRef<'c>, bits: u32) -> Self {
        match bits {
            16 => c_api::LLVMHalfTypeInContext(context),
            32 => c_api::LLVMFloatTypeInContext(context),
            _ => c_api::LLVMDoubleTypeInContext(context),
        }
    }

    pub fn pointer(context: ContextRef<'c>, address_space: u32) -> Self {
        c_api::LLVMPointerTypeInContext(context, address_space)
    }

    pub fn vector(self, lanes: u32) -> Self {
        assert_valid(lanes > 0 && self.is_valid_lane(), format_args!("vector of {lanes}"), &[self]);
        // SAFETY: there is at least one lane, of a type that a vector can hold.
        Self::wrap(unsafe { LLVMVectorType(self.0, lanes) })
    }

    #[allow(deprecated, reason = "LLVM 16 lacks `LLVMArrayType2`")]
    pub fn array(self, length: u32) -> Self {
        assert_valid(self.is_data(), "array", &[self]);
        // SAFETY: an array can hold data of any type.
        Self::wrap(unsafe { LLVMArrayType(self.0, length) })
    }

    /// The type of a function that returns `self`.
    pub fn function(self, parameters: &[Self]) -> Self {
        self.function_type(parameters, false)
    }

    /// The same with `...` after the parameters.
    pub fn variadic_function(self, parameters: &[Self]) -> Self {
        self.function_type(parameters, true)
    }

    fn function_type(self, parameters: &[Self], is_variadic: bool) -> Self {
        let is_parameter = |ty: &Self| !ty.is_void() && !ty.is_function();
        assert_valid(!self.is_function(), "return type", &[self]);
        assert_valid(parameters.iter().all(is_parameter), "parameters", parameters);
        let list = parameters.as_ptr().cast_mut().cast();
        // SAFETY: the pointer and the count are those of `parameters`, and `Type` is transparent.
        Self::wrap(unsafe { LLVMFunctionType(self.0, list, parameters.len() as u32, is_variadic.into()) })
    }

    /// The type of a function that takes `arguments` and returns `self`.
    pub fn function_of(self, arguments: &[Value<'c>]) -> Self {
        self.function(&types_of(arguments))
    }

    /// The unnamed struct of `self` and `second`.
    pub fn paired_with(self, second: Self) -> Self {
        assert_valid(self.is_data() && second.is_data(), "struct", &[self, second]);
        let mut fields = [self.0, second.0];
        // SAFETY: there are two fields, and both are data.
        Self::wrap(unsafe { LLVMStructTypeInContext(self.context().raw(), fields.as_mut_ptr(), 2, 0) })
    }

    pub fn context(self) -> ContextRef<'c> {
        c_api::LLVMGetTypeContext(self)
    }

    pub(in crate::llvm) fn kind(self) -> LLVMTypeKind {
        c_api::LLVMGetTypeKind(self)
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

    /// Unlike [`Self::is_float`], this counts `bfloat` and the types wider than `double`.
    pub(in crate::llvm) fn is_any_float(self) -> bool {
        is_floating_point(self.element().kind())
    }

    pub(in crate::llvm) fn is_scalar_int(self) -> bool {
        self.kind() == LLVMIntegerTypeKind
    }

    /// Whether this is `i1`.
    pub(in crate::llvm) fn is_bool(self) -> bool {
        self.is_scalar_int() && self.element_bits() == 1
    }

    pub(in crate::llvm) fn is_pointer(self) -> bool {
        self.kind() == LLVMPointerTypeKind
    }

    /// Whether a vector can have lanes of this type.
    pub(in crate::llvm) fn is_valid_lane(self) -> bool {
        let kind = self.kind();
        kind == LLVMIntegerTypeKind || kind == LLVMPointerTypeKind || is_floating_point(kind)
    }

    /// Whether a phi, a `select` or an aggregate can hold values of this type.
    pub(in crate::llvm) fn is_data(self) -> bool {
        !matches!(
            self.kind(),
            LLVMVoidTypeKind
                | LLVMFunctionTypeKind
                | LLVMLabelTypeKind
                | LLVMMetadataTypeKind
                | LLVMTokenTypeKind
        )
    }

    /// Whether values of this type can be in memory. An opaque struct, for one, has no size.
    pub fn is_sized(self) -> bool {
        c_api::LLVMTypeIsSized(self) != 0
    }

    /// The address space, if this is a pointer.
    pub fn address_space(self) -> Option<u32> {
        // SAFETY: the closure runs only for a pointer type.
        self.is_pointer().then(|| unsafe { LLVMGetPointerAddressSpace(self.0) })
    }

    /// The lane count, if this is a vector.
    pub fn lanes(self) -> Option<u32> {
        // SAFETY: the closure runs only for a vector type.
        (self.kind() == LLVMVectorTypeKind).then(|| unsafe { LLVMGetVectorSize(self.0) })
    }

    /// The type of one lane: `self` for a scalar.
    pub fn element(self) -> Self {
        if self.kind() != LLVMVectorTypeKind {
            return self;
        }
        // SAFETY: this is a vector type.
        Self::wrap(unsafe { LLVMGetElementType(self.0) })
    }

    /// As many lanes of `element` as `self` has.
    pub fn with_element(self, element: Self) -> Self {
        self.lanes().map_or(element, |lanes| element.vector(lanes))
    }

    /// The width of an integer or floating-point lane, or 0 for any other type.
    pub fn element_bits(self) -> u32 {
        let element = self.element();
        match element.kind() {
            // SAFETY: this is an integer type.
            LLVMIntegerTypeKind => unsafe { LLVMGetIntTypeWidth(element.0) },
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
        let mut parts = vec![self; c_api::LLVMGetNumContainedTypes(self) as usize];
        // SAFETY: `parts` has room for every subtype, and `Type` is transparent.
        unsafe { LLVMGetSubtypes(self.0, parts.as_mut_ptr().cast()) };
        parts
    }

    #[track_caller]
    pub(in crate::llvm) fn return_type(self) -> Self {
        assert_valid(self.is_function(), "function type", &[self]);
        self.parts()[0]
    }

    pub fn is_variadic(self) -> bool {
        // SAFETY: the call is reached only for a function type.
        self.is_function() && unsafe { LLVMIsFunctionVarArg(self.0) } != 0
    }

    /// Asserts that this is the type of a function that can be called with `arguments`.
    #[track_caller]
    pub(in crate::llvm) fn assert_accepts(self, arguments: &[Value<'c>]) {
        if !self.accepts(arguments) {
            assert_valid(false, format_args!("arguments for {self}"), &types_of(arguments));
        }
    }

    fn accepts(self, arguments: &[Value<'c>]) -> bool {
        if !self.is_function() {
            return false;
        }
        let parameters = &self.parts()[1..];
        let Some((fixed, extra)) = arguments.split_at_checked(parameters.len()) else { return false };
        let fixed_fit = fixed.iter().zip(parameters).all(|(argument, &parameter)| argument.ty() == parameter);
        let extra_fit = extra.iter().all(|argument| self.is_variadic() && !argument.ty().is_void());
        fixed_fit && extra_fit
    }

    /// Equality that disregards the names of structs, which differ from module to module.
    pub fn is_like(self, other: Self) -> bool {
        let (mut pending, mut seen) = (vec![(self, other)], HashSet::new());
        while let Some((ours, theirs)) = pending.pop() {
            if ours != theirs && seen.insert((ours, theirs)) {
                if !ours.has_shape_of(theirs) {
                    return false;
                }
                pending.extend(ours.parts().into_iter().zip(theirs.parts()));
            }
        }
        true
    }

    /// Whether the two differ at most in their names and in the types of their parts.
    fn has_shape_of(self, other: Self) -> bool {
        if self.kind() != other.kind() || self.parts().len() != other.parts().len() {
            return false;
        }
        match self.kind() {
            LLVMFunctionTypeKind => self.is_variadic() == other.is_variadic(),
            // SAFETY: both are struct types.
            LLVMStructTypeKind => unsafe { LLVMIsPackedStruct(self.0) == LLVMIsPackedStruct(other.0) },
            LLVMArrayTypeKind => self.array_length() == other.array_length(),
            _ => false,
        }
    }

    pub fn zero(self) -> Value<'c> {
        let has_zero = self.element().is_valid_lane()
            || matches!(
                self.kind(),
                LLVMStructTypeKind | LLVMArrayTypeKind | LLVMScalableVectorTypeKind | LLVMTargetExtTypeKind
            );
        assert_valid(has_zero, "zero", &[self]);
        // SAFETY: `Constant::getNullValue` knows each of these kinds.
        Value::wrap(unsafe { LLVMConstNull(self.0) })
    }

    pub fn undef(self) -> Value<'c> {
        c_api::LLVMGetUndef(self)
    }

    pub fn poison(self) -> Value<'c> {
        c_api::LLVMGetPoison(self)
    }

    /// `value` in every lane, wrapped to the lane's width.
    pub fn const_int(self, value: i128) -> Value<'c> {
        assert!(self.is_int(), "an integer constant of type {self}");
        let count = self.element_bits().div_ceil(64);
        // Words past the second are copies of the sign bit.
        let words: Vec<u64> = (0..count).map(|word| (value >> (word * 64).min(127)) as u64).collect();
        // SAFETY: the element is an integer type, and `words` has `count` entries.
        let lane = unsafe { LLVMConstIntOfArbitraryPrecision(self.element().0, count, words.as_ptr()) };
        self.splat(Value::wrap(lane))
    }

    /// `value` in every lane, rounded to the lane's precision.
    pub fn const_float(self, value: f64) -> Value<'c> {
        assert!(self.is_float(), "a floating-point constant of type {self}");
        // SAFETY: the element is a floating-point type.
        self.splat(Value::wrap(unsafe { LLVMConstReal(self.element().0, value) }))
    }

    fn splat(self, lane: Value<'c>) -> Value<'c> {
        match self.lanes() {
            Some(lanes) => Value::const_vector(&vec![lane; lanes as usize]),
            None => lane,
        }
    }
}

fn is_floating_point(kind: LLVMTypeKind) -> bool {
    matches!(
        kind,
        LLVMHalfTypeKind
            | LLVMBFloatTypeKind
            | LLVMFloatTypeKind
            | LLVMDoubleTypeKind
            | LLVMX86_FP80TypeKind
            | LLVMFP128TypeKind
            | LLVMPPC_FP128TypeKind
    )
}

fn types_of<'c>(values: &[Value<'c>]) -> Vec<Type<'c>> {
    values.iter().map(|value| value.ty()).collect()
}

impl fmt::Display for Type<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&c_api::LLVMPrintTypeToString(*self).into_string())
    }
}
