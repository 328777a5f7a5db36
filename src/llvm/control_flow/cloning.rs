//! Copying and moving code between functions.
//!
//! A copy keeps the operands that were not copied with it, even if they belong to another function. The
//! caller must replace those before anything else reads the function.

use inkwell::module::Module;

use crate::llvm::ffi::{self, MutableSlice, Slice};
use crate::llvm::handle::ModuleHandle;
use crate::llvm::{Block, Builder, Function, Opcode, Symbol, Type, Value};

impl<'c> Function<'c> {
    /// Appends copies of `blocks`, and returns them in the same order. Their phis lose the entries for blocks
    /// that were not copied.
    pub fn append_copies(self, blocks: &[Block<'c>]) -> Vec<Block<'c>> {
        let mut copies = blocks.to_vec();
        ffi::ocl_clone_blocks(MutableSlice::new(&mut copies), self);
        copies
    }

    /// Appends the blocks of `source`, which becomes a declaration. In them, the first of each pair in
    /// `replacements` is replaced with the second, in debug info too.
    pub fn take_body(self, source: Self, replacements: &[(Value<'c>, Value<'c>)]) {
        assert!(self != source && replacements.iter().all(|(old, new)| old.ty() == new.ty()));
        let pairs = Vec::from_iter(replacements.iter().map(|&(old, new)| [old, new]));
        // SAFETY: both conditions have just been asserted.
        unsafe { ffi::ocl_move_body(source, self, Slice::new(&pairs)) }
    }

    /// Adds the attributes of `model` itself, but not those of its parameters.
    pub fn copy_attributes_from(self, model: Self) {
        ffi::ocl_copy_function_attributes(model, self);
    }
}

impl<'c> Builder<'c> {
    /// Inserts a copy of an instruction or a constant expression, with other operands of the same types.
    pub fn copy_of(&self, model: Value<'c>, operands: &[Value<'c>]) -> Value<'c> {
        assert!(model.operands().map(Value::ty).eq(operands.iter().map(|operand| operand.ty())));
        self.insert_copy(model, model.ty(), operands)
    }

    /// The same for a `getelementptr` that gives one pointer, with another `base` in any address space.
    pub fn copy_with_base(&self, model: Value<'c>, base: Value<'c>) -> Value<'c> {
        assert!(model.opcode() == Some(Opcode::LLVMGetElementPtr));
        assert!(model.ty().is_pointer() && base.ty().is_pointer());
        let operands = Vec::from_iter([base].into_iter().chain(model.operands().skip(1)));
        self.insert_copy(model, base.ty(), &operands)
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
        unsafe { ffi::ocl_insert_copy(self.handle(), model, ty, Slice::new(operands)) }
    }
}

/// Takes `symbols` out of `llvm.used` and `llvm.compiler.used`.
pub fn remove_from_used_lists<'c>(module: &Module<'c>, symbols: &[Symbol<'c>]) {
    ffi::ocl_remove_from_used_lists(ModuleHandle::of(module), Slice::new(symbols));
}
