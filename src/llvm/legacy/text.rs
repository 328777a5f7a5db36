//! Parsing IR text in the host's context.

use std::ptr::null_mut;

use inkwell::context::ContextRef;
use inkwell::llvm_sys::core::*;
use inkwell::module::Module;
use inkwell::targets::TargetTriple;

use crate::llvm::ffi::{self, Bytes};
use crate::llvm::linking::old_intrinsics;
use crate::llvm::target::triple::target_machine;

pub const HAS_MMX_TYPE: bool = cfg!(not(llvm_20));

pub struct SyntaxError {
    /// Counted from 1.
    pub line: usize,
    pub message: String,
}

/// Does not verify the module.
pub fn parse_text<'c>(context: ContextRef<'c>, text: &[u8], name: &str) -> Result<Module<'c>, SyntaxError> {
    old_intrinsics::check(text).map_err(|fault| SyntaxError { line: fault.line, message: fault.message })?;
    let mut module = null_mut();
    // The parser refuses a context that discards the names of values, as clang's does.
    let outcome = unsafe {
        let discards_names = LLVMContextShouldDiscardValueNames(context.raw());
        LLVMContextSetDiscardValueNames(context.raw(), 0);
        let outcome = ffi::ocl_read_text(context.raw(), Bytes::of(text), Bytes::of(name), &mut module);
        LLVMContextSetDiscardValueNames(context.raw(), discards_names);
        outcome.result()
    };
    // SAFETY: the parser succeeded, and handed the module over.
    outcome.map(|()| unsafe { Module::new(module) }).map_err(|cause| {
        let (line, message) = cause.trim_start_matches("line ").split_once(": ").unwrap_or(("", &cause));
        SyntaxError { line: line.parse().unwrap_or(1), message: message.to_owned() }
    })
}

/// The data layout of the host's back end for `triple`, if it has one.
pub fn data_layout_for(triple: &str) -> Option<String> {
    let machine = target_machine(&TargetTriple::create(triple))?;
    Some(machine.get_target_data().get_data_layout().as_str().to_string_lossy().into_owned())
}
