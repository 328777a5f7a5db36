//! Reading and writing modules, and copying definitions from one to another.

use std::ffi::c_void;
use std::path::Path;
use std::ptr::null_mut;

use inkwell::context::{Context, ContextRef};
use inkwell::llvm_sys::core::{LLVMContextSetDiagnosticHandler, LLVMGetBufferSize, LLVMGetBufferStart};
use inkwell::llvm_sys::prelude::LLVMDiagnosticInfoRef;
use inkwell::memory_buffer::MemoryBuffer;
use inkwell::module::Module;

use super::{nesting, old_intrinsics};
use crate::llvm::ffi::{self, Bytes, CopierHandle, Slice};
use crate::llvm::handle::ModuleHandle;
use crate::llvm::ir::check::assert_valid;
use crate::llvm::{Node, Symbol, Value, c_api};

pub fn is_bitcode(data: &[u8]) -> bool {
    // Raw, in a wrapper, and the plain and compressed bytecode of LLVM 1.x.
    [b"BC\xC0\xDE", b"\xDE\xC0\x17\x0B", b"llvm", b"llvc"].iter().any(|magic| data.starts_with(*magic))
}

pub fn read_bitcode<'c>(context: ContextRef<'c>, data: &[u8], name: &str) -> Result<Module<'c>, String> {
    ffi::ocl_read_bitcode(context, Bytes::of(data), Bytes::of(name)).result()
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
        let buffer = MemoryBuffer::create_from_file(path).map_err(|cause| cause.to_string())?;
        let owned_context = Context::create();
        ignore_diagnostics(&owned_context);
        // `inkwell`'s own view of a buffer includes a terminator that not every buffer has.
        // SAFETY: both are on the heap, and `Self` frees them only after the module, which is all that keeps them.
        // `Self::module` never lends that for longer than `self` lives.
        let (context, data): (ContextRef<'static>, &'static [u8]) = unsafe {
            let raw = buffer.as_mut_ptr();
            (
                ContextRef::new(owned_context.raw()),
                ffi::slice(LLVMGetBufferStart(raw), LLVMGetBufferSize(raw)),
            )
        };
        if data.is_empty() {
            return Err("the file is empty".to_owned());
        }
        let name = Bytes::of("library");
        let module = if is_bitcode(data) {
            ffi::ocl_read_bitcode_lazily(context, Bytes::of(data), name).result()?
        } else {
            let text = data.strip_prefix("\u{feff}".as_bytes()).unwrap_or(data);
            nesting::check(text)?;
            old_intrinsics::check(text).map_err(|fault| format!("line {}: {}", fault.line, fault.message))?;
            ffi::ocl_read_text(context, Bytes::of(text), name).result()?
        };
        Ok(Self { module, _context: owned_context, _bytes: buffer })
    }

    pub fn module(&self) -> &Module<'_> {
        // SAFETY: this only shortens the lifetime, to one for which the context does live.
        unsafe { &*std::ptr::from_ref(&self.module).cast() }
    }
}

fn ignore_diagnostics(context: &Context) {
    extern "C" fn ignore(_: LLVMDiagnosticInfoRef, _: *mut c_void) {}
    // SAFETY: the handler reads neither of its arguments.
    unsafe { LLVMContextSetDiagnosticHandler(context.raw(), Some(ignore), null_mut()) }
}

pub fn write_bitcode(module: &Module) -> Vec<u8> {
    c_api::LLVMWriteBitcodeToMemoryBuffer(ModuleHandle::of(module)).into_vec()
}

/// Bitcode that [`read_bitcode`] reads faster. It takes the module, because it strips the attributes of intrinsics.
pub fn write_lean_bitcode(module: Module) -> Vec<u8> {
    ffi::ocl_write_lean_bitcode(ModuleHandle::of(&module)).into_vec()
}

impl Symbol<'_> {
    /// Reads the body of a function from a [`SourceFile`].
    pub fn materialize(self) -> Result<(), String> {
        ffi::ocl_materialize(self).result()
    }
}

/// Copies symbols to another module of the same context. Whatever a definition references needs a
/// counterpart before the definition is copied.
pub struct Copier<'m, 'c> {
    handle: CopierHandle,
    pub from: &'m Module<'c>,
    pub to: &'m Module<'c>,
}

impl<'m, 'c> Copier<'m, 'c> {
    pub fn new(from: &'m Module<'c>, to: &'m Module<'c>) -> Self {
        assert!(from.get_context() == to.get_context(), "copying to a module of another context");
        to.set_triple(&from.get_triple());
        to.set_data_layout(&from.get_data_layout());
        Self { handle: ffi::ocl_copier_new(ModuleHandle::of(from), ModuleHandle::of(to)), from, to }
    }

    /// An external declaration as the counterpart. That of an alias is a function or a variable.
    pub fn declare(&self, symbol: Symbol<'c>) -> Symbol<'c> {
        ffi::ocl_copier_declare(self.handle, symbol, false)
    }

    /// A counterpart that [`Self::define`] must complete.
    pub fn reserve(&self, symbol: Symbol<'c>) -> Symbol<'c> {
        ffi::ocl_copier_declare(self.handle, symbol, true)
    }

    /// Copies the definition, if there is one, of a symbol that was given to [`Self::reserve`].
    pub fn define(&self, symbol: Symbol<'c>) {
        let was_ready = ffi::ocl_copier_define(self.handle, symbol);
        assert!(was_ready, "copying {}, which was not reserved or not materialized", symbol.name());
    }

    /// Copies a list such as `llvm.used`, with only some of its `entries`.
    pub fn list(&self, list: Symbol<'c>, entries: &[Value<'c>]) {
        let (variable, ty) = (list.as_variable().expect("a list is a variable"), list.value_type());
        assert_valid(ty.array_length().is_some(), "list", &[ty]);
        let element = ty.parts()[0];
        for entry in entries {
            assert_valid(entry.is_constant() && entry.ty() == element, "entry of a list", &[ty, entry.ty()]);
        }
        // SAFETY: the variable holds an array, and the entries are constants of its element type.
        unsafe { ffi::ocl_copier_list(self.handle, variable, Slice::new(entries)) }
    }

    pub fn metadata(&self, node: Node<'c>) -> Node<'c> {
        Node(ffi::ocl_copier_metadata(self.handle, node.expect_md_node()))
    }

    /// Completes the debug info of what was copied.
    pub fn finish(self) {
        ffi::ocl_copier_finish(self.handle);
    }
}

impl Drop for Copier<'_, '_> {
    fn drop(&mut self) {
        // SAFETY: `self` is the one holder of the handle.
        unsafe { ffi::ocl_copier_free(self.handle) }
    }
}
