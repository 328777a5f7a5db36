//! Messages to the user, through the host's own diagnostics.

use std::ffi::CStr;

use inkwell::context::ContextRef;
use inkwell::module::Module;

use super::ffi::{self, Bytes, SourcePosition};
use super::{Function, ModuleExt, Value};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Severity {
    /// Ends `opt` at once; `clang` goes on, and fails at the end.
    Error,
    Warning,
}

/// A place in the source, from an instruction's debug info. It is a copy, so it may outlive a library's context.
#[derive(Clone, Debug)]
pub struct Location {
    function: Vec<u8>,
    file: Box<[u8]>,
    directory: Box<[u8]>,
    line: u32,
    column: u32,
}

impl Location {
    pub fn of(instruction: Value) -> Option<Self> {
        let position = ffi::ocl_source_position(instruction.as_instruction()?);
        (position.line != 0).then_some(Self::new(instruction.parent_function()?, position))
    }

    /// The place of `instruction`, or else that of `function`, which clang can show even without debug info.
    pub fn within(function: Function, instruction: Option<Value>) -> Self {
        match instruction.and_then(Self::of) {
            Some(location) => Self { function: function.raw_name(), ..location },
            None => Self::new(function, ffi::ocl_function_position(function)),
        }
    }

    fn new(function: Function, position: SourcePosition) -> Self {
        Self {
            function: function.raw_name(),
            file: position.file.as_slice().into(),
            directory: position.directory.as_slice().into(),
            line: position.line,
            column: position.column,
        }
    }

    /// What goes before a message: `k.cl:3:5: `, or nothing if the line is unknown.
    pub fn prefix(&self) -> String {
        if self.line == 0 {
            return String::new();
        }
        format!("{}:{}:{}: ", String::from_utf8_lossy(&self.file), self.line, self.column)
    }
}

pub fn diagnose(module: &Module, severity: Severity, text: &str, location: Option<&Location>) {
    let is_error = severity == Severity::Error;
    let Some(location) = location else {
        return ffi::ocl_diagnose(module.get_context(), is_error, Bytes::of(text));
    };
    match module.symbol(&location.function).and_then(|symbol| symbol.as_function()) {
        Some(function) if !function.is_declaration() => {
            let position = SourcePosition {
                file: Bytes::of(&location.file),
                directory: Bytes::of(&location.directory),
                line: location.line,
                column: location.column,
            };
            ffi::ocl_diagnose_at(function, &position, is_error, Bytes::of(text));
        }
        // A location in a library names no function of this module, and is shown as plain text.
        _ => ffi::ocl_diagnose(module.get_context(), is_error, Bytes::of(&(location.prefix() + text))),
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
    ffi::ocl_remarks_wanted(context, Bytes::of(pass.to_bytes()))
}

pub fn remark(pass: &'static CStr, kind: Remark, text: &str, at: Value) {
    let at = at.as_instruction().expect("a remark is about an instruction");
    // SAFETY: `pass` is a static C string.
    unsafe { ffi::ocl_remark(pass.as_ptr(), kind == Remark::Missed, Bytes::of(text), at) }
}

/// A name that is not mangled comes back as it is, and so does one that is too much for LLVM's demangler.
pub fn demangle(name: &str) -> String {
    // The demangler recurses for each level of nesting. Each substitution, which ends in `_`, may double its output.
    if name.len() > 1024 || name.matches('_').count() > 24 {
        return name.to_owned();
    }
    ffi::ocl_demangle(Bytes::of(name)).into_string()
}
