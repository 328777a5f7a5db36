//! The host's analysis manager: running LLVM's passes on one function, and asking about the target's costs.

use std::ffi::c_void;
use std::marker::PhantomData;
use std::ptr::null_mut;

use inkwell::module::Module;

use crate::llvm::ffi::{self, Bytes, Managers, VectorSupport};
use crate::llvm::handle::ModuleHandle;
use crate::llvm::target::triple::target_machine;
use crate::llvm::{Function, Type};

/// The analysis manager that the host passed to a pass, for as long as that runs.
#[derive(Clone, Copy)]
pub struct Analyses<'m>(*mut c_void, PhantomData<&'m ()>);

impl Analyses<'_> {
    /// # Safety
    /// `manager` is an `llvm::ModuleAnalysisManager` that outlives the result.
    #[cfg(llvm_18)]
    pub unsafe fn of_host(manager: *mut c_void) -> Self {
        Self(manager, PhantomData)
    }

    /// For `llvm-plugin`, which does not show the host's manager. Each request then sets up its own.
    #[cfg(not(llvm_18))]
    pub fn without_host() -> Self {
        Self(null_mut(), PhantomData)
    }

    fn with_managers<T>(self, module: &Module, work: impl FnOnce(Managers) -> T) -> T {
        let machine = if self.0.is_null() { target_machine(&module.get_triple()) } else { None };
        let machine_pointer = machine.as_ref().map_or(null_mut(), |machine| machine.as_mut_ptr());
        work(Managers { host: self.0, machine: machine_pointer, borrow: PhantomData })
    }

    /// Drops what the host knows of the module. Call it before [`Self::run_passes`] if the module has changed.
    pub fn forget(self, module: &Module) {
        let managers = Managers { host: self.0, machine: null_mut(), borrow: PhantomData };
        ffi::ocl_forget_analyses(managers, ModuleHandle::of(module));
    }

    /// Runs function passes, as `opt -passes=` spells them on LLVM 22.
    pub fn run_passes(self, function: Function, passes: &str) {
        assert!(!function.is_declaration(), "{} has no body", function.name());
        let mut passes = passes.to_owned();
        if cfg!(not(llvm_19)) {
            passes = passes.replace("lower-switch", "lowerswitch");
        }
        if cfg!(llvm_18) {
            // When a pipeline string names it, it aborts unless one iteration is enough.
            passes = passes.replace("instcombine", "instcombine<no-verify-fixpoint>");
        }
        let are_known = self.with_managers(&function.module(), |managers| {
            // SAFETY: the function has a body.
            unsafe { ffi::ocl_run_passes(managers, function, Bytes::of(&passes)) }
        });
        assert!(are_known, "this LLVM cannot run {passes}");
    }

    /// What the processor of `function` does with vectors like `vector`.
    pub fn vector_support(self, function: Function, vector: Type) -> VectorSupport {
        assert!(vector.lanes().is_some(), "{vector} is no vector");
        self.with_managers(&function.module(), |managers| {
            // SAFETY: the type is a vector.
            unsafe { ffi::ocl_vector_support(managers, function, vector) }
        })
    }
}
