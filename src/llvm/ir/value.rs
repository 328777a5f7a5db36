//! IR values of any kind.

use std::collections::HashSet;
use std::marker::PhantomData;

use inkwell::IntPredicate;
use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::prelude::*;

use crate::llvm::{Call, FastMath, Function, Opcode, Symbol, Type, ffi, linked_list};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Value<'c>(pub(in crate::llvm) LLVMValueRef, PhantomData<&'c ()>);

/// One of the C API's `LLVMIsA*` tests.
pub(in crate::llvm) type KindTest = unsafe extern "C" fn(LLVMValueRef) -> LLVMValueRef;

impl<'c> Value<'c> {
    pub(in crate::llvm) fn wrap(raw: LLVMValueRef) -> Self {
        Self(raw, PhantomData)
    }

    pub(in crate::llvm) fn optional(raw: LLVMValueRef) -> Option<Self> {
        (!raw.is_null()).then(|| Self::wrap(raw))
    }

    pub(in crate::llvm) fn is(self, test: KindTest) -> bool {
        !unsafe { test(self.0) }.is_null()
    }

    pub fn const_vector(lanes: &[Self]) -> Self {
        Self::wrap(unsafe { LLVMConstVector(lanes.as_ptr().cast_mut().cast(), lanes.len() as u32) })
    }

    pub fn ty(self) -> Type<'c> {
        Type::wrap(unsafe { LLVMTypeOf(self.0) })
    }

    /// A copy of the name, which need not be UTF-8. LLVM's own is freed by a rename or an erase.
    pub fn raw_name(self) -> Vec<u8> {
        let mut size = 0;
        unsafe { ffi::slice(LLVMGetValueName2(self.0, &mut size), size) }.to_vec()
    }

    pub fn name(self) -> String {
        String::from_utf8(self.raw_name())
            .unwrap_or_else(|invalid| String::from_utf8_lossy(invalid.as_bytes()).into_owned())
    }

    /// LLVM appends a number if the name is taken.
    pub fn set_name(self, name: impl AsRef<[u8]>) {
        let name = name.as_ref();
        unsafe { LLVMSetValueName2(self.0, name.as_ptr().cast(), name.len()) }
    }

    pub fn as_symbol(self) -> Option<Symbol<'c>> {
        self.is(LLVMIsAGlobalValue).then_some(Symbol(self))
    }

    pub fn as_function(self) -> Option<Function<'c>> {
        self.is(LLVMIsAFunction).then_some(Function(Symbol(self)))
    }

    pub fn as_call(self) -> Option<Call<'c>> {
        (self.is(LLVMIsACallInst) || self.is(LLVMIsAInvokeInst)).then_some(Call(self))
    }

    /// The zero-extended value of a scalar integer constant of up to 64 bits.
    pub fn as_const_int(self) -> Option<u64> {
        (self.is(LLVMIsAConstantInt) && self.ty().bits() <= 64)
            .then(|| unsafe { LLVMConstIntGetZExtValue(self.0) })
    }

    pub fn is_constant(self) -> bool {
        self.is(LLVMIsAConstant)
    }

    /// The lanes of an integer constant, unless one is undefined or an expression.
    pub fn integer_lanes(self) -> Option<Vec<Self>> {
        let lane = |index| match self.ty().lanes() {
            Some(_) if self.is_constant() => {
                Self::optional(unsafe { LLVMGetAggregateElement(self.0, index) })
            }
            _ => Some(self),
        };
        (0..self.ty().lanes().unwrap_or(1))
            .map(|index| lane(index).filter(|it| it.is(LLVMIsAConstantInt)))
            .collect()
    }

    /// The text of the constant C string that this points to.
    pub fn constant_string(self) -> Option<Vec<u8>> {
        let mut text = ffi::Bytes::of("");
        let is_string =
            self.ty().address_space().is_some() && unsafe { ffi::ocl_constant_string(self.0, &mut text) };
        is_string.then(|| text.as_slice().to_vec())
    }

    pub fn is_null(self) -> bool {
        self.is(LLVMIsAConstantPointerNull)
    }

    pub fn is_undefined(self) -> bool {
        self.is(LLVMIsAUndefValue)
    }

    pub fn is_block_address(self) -> bool {
        self.is(LLVMIsABlockAddress)
    }

    /// The operation of an instruction or constant expression.
    pub fn opcode(self) -> Option<Opcode> {
        if self.is(LLVMIsAInstruction) {
            Some(unsafe { LLVMGetInstructionOpcode(self.0) })
        } else {
            self.is(LLVMIsAConstantExpr).then(|| unsafe { LLVMGetConstOpcode(self.0) })
        }
    }

    pub fn fast_math(self) -> FastMath {
        FastMath(unsafe { ffi::ocl_fast_math_flags(self.0) })
    }

    pub fn int_predicate(self) -> Option<IntPredicate> {
        self.is(LLVMIsAICmpInst).then(|| unsafe { LLVMGetICmpPredicate(self.0) }.into())
    }

    /// The function whose parameter this is, and its position there.
    pub fn as_parameter(self) -> Option<(Function<'c>, u32)> {
        let function = self.parent_function().filter(|_| self.is(LLVMIsAArgument))?;
        Some((function, function.parameters().position(|parameter| parameter == self)? as u32))
    }

    /// The function that holds this instruction or parameter.
    pub fn parent_function(self) -> Option<Function<'c>> {
        let parent = if self.is(LLVMIsAInstruction) {
            unsafe { LLVMGetBasicBlockParent(LLVMGetInstructionParent(self.0)) }
        } else if self.is(LLVMIsAArgument) {
            unsafe { LLVMGetParamParent(self.0) }
        } else {
            return None;
        };
        Self::wrap(parent).as_function()
    }

    fn operand_count(self) -> usize {
        if self.is(LLVMIsAUser) { unsafe { LLVMGetNumOperands(self.0) as usize } } else { 0 }
    }

    pub fn operands(self) -> impl DoubleEndedIterator<Item = Self> {
        (0..self.operand_count() as u32)
            .filter_map(move |index| Self::optional(unsafe { LLVMGetOperand(self.0, index) }))
    }

    pub fn operand(self, index: usize) -> Option<Self> {
        (index < self.operand_count())
            .then(|| Self::optional(unsafe { LLVMGetOperand(self.0, index as u32) }))?
    }

    pub fn set_operand(self, index: usize, value: Self) {
        assert!(self.operand(index).is_some() && !self.is_constant(), "no operand {index} to set");
        unsafe { LLVMSetOperand(self.0, index as u32, value.0) }
    }

    /// One entry for each use, in an order that depends on how the module was made.
    pub fn users(self) -> impl Iterator<Item = Self> {
        linked_list(unsafe { LLVMGetFirstUse(self.0) }, LLVMGetNextUse)
            .map(|used| Self::wrap(unsafe { LLVMGetUser(used) }))
    }

    /// The instructions and symbols that use this value, directly or inside constants.
    pub fn final_users(self) -> impl Iterator<Item = Self> {
        let mut pending = vec![self.users()];
        let mut entered = HashSet::new();
        std::iter::from_fn(move || {
            loop {
                match pending.last_mut()?.next() {
                    None => drop(pending.pop()),
                    Some(user) if !user.is_constant() || user.as_symbol().is_some() => return Some(user),
                    Some(constant) => pending.extend(entered.insert(constant).then(|| constant.users())),
                }
            }
        })
    }

    pub fn is_used(self) -> bool {
        self.final_users().next().is_some()
    }

    /// Erases an instruction that nothing uses.
    pub fn erase(self) {
        assert!(self.is(LLVMIsAInstruction) && self.users().next().is_none(), "erasing a value in use");
        unsafe { LLVMInstructionEraseFromParent(self.0) }
    }

    pub fn replace_all_uses_with(self, replacement: Self) {
        assert!(self.ty() == replacement.ty(), "replacing {} with {}", self.ty(), replacement.ty());
        unsafe { LLVMReplaceAllUsesWith(self.0, replacement.0) }
    }
}
