//! Messages to the user, through the host's own diagnostics.

use std::ffi::CStr;
use std::fmt;
use std::ptr::null_mut;

use inkwell::context::ContextRef;
use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::debuginfo::LLVMInstructionGetDebugLoc;
use inkwell::llvm_sys::prelude::LLVMMetadataRef;
use inkwell::module::Module;

use super::ffi::{self, Bytes};
use super::{Call, ModuleExt, Value};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Severity {
    /// Ends `opt` at once; `clang` goes on, and fails at the end.
    Error,
    Warning,
}

/// A place in the source, from an instruction's debug info. Its node lives as long as the context.
#[derive(Clone, Debug)]
pub struct Location {
    function: Vec<u8>,
    node: LLVMMetadataRef,
    text: String,
}

impl Location {
    pub fn of(instruction: Value) -> Option<Self> {
        let function = instruction.parent_function().filter(|_| instruction.opcode().is_some())?;
        let at = instruction.0;
        let line = Some(unsafe { LLVMGetDebugLocLine(at) }).filter(|&line| line != 0)?;
        let mut size = 0;
        let file = String::from_utf8_lossy(unsafe {
            ffi::slice(LLVMGetDebugLocFilename(at, &mut size), size as usize)
        });
        Some(Self {
            function: function.raw_name(),
            node: unsafe { LLVMInstructionGetDebugLoc(at) },
            text: format!("{file}:{line}:{}", unsafe { LLVMGetDebugLocColumn(at) }),
        })
    }
}

impl fmt::Display for Location {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.text)
    }
}

pub fn diagnose(module: &Module, severity: Severity, text: &str, location: Option<&Location>) {
    // A location in a library names no function of this module, and is shown as plain text.
    let function = location.and_then(|location| module.symbol(&location.function)?.as_function());
    let (text, function, node) = match (location, function.filter(|function| !function.is_declaration())) {
        (Some(location), Some(function)) => (text.to_owned(), function.value().0, location.node),
        (Some(location), None) => (format!("{location}: {text}"), null_mut(), null_mut()),
        (None, _) => (text.to_owned(), null_mut(), null_mut()),
    };
    unsafe {
        ffi::ocl_diagnose(
            module.get_context().raw(),
            severity == Severity::Error,
            Bytes::of(&text),
            function,
            node,
        )
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Remark {
    /// Shown by `-Rpass=`.
    Done,
    /// Shown by `-Rpass-missed=`.
    Missed,
}

pub fn remarks_wanted(context: ContextRef, pass: &CStr) -> bool {
    unsafe { ffi::ocl_remarks_wanted(context.raw(), pass.as_ptr()) }
}

pub fn remark(pass: &'static CStr, kind: Remark, text: &str, at: Call) {
    unsafe { ffi::ocl_remark(pass.as_ptr(), kind == Remark::Missed, Bytes::of(text), at.value().0) }
}

/// A name that is not mangled comes back as it is, and so does one that is too much for LLVM's demangler.
pub fn demangle(name: &str) -> String {
    // It takes stack for each level, and each back reference, which ends in `_`, may double the text.
    if name.len() > 1024 || name.matches('_').count() > 24 {
        return name.to_owned();
    }
    unsafe { ffi::take_message(ffi::ocl_demangle(Bytes::of(name))) }
}
