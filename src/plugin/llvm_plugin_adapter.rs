//! Registers the passes with LLVM 16 and 17, through the `llvm-plugin` crate.

use std::ffi::c_void;
use std::mem::ManuallyDrop;
use std::rc::Rc;

use inkwell::module::Module;
use llvm_plugin::{
    LlvmModulePass, ModuleAnalysisManager, ModulePassManager, PassBuilder, PipelineParsing, PreservedAnalyses,
};

use crate::llvm::Analyses;
use crate::pipeline::{ExtensionPoint, Pipeline, Step};

/// # Safety
/// `pass_builder` is an `llvm::PassBuilder`.
pub unsafe fn register(pass_builder: *mut c_void, pipeline: Pipeline) {
    // SAFETY: the caller vouches for the builder.
    let mut builder = unsafe { PassBuilder::from_raw(pass_builder) };
    let pipeline = Rc::new(pipeline);
    let callback_for = |point: ExtensionPoint| {
        let pipeline = Rc::clone(&pipeline);
        move |manager: &mut ModulePassManager, _| add_steps(manager, pipeline.extend(point))
    };
    builder.add_pipeline_start_ep_callback(callback_for(ExtensionPoint::PipelineStart));
    builder.add_pipeline_early_simplification_ep_callback(callback_for(ExtensionPoint::EarlySimplification));
    builder.add_optimizer_early_ep_callback(callback_for(ExtensionPoint::OptimizerEarly));
    builder.add_optimizer_last_ep_callback(callback_for(ExtensionPoint::OptimizerLast));
    builder.add_full_lto_early_ep_callback(callback_for(ExtensionPoint::FullLtoEarly));
    builder.add_full_lto_last_ep_callback(callback_for(ExtensionPoint::FullLtoLast));
    builder.add_module_pipeline_parsing_callback(move |text, manager| {
        let Some(steps) = pipeline.named(text) else { return PipelineParsing::NotParsed };
        add_steps(manager, steps);
        PipelineParsing::Parsed
    });
}

fn add_steps(manager: &mut ModulePassManager, steps: Vec<Step>) {
    for step in steps {
        manager.add_pass(step);
    }
}

impl LlvmModulePass for Step {
    fn run_pass(
        &self,
        module: &mut llvm_plugin::inkwell::module::Module,
        _: &ModuleAnalysisManager,
    ) -> PreservedAnalyses {
        // SAFETY: both `inkwell` versions wrap the same pointer. The host owns it, so it is never dropped here.
        let module = ManuallyDrop::new(unsafe { Module::new(module.as_mut_ptr()) });
        if self.run(&module, Analyses::without_host()) {
            PreservedAnalyses::None
        } else {
            PreservedAnalyses::All
        }
    }
}
