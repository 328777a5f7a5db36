//! Registers the passes with LLVM 18 and later; `cpp/adapter.cpp` is the other half.

use std::ffi::c_void;
use std::mem::ManuallyDrop;

use inkwell::llvm_sys::prelude::LLVMModuleRef;
use inkwell::module::Module;

use crate::llvm::{Analyses, Bytes};
use crate::pass_api::PassInfo;
use crate::pipeline::{ExtensionPoint, Pipeline, REGISTRY, Step};

const PASSES: &[PassInfo] = REGISTRY.0;

/// How many pass classes `adapter.cpp` instantiates.
const CLASSES: usize = 16;
const _: () =
    assert!(PASSES.len() < CLASSES, "adapter.cpp needs a class for each pass, and one for refusals");

#[allow(improper_ctypes, reason = "C++ only hands these boxes back")]
unsafe extern "C" {
    fn ocl_register(pass_builder: *mut c_void, pipeline: Box<Pipeline>);
    fn ocl_add_step(manager: *mut c_void, index: usize, step: Box<Step>);
}

/// # Safety
/// `pass_builder` is an `llvm::PassBuilder`.
pub unsafe fn register(pass_builder: *mut c_void, pipeline: Pipeline) {
    // SAFETY: the caller vouches for the builder, which takes over the box.
    unsafe { ocl_register(pass_builder, Box::new(pipeline)) }
}

/// # Safety
/// `manager` is an `llvm::ModulePassManager`.
unsafe fn add_steps(manager: *mut c_void, steps: Vec<Step>) {
    for step in steps {
        let index = class_index(&step);
        // SAFETY: the caller vouches for the manager, which takes over the box. The index is below `CLASSES`.
        unsafe { ocl_add_step(manager, index, Box::new(step)) }
    }
}

/// The class that names `step` in LLVM's output. Refusals have the one after those of the passes.
fn class_index(step: &Step) -> usize {
    let position = match step {
        Step::Pass { info, .. } => PASSES.iter().position(|pass| pass.name == info.name),
        Step::Refusal(_) => None,
    };
    position.unwrap_or(PASSES.len())
}

// `adapter.cpp` calls the functions below.

#[unsafe(no_mangle)]
extern "C" fn ocl_pass_name(index: usize) -> Bytes<'static> {
    Bytes::of(PASSES.get(index).map_or("", |pass| pass.name()))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn ocl_pipeline_add_named(pipeline: &Pipeline, text: Bytes, manager: *mut c_void) -> bool {
    let Some(steps) = pipeline.named(&String::from_utf8_lossy(text.as_slice())) else { return false };
    // SAFETY: `adapter.cpp` passes the manager that the host is filling.
    unsafe { add_steps(manager, steps) };
    true
}

#[unsafe(no_mangle)]
unsafe extern "C" fn ocl_pipeline_extend(pipeline: &Pipeline, point: ExtensionPoint, manager: *mut c_void) {
    // SAFETY: `adapter.cpp` passes the manager that the host is filling.
    unsafe { add_steps(manager, pipeline.extend(point)) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn ocl_step_run(step: &Step, module: LLVMModuleRef, analyses: *mut c_void) -> bool {
    // SAFETY: the host owns both for the length of this call, so the module is never dropped here.
    let (module, analyses) = unsafe { (ManuallyDrop::new(Module::new(module)), Analyses::of_host(analyses)) };
    step.run(&module, analyses)
}

#[unsafe(no_mangle)]
extern "C" fn ocl_pipeline_free(_: Box<Pipeline>) {}

#[unsafe(no_mangle)]
extern "C" fn ocl_step_free(_: Box<Step>) {}
