//! Copying and moving code between functions.
//!
//! A copy keeps the operands that were not copied with it, even if they belong to another function. The
//! caller must replace those before anything else reads the function.

use inkwell::llvm_sys::prelude::*;
use inkwell::module::Module;

use crate::llvm::{Block, Builder, Function, Opcode, Symbol, Type, Value};

// cloning.cpp
unsafe extern "C" {
    fn ocl_clone_blocks(blocks: *mut Block, count: usize, into: Value);
    fn ocl_move_body(from: Value, to: Value, old: *const Value, new: *const Value, count: usize);
    fn ocl_move_subprogram(from: Value, to: Value);
    fn ocl_copy_function_attributes(from: Value, to: Value);
    fn ocl_insert_copy<'c>(
        builder: LLVMBuilderRef,
        model: Value,
        ty: Type,
        operands: *const Value,
    ) -> Value<'c>;
    fn ocl_remove_from_used_lists(module: LLVMModuleRef, symbols: *const Value, count: usize);
}

impl<'c> Function<'c> {
    /// Appends copies of `blocks`, and returns them in the same order. Their phis lose the entries for blocks
    /// that were not copied.
    pub fn append_copies(self, blocks: &[Block<'c>]) -> Vec<Block<'c>> {
        let mut copies = blocks.to_vec();
        // SAFETY: `Block` is transparent, and the count is the list's.
        unsafe { ocl_clone_blocks(copies.as_mut_ptr(), copies.len(), self.value()) };
        copies
    }

    /// Appends the blocks of `source`, which becomes a declaration. In them, the first of each pair in
    /// `replacements` is replaced with the second, in debug info too.
    pub fn take_body(self, source: Self, replacements: &[(Value<'c>, Value<'c>)]) {
        assert!(self != source && replacements.iter().all(|(old, new)| old.ty() == new.ty()));
        let (old, new): (Vec<_>, Vec<_>) = replacements.iter().copied().unzip();
        // SAFETY: the functions differ, and both lists have this length.
        unsafe { ocl_move_body(source.value(), self.value(), old.as_ptr(), new.as_ptr(), old.len()) }
    }

    /// Becomes the function that the debug info of `source` describes.
    pub fn take_debug_info(self, source: Self) {
        // SAFETY: both are functions.
        unsafe { ocl_move_subprogram(source.value(), self.value()) }
    }

    /// Adds the attributes of `model` itself, but not those of its parameters.
    pub fn copy_attributes_from(self, model: Self) {
        // SAFETY: both are functions.
        unsafe { ocl_copy_function_attributes(model.value(), self.value()) }
    }
}

impl<'c> Builder<'c> {
    /// Inserts a copy of an instruction or a constant expression, with other operands of the same types.
    pub fn copy_of(&self, model: Value<'c>, operands: &[Value<'c>]) -> Value<'c> {
        assert!(model.operands().map(Value::ty).eq(operands.iter().map(|operand| operand.ty())));
        self.insert_copy(model, model.ty(), operands)
    }

    /// The same for an operation that works lane by lane, with another number of lanes: that of the `operands`
    /// that are vectors.
    pub fn lanewise_copy_of(&self, model: Value<'c>, operands: &[Value<'c>]) -> Value<'c> {
        let element = |value: Value<'c>| value.ty().element();
        assert!(
            model.is_lanewise() && model.operands().map(element).eq(operands.iter().copied().map(element))
        );
        let lanes = operands.iter().find_map(|operand| operand.ty().lanes());
        for (index, operand) in operands.iter().enumerate() {
            let may_be_scalar = match model.opcode() {
                Some(Opcode::LLVMGetElementPtr) => true,
                Some(Opcode::LLVMSelect) => index == 0,
                _ => false,
            };
            assert!(operand.ty().lanes() == lanes || may_be_scalar && operand.ty().lanes().is_none());
        }
        self.insert_copy(model, lanes.map_or(element(model), |lanes| element(model).vector(lanes)), operands)
    }

    fn insert_copy(&self, model: Value<'c>, ty: Type<'c>, operands: &[Value<'c>]) -> Value<'c> {
        assert!(model.opcode().is_some(), "copying a value that is no operation");
        // SAFETY: the model is an instruction or an expression, and the callers give one value for each operand.
        unsafe { ocl_insert_copy(self.raw(), model, ty, operands.as_ptr()) }
    }
}

/// Takes `symbols` out of `llvm.used` and `llvm.compiler.used`.
pub fn remove_from_used_lists(module: &Module, symbols: &[Symbol]) {
    let values: Vec<_> = symbols.iter().map(|symbol| symbol.value()).collect();
    // SAFETY: the count is the list's.
    unsafe { ocl_remove_from_used_lists(module.as_mut_ptr(), values.as_ptr(), values.len()) }
}
