//! Reading and writing modules, and copying definitions from one to another.

use std::ffi::c_void;
use std::path::Path;
use std::ptr::null_mut;

use inkwell::context::{Context, ContextRef};
use inkwell::llvm_sys::core::LLVMContextSetDiagnosticHandler;
use inkwell::llvm_sys::prelude::LLVMDiagnosticInfoRef;
use inkwell::memory_buffer::MemoryBuffer;
use inkwell::module::Module;

use super::{nesting, old_intrinsics};
use crate::llvm::ffi::{self, Bytes};
use crate::llvm::{Node, Symbol, Value};

pub fn is_bitcode(data: &[u8]) -> bool {
    // Raw, in a wrapper, and the plain and compressed bytecode of LLVM 1.x.
    [b"BC\xC0\xDE", b"\xDE\xC0\x17\x0B", b"llvm", b"llvc"].iter().any(|magic| data.starts_with(*magic))
}

pub fn read_bitcode<'c>(context: ContextRef<'c>, data: &[u8], name: &str) -> Result<Module<'c>, String> {
    let mut module = null_mut();
    unsafe { ffi::ocl_read_bitcode(context.raw(), Bytes::of(data), Bytes::of(name), false, &mut module) }
        .result()?;
    // SAFETY: the reader succeeded, and handed the module over.
    Ok(unsafe { Module::new(module) })
}

const MAX_GIBIBYTES: u64 = 1;

/// A bitcode or text file, in a context of its own so that it leaves no trace in the host's.
/// Function bodies are read from bitcode only on demand.
pub struct SourceFile {
    // Fields drop in order, and each needs those after it.
    module: Module<'static>,
    _context: Context,
    _bytes: MemoryBuffer<'static>,
}

impl SourceFile {
    pub fn open(path: &Path) -> Result<Self, String> {
        if path.metadata().map_err(|cause| cause.to_string())?.len() > MAX_GIBIBYTES << 30 {
            return Err(format!("the file is larger than {MAX_GIBIBYTES} GiB"));
        }
        let bytes = MemoryBuffer::create_from_file(path).map_err(|cause| cause.to_string())?;
        let context = Context::create();
        ignore_diagnostics(&context);
        let (data, name, mut module) = (buffer_contents(&bytes), Bytes::of("library"), null_mut());
        if data.is_empty() {
            return Err("the file is empty".to_owned());
        }
        if is_bitcode(data) {
            unsafe { ffi::ocl_read_bitcode(context.raw(), Bytes::of(data), name, true, &mut module) }
                .result()?;
        } else {
            let text = data.strip_prefix("\u{feff}".as_bytes()).unwrap_or(data);
            nesting::check(text)?;
            old_intrinsics::check(text).map_err(|fault| format!("line {}: {}", fault.line, fault.message))?;
            unsafe { ffi::ocl_read_text(context.raw(), Bytes::of(text), name, &mut module) }.result()?;
        }
        // SAFETY: the reader succeeded; `Self::module` never lends the module for longer than `self` lives.
        Ok(Self { module: unsafe { Module::new(module) }, _context: context, _bytes: bytes })
    }

    pub fn module(&self) -> &Module<'_> {
        // SAFETY: this only shortens the lifetime, to one for which the context does live.
        unsafe { &*std::ptr::from_ref(&self.module).cast() }
    }
}

fn ignore_diagnostics(context: &Context) {
    extern "C" fn ignore(_: LLVMDiagnosticInfoRef, _: *mut c_void) {}
    unsafe { LLVMContextSetDiagnosticHandler(context.raw(), Some(ignore), null_mut()) }
}

/// `inkwell`'s own view of a buffer includes a terminator that not every buffer has.
fn buffer_contents<'b>(buffer: &'b MemoryBuffer) -> &'b [u8] {
    use inkwell::llvm_sys::core::{LLVMGetBufferSize, LLVMGetBufferStart};
    unsafe { ffi::slice(LLVMGetBufferStart(buffer.as_mut_ptr()), LLVMGetBufferSize(buffer.as_mut_ptr())) }
}

pub fn write_bitcode(module: &Module) -> Vec<u8> {
    buffer_contents(&module.write_bitcode_to_memory()).to_vec()
}

/// Bitcode without what only slows down [`read_bitcode`].
pub fn write_lean_bitcode(module: Module) -> Vec<u8> {
    // SAFETY: the writer hands over a new buffer.
    buffer_contents(&unsafe { MemoryBuffer::new(ffi::ocl_write_lean_bitcode(module.as_mut_ptr())) }).to_vec()
}

impl Symbol<'_> {
    /// Reads the body of a function from a [`SourceFile`].
    pub fn materialize(self) -> Result<(), String> {
        unsafe { ffi::ocl_materialize(self.value().0) }.result()
    }
}

/// Copies symbols to another module of the same context. Whatever a definition references needs a
/// counterpart before the definition is copied.
pub struct Copier<'m, 'c> {
    raw: *mut c_void,
    pub from: &'m Module<'c>,
    pub to: &'m Module<'c>,
}

impl<'m, 'c> Copier<'m, 'c> {
    pub fn new(from: &'m Module<'c>, to: &'m Module<'c>) -> Self {
        to.set_triple(&from.get_triple());
        to.set_data_layout(&from.get_data_layout());
        Self { raw: unsafe { ffi::ocl_copier_new(from.as_mut_ptr(), to.as_mut_ptr()) }, from, to }
    }

    /// An external declaration as the counterpart. That of an alias is a function or a variable.
    pub fn declare(&self, symbol: Symbol<'c>) -> Symbol<'c> {
        Symbol(Value::wrap(unsafe { ffi::ocl_copier_declare(self.raw, symbol.value().0, false) }))
    }

    /// A counterpart that [`Self::define`] must complete.
    pub fn reserve(&self, symbol: Symbol<'c>) -> Symbol<'c> {
        Symbol(Value::wrap(unsafe { ffi::ocl_copier_declare(self.raw, symbol.value().0, true) }))
    }

    /// Copies the definition of a symbol that was given to [`Self::reserve`].
    pub fn define(&self, symbol: Symbol<'c>) {
        unsafe { ffi::ocl_copier_define(self.raw, symbol.value().0) }
    }

    /// Copies a list such as `llvm.used`, with only some of its `entries`.
    pub fn list(&self, list: Symbol<'c>, entries: &[Value<'c>]) {
        unsafe { ffi::ocl_copier_list(self.raw, list.value().0, entries.as_ptr().cast(), entries.len()) }
    }

    pub fn metadata(&self, node: Node<'c>) -> Node<'c> {
        Node(Value::wrap(unsafe { ffi::ocl_copier_metadata(self.raw, node.0.0) }))
    }

    /// Completes the debug info of what was copied.
    pub fn finish(self) {
        unsafe { ffi::ocl_copier_finish(self.raw, self.from.as_mut_ptr()) }
    }
}

impl Drop for Copier<'_, '_> {
    fn drop(&mut self) {
        unsafe { ffi::ocl_copier_free(self.raw) }
    }
}
