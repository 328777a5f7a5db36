//! Moves whole modules into another of the same context.

use std::mem::ManuallyDrop;

use inkwell::module::Module;
use once_cell::unsync::OnceCell;

use crate::llvm::ffi::{self, MoverHandle};
use crate::llvm::handle::ModuleHandle;
use crate::llvm::{ModuleExt, Symbol, SymbolKind};

/// Whether `module` is just functions and variables, with no types, lists or comdats to merge.
pub fn is_plain(module: &Module) -> bool {
    let is_list = |symbol: Symbol| symbol.is_reserved() && !symbol.is_declaration();
    module.symbols().all(|symbol| is_relocatable(symbol) && !is_list(symbol))
        && module.named_metadata_names().is_empty()
        && !ffi::ocl_has_named_structs(ModuleHandle::of(module))
}

/// Whether the symbol can be unlinked from one module and linked into another. A comdat belongs to its module.
fn is_relocatable(symbol: Symbol) -> bool {
    symbol.kind() != SymbolKind::Indirect && symbol.global().get_comdat().is_none()
}

/// Matches external symbols by name and struct types by shape. A declaration that a move defines
/// is erased, and the definition takes its uses.
pub struct Mover<'m, 'c> {
    into: &'m Module<'c>,
    /// LLVM's `IRMover`, which reads all of the destination when it is made, and so is made only on demand.
    ir_mover: OnceCell<MoverHandle>,
}

impl<'m, 'c> Mover<'m, 'c> {
    pub fn new(into: &'m Module<'c>) -> Self {
        Self { into, ir_mover: OnceCell::new() }
    }

    /// `module` takes on the destination's triple and data layout.
    pub fn absorb(&self, module: Module<'c>) -> Result<(), String> {
        self.assert_same_context(&module);
        let ir_mover = *self.ir_mover.get_or_init(|| ffi::ocl_mover_new(ModuleHandle::of(self.into)));
        let module = ManuallyDrop::new(module);
        // SAFETY: the contexts agree, and only the C++ side frees the module.
        unsafe { ffi::ocl_mover_move(ir_mover, ModuleHandle::of(&module)) }.result()
    }

    /// The same for a module that [`is_plain`], without visiting its instructions.
    pub fn absorb_plain(&self, module: Module<'c>) -> Result<(), String> {
        self.assert_same_context(&module);
        let clash =
            |ours: Symbol, theirs: Symbol| ours.is_local() || theirs.is_local() || ours.ty() != theirs.ty();
        let pairs: Vec<_> =
            module.symbols().map(|symbol| (symbol, self.into.symbol(symbol.raw_name()))).collect();
        for &(symbol, namesake) in &pairs {
            if !is_relocatable(symbol) || namesake.is_some_and(|namesake| clash(symbol, namesake)) {
                return self.absorb(module);
            }
        }

        // Until the loop ends, the two modules use each other's symbols, so a panic must not free this one.
        let module = ManuallyDrop::new(module);
        for (symbol, namesake) in pairs {
            match namesake {
                Some(namesake) if symbol.is_declaration() => symbol.replace_all_uses_with(namesake.value()),
                Some(namesake) => {
                    namesake.set_name("");
                    self.relocate(symbol);
                    namesake.merge_into(symbol);
                }
                None => self.relocate(symbol),
            }
        }
        drop(ManuallyDrop::into_inner(module));
        Ok(())
    }

    fn relocate(&self, symbol: Symbol<'c>) {
        // SAFETY: `absorb_plain` has checked that the symbol is relocatable, and it moves or replaces every other
        // symbol of the module before it frees that.
        unsafe { ffi::ocl_relocate(symbol, ModuleHandle::of(self.into)) }
    }

    fn assert_same_context(&self, module: &Module<'c>) {
        assert!(module.get_context() == self.into.get_context(), "moving a module of another context");
    }
}

impl Drop for Mover<'_, '_> {
    fn drop(&mut self) {
        if let Some(&ir_mover) = self.ir_mover.get() {
            // SAFETY: `self` is the one holder of the handle.
            unsafe { ffi::ocl_mover_free(ir_mover) }
        }
    }
}
