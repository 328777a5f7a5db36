//! Moves whole modules into another of the same context.

use std::ffi::c_void;
use std::mem::ManuallyDrop;

use inkwell::module::Module;
use once_cell::unsync::OnceCell;

use crate::llvm::{ModuleExt, Symbol, SymbolKind, ffi};

/// Whether `module` is just functions and variables, with no types, lists or comdats to merge.
pub fn is_plain(module: &Module) -> bool {
    let is_plain_symbol = |symbol: Symbol| {
        let is_list = symbol.is_reserved() && !symbol.is_declaration();
        symbol.kind() != SymbolKind::Indirect && !is_list && symbol.global().get_comdat().is_none()
    };
    module.symbols().all(is_plain_symbol)
        && module.named_metadata_names().is_empty()
        && !unsafe { ffi::ocl_has_named_structs(module.as_mut_ptr()) }
}

/// Matches external symbols by name and struct types by shape. A declaration that a move defines
/// is erased, and the definition takes its uses.
pub struct Mover<'m, 'c> {
    into: &'m Module<'c>,
    /// LLVM's `IRMover`, which reads all of the destination when it is made.
    general: OnceCell<*mut c_void>,
}

impl<'m, 'c> Mover<'m, 'c> {
    pub fn new(into: &'m Module<'c>) -> Self {
        Self { into, general: OnceCell::new() }
    }

    /// `module` takes on the destination's triple and data layout.
    pub fn absorb(&self, module: Module<'c>) -> Result<(), String> {
        let mover = *self.general.get_or_init(|| unsafe { ffi::ocl_mover_new(self.into.as_mut_ptr()) });
        // SAFETY: the C++ side frees the module, so `inkwell` must not.
        unsafe { ffi::ocl_mover_move(mover, ManuallyDrop::new(module).as_mut_ptr()) }.result()
    }

    /// The same for a module that [`is_plain`], without visiting its instructions.
    pub fn absorb_plain(&self, module: Module<'c>) -> Result<(), String> {
        let pairs: Vec<_> =
            module.symbols().map(|symbol| (symbol, self.into.symbol(symbol.raw_name()))).collect();
        let clash =
            |ours: Symbol, theirs: Symbol| ours.is_local() || theirs.is_local() || ours.ty() != theirs.ty();
        if pairs.iter().any(|&(symbol, namesake)| namesake.is_some_and(|namesake| clash(symbol, namesake))) {
            return self.absorb(module);
        }
        for (symbol, namesake) in pairs {
            if let Some(namesake) = namesake.filter(|_| symbol.is_declaration()) {
                symbol.replace_all_uses_with(namesake.value());
                continue;
            }
            namesake.inspect(|namesake| namesake.set_name(""));
            unsafe { ffi::ocl_relocate(symbol.value().0, self.into.as_mut_ptr()) };
            namesake.inspect(|namesake| namesake.merge_into(symbol));
        }
        Ok(())
    }
}

impl Drop for Mover<'_, '_> {
    fn drop(&mut self) {
        if let Some(&mover) = self.general.get() {
            unsafe { ffi::ocl_mover_free(mover) }
        }
    }
}
