//! The host's analysis manager: running LLVM's passes on one function, and asking about the target's costs.

use std::ffi::c_void;
use std::marker::PhantomData;
use std::ptr::null_mut;

use inkwell::llvm_sys::prelude::LLVMModuleRef;
use inkwell::llvm_sys::target_machine::LLVMTargetMachineRef;
use inkwell::module::Module;

use crate::llvm::ffi::Bytes;
use crate::llvm::target::triple::target_machine;
use crate::llvm::{Function, Type, Value};

// analysis.cpp
unsafe extern "C" {
    fn ocl_run_passes(from: Managers, function: Value, text: Bytes) -> bool;
    fn ocl_forget_analyses(from: Managers, module: LLVMModuleRef);
    fn ocl_vector_support(from: Managers, function: Value, vector: Type) -> VectorSupport;
}

/// The twin of `Managers` in `analysis.cpp`.
#[repr(C)]
struct Managers {
    host: *mut c_void,
    machine: LLVMTargetMachineRef,
}

/// What the target does with vectors of one element type.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct VectorSupport {
    /// 0 if it has no vector registers.
    pub register_bits: u32,
    pub has_masked_access: bool,
    pub has_gather: bool,
    pub has_scatter: bool,
}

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
        work(Managers { host: self.0, machine: machine.as_ref().map_or(null_mut(), |it| it.as_mut_ptr()) })
    }

    /// Drops what the host knows of the module. Call it before [`Self::run_passes`] if the module has changed.
    pub fn forget(self, module: &Module) {
        // SAFETY: the host's manager is live or null, and the module is live.
        unsafe { ocl_forget_analyses(Managers { host: self.0, machine: null_mut() }, module.as_mut_ptr()) }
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
            // SAFETY: the managers are live for this closure, and the function has a body.
            unsafe { ocl_run_passes(managers, function.value(), Bytes::of(&passes)) }
        });
        assert!(are_known, "this LLVM cannot run {passes}");
    }

    /// What the processor of `function` does with vectors like `vector`.
    pub fn vector_support(self, function: Function, vector: Type) -> VectorSupport {
        assert!(vector.lanes().is_some(), "{vector} is no vector");
        self.with_managers(&function.module(), |managers| {
            // SAFETY: the managers are live for this closure, and the type is a vector.
            unsafe { ocl_vector_support(managers, function.value(), vector) }
        })
    }
}
