//! IR values of any kind.

use std::collections::HashSet;
use std::marker::PhantomData;

use inkwell::IntPredicate;
use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::prelude::*;

use super::check::assert_valid;
use crate::llvm::handle::Instruction;
use crate::llvm::{Call, FastMath, Function, Opcode, Symbol, Type, c_api, ffi, linked_list};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Value<'c>(pub(in crate::llvm) LLVMValueRef, PhantomData<&'c ()>);

/// One of the C API's `LLVMIsA*` tests.
pub(in crate::llvm) type KindTest = unsafe extern "C" fn(LLVMValueRef) -> LLVMValueRef;

impl<'c> Value<'c> {
    /// `raw` is a value that LLVM has just returned.
    pub(in crate::llvm) fn wrap(raw: LLVMValueRef) -> Self {
        Self(raw, PhantomData)
    }

    pub(in crate::llvm) fn optional(raw: LLVMValueRef) -> Option<Self> {
        (!raw.is_null()).then(|| Self::wrap(raw))
    }

    pub(in crate::llvm) fn is(self, test: KindTest) -> bool {
        // SAFETY: a kind test accepts any value.
        !unsafe { test(self.0) }.is_null()
    }

    pub fn const_vector(lanes: &[Self]) -> Self {
        let element = lanes.first().expect("a vector has lanes").ty();
        // Most vectors repeat one value, which needs only one check.
        for &lane in lanes.chunk_by(Self::eq).map(|equal_lanes| &equal_lanes[0]) {
            let is_valid = lane.is_constant() && lane.ty() == element;
            assert_valid(is_valid, "lanes of a constant vector", &[element, lane.ty()]);
        }
        assert_valid(element.is_valid_lane(), "lane of a vector", &[element]);
        // SAFETY: the lanes are constants of one type that a vector can hold, and `Value` is transparent.
        Self::wrap(unsafe { LLVMConstVector(lanes.as_ptr().cast_mut().cast(), lanes.len() as u32) })
    }

    pub fn ty(self) -> Type<'c> {
        c_api::LLVMTypeOf(self)
    }

    /// A copy of the name, which need not be UTF-8. LLVM's own is freed by a rename or an erase.
    pub fn raw_name(self) -> Vec<u8> {
        let mut size = 0;
        // SAFETY: LLVM gives the name with its size, and it is copied at once.
        unsafe { ffi::slice(LLVMGetValueName2(self.0, &mut size), size) }.to_vec()
    }

    pub fn name(self) -> String {
        String::from_utf8(self.raw_name())
            .unwrap_or_else(|invalid| String::from_utf8_lossy(invalid.as_bytes()).into_owned())
    }

    /// LLVM appends a number if the name is taken.
    pub fn set_name(self, name: impl AsRef<[u8]>) {
        let name = name.as_ref();
        // SAFETY: the pointer and the length are those of `name`, which LLVM copies.
        unsafe { LLVMSetValueName2(self.0, name.as_ptr().cast(), name.len()) }
    }

    pub(in crate::llvm) fn as_instruction(self) -> Option<Instruction<'c>> {
        self.is(LLVMIsAInstruction).then_some(Instruction(self))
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
        if !self.is(LLVMIsAConstantInt) || self.ty().bits() > 64 {
            return None;
        }
        // SAFETY: this is an integer constant that fits the result.
        Some(unsafe { LLVMConstIntGetZExtValue(self.0) })
    }

    pub fn is_constant(self) -> bool {
        self.is(LLVMIsAConstant)
    }

    /// The lanes of an integer constant, unless one is undefined or an expression.
    pub fn integer_lanes(self) -> Option<Vec<Self>> {
        if !self.is_constant() {
            return None;
        }
        let Some(count) = self.ty().lanes() else {
            return self.is(LLVMIsAConstantInt).then(|| vec![self]);
        };
        let mut lanes = Vec::with_capacity(count as usize);
        for index in 0..count {
            // SAFETY: this is a constant vector, and `index` is one of its lanes.
            let lane = Self::optional(unsafe { LLVMGetAggregateElement(self.0, index) })?;
            if !lane.is(LLVMIsAConstantInt) {
                return None;
            }
            lanes.push(lane);
        }
        Some(lanes)
    }

    /// The text of the constant C string that this points to.
    pub fn constant_string(self) -> Option<Vec<u8>> {
        let mut text = ffi::Bytes::of("");
        // SAFETY: the text is copied at once.
        let is_string = self.ty().is_pointer() && unsafe { ffi::ocl_constant_string(self, &mut text) };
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
        match self.as_instruction() {
            Some(instruction) => Some(c_api::LLVMGetInstructionOpcode(instruction)),
            // SAFETY: this is a constant expression.
            None if self.is(LLVMIsAConstantExpr) => Some(unsafe { LLVMGetConstOpcode(self.0) }),
            None => None,
        }
    }

    pub fn fast_math(self) -> FastMath {
        FastMath(ffi::ocl_fast_math_flags(self))
    }

    pub fn int_predicate(self) -> Option<IntPredicate> {
        // SAFETY: the closure runs only for an `icmp`.
        self.is(LLVMIsAICmpInst).then(|| unsafe { LLVMGetICmpPredicate(self.0) }.into())
    }

    /// The function whose parameter this is, and its position there.
    pub fn as_parameter(self) -> Option<(Function<'c>, u32)> {
        if !self.is(LLVMIsAArgument) {
            return None;
        }
        let function = self.parent_function()?;
        let position = function.parameters().position(|parameter| parameter == self)?;
        Some((function, position as u32))
    }

    /// The function that holds this instruction or parameter.
    pub fn parent_function(self) -> Option<Function<'c>> {
        if self.is(LLVMIsAArgument) {
            // SAFETY: this is a parameter.
            return Self::wrap(unsafe { LLVMGetParamParent(self.0) }).as_function();
        }
        Some(c_api::LLVMGetBasicBlockParent(self.block()?))
    }

    fn operand_count(self) -> usize {
        if !self.is(LLVMIsAUser) {
            return 0;
        }
        // SAFETY: this is a `User`, the kind of value that has operands.
        unsafe { LLVMGetNumOperands(self.0) as usize }
    }

    pub fn operands(self) -> impl DoubleEndedIterator<Item = Self> {
        (0..self.operand_count()).filter_map(move |index| self.operand(index))
    }

    pub fn operand(self, index: usize) -> Option<Self> {
        if index >= self.operand_count() {
            return None;
        }
        // SAFETY: the value has that many operands.
        Self::optional(unsafe { LLVMGetOperand(self.0, index as u32) })
    }

    /// Replaces an instruction's operand with a value of the same type. Only a call's arguments may change their
    /// types, and [`Call::set_called_type`] must then follow.
    pub fn set_operand(self, index: usize, value: Self) {
        let old = self.operand(index).filter(|_| self.is(LLVMIsAInstruction));
        let (old, new) = (old.unwrap_or_else(|| panic!("no operand {index} to set")).ty(), value.ty());
        let is_argument = self.as_call().is_some_and(|call| index < call.argument_count());
        let is_callee = self.as_call().is_some() && index + 1 == self.operand_count();
        let is_valid = old == new || (is_argument && !new.is_void()) || (is_callee && new.is_pointer());
        assert_valid(is_valid, "replacement of an operand", &[old, new]);
        // SAFETY: this is an instruction that has the operand, and can take one of the new type.
        unsafe { LLVMSetOperand(self.0, index as u32, value.0) }
    }

    /// One entry for each use, in an order that depends on how the module was made.
    pub fn users(self) -> impl Iterator<Item = Self> {
        let uses = linked_list(c_api::LLVMGetFirstUse(self), LLVMGetNextUse);
        // SAFETY: each item of a use list is a use.
        uses.map(|this_use| Self::wrap(unsafe { LLVMGetUser(this_use) }))
    }

    /// The instructions and symbols that use this value, directly or inside constants.
    pub fn final_users(self) -> impl Iterator<Item = Self> {
        // A depth-first search, with the remaining users of each constant on the path.
        let mut path = vec![self.users()];
        let mut visited = HashSet::new();
        std::iter::from_fn(move || {
            loop {
                let Some(user) = path.last_mut()?.next() else {
                    path.pop();
                    continue;
                };
                if !user.is_constant() || user.as_symbol().is_some() {
                    return Some(user);
                }
                if visited.insert(user) {
                    path.push(user.users());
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
        // SAFETY: this is an instruction, and no other is left pointing to it.
        unsafe { LLVMInstructionEraseFromParent(self.0) }
    }

    pub fn replace_all_uses_with(self, replacement: Self) {
        assert!(self.ty() == replacement.ty(), "replacing {} with {}", self.ty(), replacement.ty());
        let has_constant_user = || self.is_constant() && self.users().any(Value::is_constant);
        assert!(
            replacement.is_constant() || !has_constant_user(),
            "giving a constant an operand that is not one"
        );
        if self != replacement {
            // SAFETY: the values differ and have one type, and any constant user gets a constant operand.
            unsafe { LLVMReplaceAllUsesWith(self.0, replacement.0) }
        }
    }
}
