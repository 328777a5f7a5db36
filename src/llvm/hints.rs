//! What the optimiser is told about code that the passes add or protect.

use inkwell::attributes::{Attribute, AttributeLoc};
use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::prelude::*;
use inkwell::module::Module;

use super::{Builder, Function, Symbol, Value};

unsafe extern "C" {
    fn ocl_append_to_compiler_used(module: LLVMModuleRef, symbols: *const LLVMValueRef, count: usize);
    fn ocl_set_branch_weights(branch: LLVMValueRef, if_true: u32, if_false: u32);
}

/// Lists `symbols` in `llvm.compiler.used`, so that the optimiser assumes unseen uses.
pub fn keep_from_optimiser(module: &Module, symbols: &[Symbol]) {
    let raw: Vec<_> = symbols.iter().map(|symbol| symbol.value().0).collect();
    unsafe { ocl_append_to_compiler_used(module.as_mut_ptr(), raw.as_ptr(), raw.len()) }
}

/// What a function of the runtime does.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purity {
    /// It touches no memory, and returns.
    Pure,
    /// It may wait for other work-items, or order memory.
    Synchronizes,
}

impl Function<'_> {
    /// Gives a declaration the attributes that clang gives a builtin.
    pub fn describe_as(self, purity: Purity) {
        let pure: &[&str] = if purity == Purity::Pure { &["willreturn", "memory"] } else { &[] };
        for name in ["convergent", "nounwind"].iter().chain(pure) {
            // As the value of `memory`, 0 is `none`.
            let attribute =
                self.ty().context().create_enum_attribute(Attribute::get_named_enum_kind_id(name), 0);
            self.inkwell().add_attribute(AttributeLoc::Function, attribute);
        }
    }
}

impl<'c> Builder<'c> {
    /// `usual`, or else what `rare` computes out of line, if `condition` holds.
    pub fn rarely(
        &self,
        condition: Value<'c>,
        usual: Value<'c>,
        rare: impl FnOnce() -> Value<'c>,
    ) -> Value<'c> {
        let head = unsafe { LLVMGetInsertBlock(self.raw()) };
        let result = self.if_then(condition, &[usual], || vec![rare()])[0];
        // The weights of `__builtin_expect`.
        unsafe { ocl_set_branch_weights(LLVMGetBasicBlockTerminator(head), 1, 2000) };
        result
    }
}
