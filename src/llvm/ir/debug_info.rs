//! Where debug info says that functions and variables are.

use crate::llvm::ffi::{self, Bytes};
use crate::llvm::handle::ModuleHandle;
use crate::llvm::{Builder, Function, Symbol, SymbolKind, Value};

impl<'c> Value<'c> {
    /// Whether debug info refers to this value.
    pub fn is_described(self) -> bool {
        ffi::ocl_is_described(self)
    }

    /// Takes an instruction's debug location away.
    pub fn drop_location(self) {
        ffi::ocl_drop_location(self.expect_instruction());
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
        ffi::ocl_move_variables(ModuleHandle::of(&module), self, to, is_indirect, offset);
    }
}

impl<'c> Function<'c> {
    /// Drops the links between stores and debug records, which must not span functions.
    pub fn stop_tracking_assignments(self) {
        ffi::ocl_stop_tracking_assignments(self);
    }

    /// If `callee` has debug info, this becomes an artificial function at the same line.
    pub fn describe_as_caller_of(self, callee: Self, name: &str) {
        ffi::ocl_describe_as_caller(self, Bytes::of(name), callee);
    }

    /// The static `variable` is now an automatic one of this function, `offset` bytes after `base`.
    pub fn describe_as_automatic(self, variable: Symbol<'c>, base: Value<'c>, offset: u64) {
        assert!(variable.kind() == SymbolKind::Variable && !self.is_declaration());
        // SAFETY: they are a variable and a definition.
        unsafe { ffi::ocl_describe_as_automatic(variable, self, base, offset) }
    }
}

impl<'c> Builder<'c> {
    /// A store that stays although only a debugger reads it.
    pub fn store_for_debugger(&self, value: Value<'c>, slot: Value<'c>) {
        let store = self.store_with_abi_alignment(value, slot);
        store.set_volatile(true);
    }
}
