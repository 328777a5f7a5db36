//! The functions of `cpp/`, and how strings cross to them.

use std::ffi::{CStr, c_char, c_void};
use std::marker::PhantomData;

use inkwell::llvm_sys::core::LLVMDisposeMessage;
use inkwell::llvm_sys::prelude::*;
use inkwell::llvm_sys::target_machine::LLVMTargetMachineRef;

/// Borrowed bytes; the twin of `Bytes` in `glue.h`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Bytes<'a> {
    data: *const u8,
    size: usize,
    borrow: PhantomData<&'a [u8]>,
}

impl<'a> Bytes<'a> {
    pub fn of(bytes: &'a (impl AsRef<[u8]> + ?Sized)) -> Self {
        let bytes = bytes.as_ref();
        Self { data: bytes.as_ptr(), size: bytes.len(), borrow: PhantomData }
    }

    pub fn as_slice(self) -> &'a [u8] {
        unsafe { slice(self.data.cast(), self.size) }
    }
}

/// # Safety
/// `data` is null, or points to `size` bytes that live for `'a`.
pub unsafe fn slice<'a>(data: *const c_char, size: usize) -> &'a [u8] {
    if data.is_null() { &[] } else { unsafe { std::slice::from_raw_parts(data.cast(), size) } }
}

/// # Safety
/// `message` is a string that LLVM allocated and that nobody else frees.
pub unsafe fn take_message(message: *mut c_char) -> String {
    let text = unsafe { CStr::from_ptr(message) }.to_string_lossy().into_owned();
    unsafe { LLVMDisposeMessage(message) };
    text
}

/// Null for success, or else the cause of a failure.
#[repr(transparent)]
#[must_use]
pub struct Outcome(*mut c_char);

impl Outcome {
    pub fn result(self) -> Result<(), String> {
        if self.0.is_null() { Ok(()) } else { Err(unsafe { take_message(self.0) }.trim_end().to_owned()) }
    }
}

#[repr(C)]
pub struct TripleParts {
    pub architecture: Bytes<'static>,
    pub system: Bytes<'static>,
}

// ir.cpp
unsafe extern "C" {
    pub fn ocl_diagnose(
        context: LLVMContextRef,
        is_error: bool,
        text: Bytes,
        function: LLVMValueRef,
        at: LLVMMetadataRef,
    );
    pub fn ocl_remarks_wanted(context: LLVMContextRef, pass: *const c_char) -> bool;
    pub fn ocl_remark(pass: *const c_char, missed: bool, text: Bytes, at: LLVMValueRef);
    pub fn ocl_demangle(name: Bytes) -> *mut c_char;
    pub fn ocl_triple_parts(module: LLVMModuleRef) -> TripleParts;
    pub fn ocl_alloca_address_space(module: LLVMModuleRef) -> u32;
    pub fn ocl_symbol(module: LLVMModuleRef, name: Bytes) -> LLVMValueRef;
    pub fn ocl_erase_symbol(symbol: LLVMValueRef);
    pub fn ocl_erase_all_symbols(module: LLVMModuleRef);
    pub fn ocl_make_external(symbol: LLVMValueRef);
    pub fn ocl_undefine(symbol: LLVMValueRef) -> LLVMValueRef;
    pub fn ocl_aliased_object(symbol: LLVMValueRef) -> LLVMValueRef;
    pub fn ocl_move_function_to_end(function: LLVMValueRef);
    pub fn ocl_set_named_metadata(
        module: LLVMModuleRef,
        name: Bytes,
        nodes: *const LLVMValueRef,
        count: usize,
    );
    pub fn ocl_subprogram_name<'a>(function: LLVMValueRef) -> Bytes<'a>;
    pub fn ocl_copy_subprogram(from: LLVMValueRef, to: LLVMValueRef);
    pub fn ocl_ensure_debug_location(instruction: LLVMValueRef) -> bool;
    pub fn ocl_set_called_type(call: LLVMValueRef, ty: LLVMTypeRef);
    pub fn ocl_copy_call_attributes(from_function: LLVMValueRef, to_call: LLVMValueRef);
    pub fn ocl_new_alias(target: LLVMValueRef, model: LLVMValueRef) -> LLVMValueRef;
    pub fn ocl_constant_string<'a>(pointer: LLVMValueRef, text: &mut Bytes<'a>) -> bool;
    pub fn ocl_move_before(instruction: LLVMValueRef, next: LLVMValueRef);
    pub fn ocl_is_ordered_access(instruction: LLVMValueRef) -> bool;
    pub fn ocl_may_read(function_or_call: LLVMValueRef) -> bool;
    pub fn ocl_may_write(function_or_call: LLVMValueRef) -> bool;
    pub fn ocl_set_memory_effects(function_or_call: LLVMValueRef, reads: bool, writes: bool);
    pub fn ocl_invoke_to_call(invoke: LLVMValueRef) -> LLVMValueRef;
    pub fn ocl_split_block(before: LLVMValueRef) -> LLVMBasicBlockRef;
    pub fn ocl_fast_math_flags(value: LLVMValueRef) -> u32;
    pub fn ocl_set_builder_fast_math(builder: LLVMBuilderRef, flags: u32);
    pub fn ocl_set_sync_scope(atomic: LLVMValueRef, name: Bytes);
}

// hints.cpp
unsafe extern "C" {
    pub fn ocl_vector_register_bits(machine: LLVMTargetMachineRef, function: LLVMValueRef) -> u32;
}

// bitcode.cpp
unsafe extern "C" {
    pub fn ocl_write_lean_bitcode(module: LLVMModuleRef) -> LLVMMemoryBufferRef;
}

// transfer.cpp
unsafe extern "C" {
    pub fn ocl_read_bitcode(
        context: LLVMContextRef,
        data: Bytes,
        name: Bytes,
        lazily: bool,
        out: &mut LLVMModuleRef,
    ) -> Outcome;
    pub fn ocl_read_text(
        context: LLVMContextRef,
        text: Bytes,
        name: Bytes,
        out: &mut LLVMModuleRef,
    ) -> Outcome;
    pub fn ocl_materialize(symbol: LLVMValueRef) -> Outcome;
    pub fn ocl_verify(module: LLVMModuleRef) -> Outcome;
    pub fn ocl_copier_new(from: LLVMModuleRef, to: LLVMModuleRef) -> *mut c_void;
    pub fn ocl_copier_free(copier: *mut c_void);
    pub fn ocl_copier_declare(copier: *mut c_void, symbol: LLVMValueRef, same_kind: bool) -> LLVMValueRef;
    pub fn ocl_copier_define(copier: *mut c_void, symbol: LLVMValueRef);
    pub fn ocl_copier_list(
        copier: *mut c_void,
        list: LLVMValueRef,
        entries: *const LLVMValueRef,
        count: usize,
    );
    pub fn ocl_copier_metadata(copier: *mut c_void, node: LLVMValueRef) -> LLVMValueRef;
    pub fn ocl_copier_finish(copier: *mut c_void, from: LLVMModuleRef);
    pub fn ocl_has_named_structs(module: LLVMModuleRef) -> bool;
    pub fn ocl_relocate(symbol: LLVMValueRef, into: LLVMModuleRef);
    pub fn ocl_mover_new(into: LLVMModuleRef) -> *mut c_void;
    pub fn ocl_mover_free(mover: *mut c_void);
    pub fn ocl_mover_move(mover: *mut c_void, from: LLVMModuleRef) -> Outcome;
}
