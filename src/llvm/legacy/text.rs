//! Parsing IR text in the host's context.

use inkwell::context::ContextRef;
use inkwell::module::Module;
use inkwell::targets::TargetTriple;

use crate::llvm::c_api;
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
    // The parser refuses a context that discards the names of values, as clang's does.
    let discards_names = c_api::LLVMContextShouldDiscardValueNames(context);
    c_api::LLVMContextSetDiscardValueNames(context, 0);
    let module = ffi::ocl_read_text(context, Bytes::of(text), Bytes::of(name)).result();
    c_api::LLVMContextSetDiscardValueNames(context, discards_names);
    module.map_err(|cause| {
        let (line, message) = cause.trim_start_matches("line ").split_once(": ").unwrap_or(("", &cause));
        SyntaxError { line: line.parse().unwrap_or(1), message: message.to_owned() }
    })
}

/// The data layout of the host's back end for `triple`, if it has one.
pub fn data_layout_for(triple: &str) -> Option<String> {
    let machine = target_machine(&TargetTriple::create(triple))?;
    Some(machine.get_target_data().get_data_layout().as_str().to_string_lossy().into_owned())
}
