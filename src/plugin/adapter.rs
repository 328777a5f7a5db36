//! Registers the passes with LLVM 18 and later; `cpp/adapter.cpp` is the other half.

use std::ffi::c_void;
use std::mem::ManuallyDrop;

use inkwell::llvm_sys::prelude::LLVMModuleRef;
use inkwell::module::Module;

use crate::llvm::Bytes;
use crate::pass_api::PassInfo;
use crate::pipeline::{Pipeline, REGISTRY, Stage, Step};

const PASSES: &[PassInfo] = REGISTRY.0;

const _: () = assert!(PASSES.len() < 16, "adapter.cpp needs a class for each pass, and one for refusals");

#[allow(improper_ctypes, reason = "C++ only hands these boxes back")]
unsafe extern "C" {
    fn ocl_register(pass_builder: *mut c_void, pipeline: Box<Pipeline>);
    fn ocl_add_step(manager: *mut c_void, index: usize, step: Box<Step>);
}

/// # Safety
/// `pass_builder` is an `llvm::PassBuilder`.
pub unsafe fn register(pass_builder: *mut c_void, pipeline: Pipeline) {
    unsafe { ocl_register(pass_builder, Box::new(pipeline)) }
}

/// # Safety
/// `manager` is an `llvm::ModulePassManager`.
unsafe fn add_steps(manager: *mut c_void, steps: Vec<Step>) {
    for step in steps {
        let index = match &step {
            Step::Pass { info, .. } => PASSES.iter().position(|pass| pass.name == info.name),
            Step::Refusal(_) => None,
        };
        unsafe { ocl_add_step(manager, index.unwrap_or(PASSES.len()), Box::new(step)) }
    }
}

#[unsafe(no_mangle)]
extern "C" fn ocl_pass_name(index: usize) -> Bytes<'static> {
    Bytes::of(PASSES.get(index).map_or("", |pass| pass.name()))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn ocl_pipeline_add_named(pipeline: &Pipeline, text: Bytes, manager: *mut c_void) -> bool {
    let steps = pipeline.named(&String::from_utf8_lossy(text.as_slice()));
    steps.map(|steps| unsafe { add_steps(manager, steps) }).is_some()
}

#[unsafe(no_mangle)]
unsafe extern "C" fn ocl_pipeline_add_stage(pipeline: &Pipeline, stage: Stage, manager: *mut c_void) {
    unsafe { add_steps(manager, pipeline.stage(stage)) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn ocl_step_run(step: &Step, module: LLVMModuleRef) -> bool {
    // SAFETY: the host owns the module, so it is never dropped here.
    step.run(&ManuallyDrop::new(unsafe { Module::new(module) }))
}

#[unsafe(no_mangle)]
extern "C" fn ocl_pipeline_free(_: Box<Pipeline>) {}

#[unsafe(no_mangle)]
extern "C" fn ocl_step_free(_: Box<Step>) {}
