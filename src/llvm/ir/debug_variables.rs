//! Where debug info says that variables are.

use inkwell::llvm_sys::core::LLVMSetVolatile;
use inkwell::llvm_sys::prelude::LLVMModuleRef;

use crate::llvm::{Builder, Function, Symbol, SymbolKind, Value};

// debug_variables.cpp
unsafe extern "C" {
    safe fn ocl_is_described(value: Value) -> bool;
    fn ocl_move_variables(module: LLVMModuleRef, from: Value, to: Value, is_indirect: bool, offset: i32);
    fn ocl_describe_as_automatic(global: Value, into: Value, base: Value, offset: u64);
}

impl<'c> Value<'c> {
    /// Whether debug info refers to this value.
    pub fn is_described(self) -> bool {
        ocl_is_described(self)
    }

    /// The variables at this address are now `offset` bytes after `base`. LLVM cannot say so beyond 2 GiB.
    pub fn move_variables_to(self, base: Self, offset: u64) {
        if let Ok(offset) = offset.try_into() {
            self.move_variables(base, false, offset);
        }
    }

    /// The variables at this address are now at the one that `slot` holds.
    pub fn find_variables_through(self, slot: Self) {
        self.move_variables(slot, true, 0);
    }

    fn move_variables(self, to: Self, is_indirect: bool, offset: i32) {
        let module = self.parent_function().expect("a variable is in a function").module();
        // SAFETY: the module is live.
        unsafe { ocl_move_variables(module.as_mut_ptr(), self, to, is_indirect, offset) }
    }
}

impl<'c> Function<'c> {
    /// The static `variable` is now an automatic one of this function, `offset` bytes after `base`.
    pub fn describe_as_automatic(self, variable: Symbol<'c>, base: Value<'c>, offset: u64) {
        assert!(variable.kind() == SymbolKind::Variable && !self.is_declaration());
        // SAFETY: they are a variable and a definition.
        unsafe { ocl_describe_as_automatic(variable.value(), self.value(), base, offset) }
    }
}

impl<'c> Builder<'c> {
    /// A store that stays although only a debugger reads it.
    pub fn store_for_debugger(&self, value: Value<'c>, slot: Value<'c>) {
        let store = self.store_with_abi_alignment(value, slot);
        // SAFETY: it is a store.
        unsafe { LLVMSetVolatile(store.0, 1) }
    }
}
