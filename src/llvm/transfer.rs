//! Reading modules, and carrying definitions from one module to another.

use std::ffi::c_void;
use std::mem::ManuallyDrop;
use std::path::Path;
use std::ptr::null_mut;

use inkwell::context::{Context, ContextRef};
use inkwell::llvm_sys::core::LLVMContextSetDiagnosticHandler;
use inkwell::llvm_sys::prelude::LLVMDiagnosticInfoRef;
use inkwell::memory_buffer::MemoryBuffer;
use inkwell::module::Module;

use super::ffi::{self, Bytes};
use super::{Node, Symbol, Value};

pub fn read_bitcode<'c>(context: ContextRef<'c>, data: &[u8], name: &str) -> Result<Module<'c>, String> {
    let mut module = null_mut();
    unsafe { ffi::ocl_read_bitcode(context.raw(), Bytes::of(data), Bytes::of(name), false, &mut module) }
        .result()?;
    // SAFETY: the reader succeeded, and handed the module over.
    Ok(unsafe { Module::new(module) })
}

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
        extern "C" fn ignore(_: LLVMDiagnosticInfoRef, _: *mut c_void) {}

        let bytes = MemoryBuffer::create_from_file(path).map_err(|cause| cause.to_string())?;
        let context = Context::create();
        unsafe { LLVMContextSetDiagnosticHandler(context.raw(), Some(ignore), null_mut()) };
        let (data, name, mut module) = (buffer_contents(&bytes), Bytes::of("library"), null_mut());
        if data.is_empty() {
            return Err("the file is empty".to_owned());
        }
        // Raw bitcode, and bitcode in a wrapper.
        if data.starts_with(b"BC\xC0\xDE") || data.starts_with(b"\xDE\xC0\x17\x0B") {
            unsafe { ffi::ocl_read_bitcode(context.raw(), Bytes::of(data), name, true, &mut module) }
                .result()?;
        } else {
            let text = data.strip_prefix("\u{feff}".as_bytes()).unwrap_or(data);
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

/// `inkwell`'s own view of a buffer includes a terminator that not every buffer has.
fn buffer_contents<'b>(buffer: &'b MemoryBuffer) -> &'b [u8] {
    use inkwell::llvm_sys::core::{LLVMGetBufferSize, LLVMGetBufferStart};
    unsafe { ffi::slice(LLVMGetBufferStart(buffer.as_mut_ptr()), LLVMGetBufferSize(buffer.as_mut_ptr())) }
}

pub fn write_bitcode(module: &Module) -> Vec<u8> {
    buffer_contents(&module.write_bitcode_to_memory()).to_vec()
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
    from: &'m Module<'c>,
}

impl<'m, 'c> Copier<'m, 'c> {
    pub fn new(from: &'m Module<'c>, to: &'m Module<'c>) -> Self {
        to.set_triple(&from.get_triple());
        to.set_data_layout(&from.get_data_layout());
        Self { raw: unsafe { ffi::ocl_copier_new(from.as_mut_ptr(), to.as_mut_ptr()) }, from }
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

/// Moves whole modules into one, matching external symbols by name and struct types by shape.
/// A declaration that a move defines is erased, and the definition takes its uses.
pub struct Mover<'m, 'c> {
    raw: *mut c_void,
    into: std::marker::PhantomData<&'m Module<'c>>,
}

impl<'m, 'c> Mover<'m, 'c> {
    pub fn new(into: &'m Module<'c>) -> Self {
        Self { raw: unsafe { ffi::ocl_mover_new(into.as_mut_ptr()) }, into: std::marker::PhantomData }
    }

    /// `module` takes on the destination's triple and data layout.
    pub fn absorb(&self, module: Module<'c>) -> Result<(), String> {
        // SAFETY: the C++ side frees the module, so `inkwell` must not.
        unsafe { ffi::ocl_mover_move(self.raw, ManuallyDrop::new(module).as_mut_ptr()) }.result()
    }
}

impl Drop for Mover<'_, '_> {
    fn drop(&mut self) {
        unsafe { ffi::ocl_mover_free(self.raw) }
    }
}
