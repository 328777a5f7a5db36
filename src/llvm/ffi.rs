//! The functions of `cpp/`, and how strings, arrays and errors cross to them.

use std::ffi::{CStr, c_char, c_void};
use std::marker::PhantomData;

use inkwell::context::ContextRef;
use inkwell::llvm_sys::LLVMOpcode;
use inkwell::llvm_sys::core::{
    LLVMDisposeMemoryBuffer, LLVMDisposeMessage, LLVMGetBufferSize, LLVMGetBufferStart,
};
use inkwell::llvm_sys::debuginfo::LLVMDIFlags;
use inkwell::llvm_sys::prelude::*;
use inkwell::llvm_sys::target_machine::LLVMTargetMachineRef;
use inkwell::module::Module;

use super::handle::{BuilderHandle, DataLayout, DiNode, Instruction, MdNode, ModuleHandle, OrNull, Variable};
use super::retype::SpaceMapping;
use super::{Block, Call, Function, Symbol, Type, Value};

/// A borrowed array; the twin of `Slice` in `glue.h`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Slice<'a, T> {
    data: *const T,
    size: usize,
    borrow: PhantomData<&'a [T]>,
}

impl<'a, T> Slice<'a, T> {
    pub fn new(items: &'a [T]) -> Self {
        Self { data: items.as_ptr(), size: items.len(), borrow: PhantomData }
    }
}

/// An array for C++ to write to; the twin of `MutableSlice` in `glue.h`.
#[repr(C)]
pub struct MutableSlice<'a, T> {
    data: *mut T,
    size: usize,
    borrow: PhantomData<&'a mut [T]>,
}

impl<'a, T> MutableSlice<'a, T> {
    pub fn new(items: &'a mut [T]) -> Self {
        Self { data: items.as_mut_ptr(), size: items.len(), borrow: PhantomData }
    }
}

/// Borrowed text, which need not be UTF-8; the twin of `Bytes` in `glue.h`.
pub type Bytes<'a> = Slice<'a, u8>;

impl<'a> Bytes<'a> {
    pub fn of(bytes: &'a (impl AsRef<[u8]> + ?Sized)) -> Self {
        Self::new(bytes.as_ref())
    }

    pub fn as_slice(self) -> &'a [u8] {
        // SAFETY: the bytes come from a slice, or from a C++ function whose signature says how long they live.
        unsafe { slice(self.data.cast(), self.size) }
    }
}

/// # Safety
/// `data` is null, or points to `size` bytes that live for `'a`.
pub unsafe fn slice<'a>(data: *const c_char, size: usize) -> &'a [u8] {
    if data.is_null() {
        return &[];
    }
    // SAFETY: the caller vouches for the bytes.
    unsafe { std::slice::from_raw_parts(data.cast(), size) }
}

/// A C string that LLVM has handed over.
#[repr(transparent)]
#[must_use]
pub struct Message(*mut c_char);

impl Message {
    pub fn into_string(self) -> String {
        // SAFETY: only LLVM makes a `Message`, and this is its one owner, which frees it after the copy.
        unsafe {
            let text = CStr::from_ptr(self.0).to_string_lossy().into_owned();
            LLVMDisposeMessage(self.0);
            text
        }
    }
}

/// A memory buffer that LLVM has handed over.
#[repr(transparent)]
#[must_use]
pub struct Buffer(LLVMMemoryBufferRef);

impl Buffer {
    pub fn into_vec(self) -> Vec<u8> {
        // SAFETY: only LLVM makes a `Buffer`, and this is its one owner, which frees it after the copy.
        unsafe {
            let contents = slice(LLVMGetBufferStart(self.0), LLVMGetBufferSize(self.0)).to_vec();
            LLVMDisposeMemoryBuffer(self.0);
            contents
        }
    }
}

/// Null for success, or else a message with the cause of a failure.
#[repr(transparent)]
#[must_use]
pub struct Outcome(*mut c_char);

impl Outcome {
    pub fn result(self) -> Result<(), String> {
        if self.0.is_null() { Ok(()) } else { Err(Message(self.0).into_string().trim_end().to_owned()) }
    }
}

/// A new module, or why there is none; the twin of `ReadOutcome` in `transfer.cpp`.
#[repr(C)]
#[must_use]
pub struct ReadOutcome<'c> {
    module: ModuleHandle<'c>,
    outcome: Outcome,
}

impl<'c> ReadOutcome<'c> {
    pub fn result(self) -> Result<Module<'c>, String> {
        self.outcome.result()?;
        // SAFETY: the reader succeeded, so it has handed over a module that nobody else owns.
        Ok(unsafe { Module::new(self.module.raw()) })
    }
}

/// The twin of `TripleParts` in `ir.cpp`. LLVM's names are string literals.
#[repr(C)]
pub struct TripleParts {
    pub architecture: Bytes<'static>,
    pub system: Bytes<'static>,
}

/// The twin of `SourcePosition` in `diagnostic.cpp`.
#[repr(C)]
pub struct SourcePosition<'a> {
    pub file: Bytes<'a>,
    pub directory: Bytes<'a>,
    pub line: u32,
    pub column: u32,
}

/// The twin of `Managers` in `analysis.cpp`. Each pointer is null, or lives for `'a`.
#[repr(C)]
pub struct Managers<'a> {
    pub host: *mut c_void,
    pub machine: LLVMTargetMachineRef,
    pub borrow: PhantomData<&'a ()>,
}

/// What the target does with vectors of one element type; the twin of `VectorSupport` in `analysis.cpp`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct VectorSupport {
    /// 0 if it has no vector registers.
    pub register_bits: u32,
    pub register_count: u32,
    pub has_masked_access: bool,
    pub has_gather: bool,
    pub has_scatter: bool,
}

/// The twin of `BlockFacts` in `analysis.cpp`.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct BlockFacts<'c> {
    pub block: OrNull<Block<'c>>,
    pub dominator: OrNull<Block<'c>>,
    pub loop_header: OrNull<Block<'c>>,
    pub outer_loop_header: OrNull<Block<'c>>,
}

/// The twin of `TypeFacts` in `source_types.cpp`. What a kind of node lacks is zero.
#[repr(C)]
pub struct TypeFacts<'c> {
    pub name: Bytes<'c>,
    pub size_in_bits: u64,
    pub offset_in_bits: u64,
    pub count: u64,
    pub alignment_in_bits: u32,
    pub tag: u32,
    pub encoding: u32,
    pub flags: LLVMDIFlags,
    pub elements: u32,
    pub base: OrNull<DiNode<'c>>,
}

/// The `Copier` of `transfer.cpp`.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct CopierHandle(*mut c_void);

/// An `llvm::IRMover`.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct MoverHandle(*mut c_void);

// SAFETY: each signature is that of the C++ function, with a transparent handle in place of a pointer. A `safe` one
// accepts every live object of the kinds named here, and keeps no pointer to borrowed bytes. Bytes that it returns
// for `'c` are those of a metadata string. The others say what more they need.
unsafe extern "C" {
    // diagnostic.cpp
    pub safe fn ocl_diagnose(context: ContextRef, is_error: bool, text: Bytes);
    pub safe fn ocl_diagnose_at(function: Function, position: &SourcePosition, is_error: bool, text: Bytes);
    pub safe fn ocl_source_position<'c>(instruction: Instruction<'c>) -> SourcePosition<'c>;
    pub safe fn ocl_function_position<'c>(function: Function<'c>) -> SourcePosition<'c>;
    pub safe fn ocl_remarks_wanted(context: ContextRef, pass: Bytes) -> bool;
    /// `pass` is a C string that is never freed.
    pub fn ocl_remark(pass: *const c_char, missed: bool, text: Bytes, at: Instruction);
    pub safe fn ocl_demangle(name: Bytes) -> Message;

    // ir.cpp
    pub safe fn ocl_triple_parts(module: ModuleHandle) -> TripleParts;
    pub safe fn ocl_alloca_address_space(module: ModuleHandle) -> u32;
    /// 0 if the host has no such back end.
    pub safe fn ocl_default_code_object_version() -> u32;
    pub safe fn ocl_symbol<'c>(module: ModuleHandle<'c>, name: Bytes) -> OrNull<Symbol<'c>>;
    /// Nothing but dead constants uses `symbol`.
    pub fn ocl_erase_symbol(symbol: Symbol);
    pub safe fn ocl_erase_all_symbols(module: ModuleHandle);
    pub safe fn ocl_make_external(symbol: Symbol);
    pub safe fn ocl_allow_preemption(symbol: Symbol);
    pub safe fn ocl_undefine(symbol: Symbol) -> Symbol;
    pub safe fn ocl_aliased_object(symbol: Symbol) -> OrNull<Symbol>;
    pub safe fn ocl_move_function_to_end(function: Function);
    pub safe fn ocl_set_named_metadata<'c>(module: ModuleHandle<'c>, name: Bytes, nodes: Slice<MdNode<'c>>);
    pub safe fn ocl_knows_metadata_kind(context: ContextRef, kind: Bytes) -> bool;
    pub safe fn ocl_subprogram_name<'c>(function: Function<'c>, name: &mut Bytes<'c>) -> bool;
    pub safe fn ocl_describes_all_calls(function: Function) -> bool;
    pub safe fn ocl_copy_subprogram<'c>(from: Function<'c>, to: Function<'c>);
    pub safe fn ocl_ensure_debug_location(call: Call) -> bool;
    /// `ty` is a function type that fits the call's arguments and uses.
    pub fn ocl_set_called_type<'c>(call: Call<'c>, ty: Type<'c>);
    pub safe fn ocl_copy_call_attributes<'c>(from: Function<'c>, to: Call<'c>);
    pub safe fn ocl_new_alias<'c>(target: Symbol<'c>, model: Symbol<'c>) -> Symbol<'c>;
    /// The bytes are those of a constant, and must be copied before the module changes.
    pub fn ocl_constant_string<'c>(pointer: Value<'c>, text: &mut Bytes<'c>) -> bool;
    pub safe fn ocl_move_before<'c>(moved: Instruction<'c>, next: Instruction<'c>);
    pub safe fn ocl_is_ordered_access(value: Value) -> bool;
    pub safe fn ocl_is_flag_attribute(kind: u32) -> bool;
    // These three know nothing about a value that is neither a function nor a call, and leave it alone.
    pub safe fn ocl_may_read(value: Value) -> bool;
    pub safe fn ocl_may_write(value: Value) -> bool;
    pub safe fn ocl_set_memory_effects(value: Value, reads: bool, writes: bool);
    pub safe fn ocl_without_unwinding(call: Call) -> Call;
    /// The block of `before` has a terminator, and `before` is not a phi.
    pub fn ocl_split_block(before: Instruction) -> Block;
    pub safe fn ocl_fast_math_flags(value: Value) -> u32;
    pub safe fn ocl_set_builder_fast_math(builder: BuilderHandle, flags: u32);
    pub safe fn ocl_set_sync_scope(instruction: Instruction, name: Bytes);

    // checks.cpp
    pub safe fn ocl_has_fixed_size(layout: DataLayout, ty: Type) -> bool;
    pub safe fn ocl_is_valid_cast<'c>(operation: LLVMOpcode, from: Type<'c>, to: Type<'c>) -> bool;
    /// `intrinsic` is one of this LLVM's IDs, and not 0.
    pub fn ocl_are_valid_overloads(intrinsic: u32, overloads: Slice<Type>) -> bool;

    // analysis.cpp
    pub safe fn ocl_has_no_wrap(value: Value, is_signed: bool) -> bool;
    pub safe fn ocl_is_sign_extension(value: Value) -> bool;
    /// `function` has a body.
    pub fn ocl_run_passes(from: Managers, function: Function, text: Bytes) -> bool;
    pub safe fn ocl_forget_analyses(from: Managers, module: ModuleHandle);
    /// `vector` is a vector type.
    pub fn ocl_vector_support<'c>(from: Managers, function: Function<'c>, vector: Type<'c>) -> VectorSupport;
    pub safe fn ocl_describe_blocks<'c>(function: Function<'c>, out: MutableSlice<BlockFacts<'c>>);
    pub safe fn ocl_is_speculatable(instruction: Instruction) -> bool;
    pub safe fn ocl_underlying_object(pointer: Value) -> Value;

    // cloning.cpp
    pub safe fn ocl_clone_blocks<'c>(blocks: MutableSlice<Block<'c>>, into: Function<'c>);
    /// The functions differ, and both values of each pair have one type.
    pub fn ocl_move_body<'c>(from: Function<'c>, to: Function<'c>, replacements: Slice<[Value<'c>; 2]>);
    pub safe fn ocl_copy_function_attributes<'c>(from: Function<'c>, to: Function<'c>);
    /// `model` is an instruction or a constant expression, which is valid with these `operands` and the type `ty`.
    pub fn ocl_insert_copy<'c>(
        builder: BuilderHandle<'c>,
        model: Value<'c>,
        ty: Type<'c>,
        operands: Slice<Value<'c>>,
    ) -> Value<'c>;
    /// The function has a body.
    pub fn ocl_erase_unreachable_blocks(function: Function);
    pub safe fn ocl_drop_poison_flags(instruction: Instruction);
    pub safe fn ocl_lower_atomic(value: Value) -> bool;
    pub safe fn ocl_remove_from_used_lists<'c>(module: ModuleHandle<'c>, symbols: Slice<Symbol<'c>>);

    // debug_info.cpp
    pub safe fn ocl_is_described(value: Value) -> bool;
    pub safe fn ocl_drop_location(instruction: Instruction);
    pub safe fn ocl_stop_tracking_assignments(function: Function);
    pub safe fn ocl_describe_as_caller<'c>(caller: Function<'c>, name: Bytes, callee: Function<'c>);
    pub safe fn ocl_move_variables<'c>(
        module: ModuleHandle<'c>,
        from: Value<'c>,
        to: Value<'c>,
        is_indirect: bool,
        offset: i32,
    );
    /// `global` is a variable, and `into` has a body.
    pub fn ocl_describe_as_automatic<'c>(
        global: Symbol<'c>,
        into: Function<'c>,
        base: Value<'c>,
        offset: u64,
    );

    // source_types.cpp
    pub safe fn ocl_debug_parameter_type(function: Function, index: u32) -> OrNull<DiNode>;
    pub safe fn ocl_debug_parameter_name(function: Function, index: u32) -> Bytes;
    pub safe fn ocl_debug_type_facts(node: DiNode) -> TypeFacts;
    pub safe fn ocl_debug_type_element(node: DiNode, index: u32) -> OrNull<DiNode>;

    // memory.cpp
    /// The position in `AtomicRMWInst::BinOp`, or `u32::MAX` for any other value.
    pub safe fn ocl_integer_atomic_operation(value: Value) -> u32;
    /// The three are vectors of the same length: of pointers, of `i1` and of data. `alignment` is a power of two.
    pub fn ocl_masked_gather<'c>(
        builder: BuilderHandle<'c>,
        pointers: Value<'c>,
        alignment: u32,
        mask: Value<'c>,
        otherwise: Value<'c>,
    ) -> Value<'c>;
    /// As for [`ocl_masked_gather`].
    pub fn ocl_masked_scatter<'c>(
        builder: BuilderHandle<'c>,
        data: Value<'c>,
        pointers: Value<'c>,
        alignment: u32,
        mask: Value<'c>,
    );
    /// Loads if `is_load`, with `data` for the lanes that are off, and stores `data` if not. `data` and `mask` are
    /// vectors of the same length, and `alignment` is a power of two.
    pub fn ocl_masked_access<'c>(
        builder: BuilderHandle<'c>,
        is_load: bool,
        data: Value<'c>,
        pointer: Value<'c>,
        alignment: u32,
        mask: Value<'c>,
    ) -> Value<'c>;
    /// `slot` is an `alloca`.
    pub fn ocl_lifetime_marker<'c>(builder: BuilderHandle<'c>, slot: Value<'c>, is_start: bool);

    // hints.cpp
    pub safe fn ocl_append_to_compiler_used<'c>(module: ModuleHandle<'c>, symbols: Slice<Symbol<'c>>);
    /// `machine` is a live target machine.
    pub fn ocl_vector_register_bits(machine: LLVMTargetMachineRef, function: Function) -> u32;
    pub safe fn ocl_set_branch_weights(branch: Instruction, if_true: u32, if_false: u32);

    // transform.cpp
    pub safe fn ocl_inline_call(call: Call) -> bool;
    /// `function` has a body.
    pub fn ocl_run_sroa(function: Function);
    /// `slot` is an `alloca`, and `ty` has a size.
    pub fn ocl_set_allocated_type<'c>(slot: Value<'c>, ty: Type<'c>);
    /// `initializer` is a constant.
    pub fn ocl_replace_initializer<'c>(variable: Variable<'c>, initializer: Value<'c>);

    // retype.cpp
    pub safe fn ocl_map_address_spaces(module: ModuleHandle, spaces: Slice<SpaceMapping>);
    /// `function` has a body and no calls. Each type is its parameter's, or both are pointers.
    pub fn ocl_cast_parameters<'c>(function: Function<'c>, parameters: Slice<Type<'c>>) -> Function<'c>;

    // legacy.cpp
    pub safe fn ocl_fits_its_intrinsic(function: Function) -> bool;
    pub safe fn ocl_upgrade_structors(list: Variable) -> bool;
    pub safe fn ocl_reroute_phis<'c>(block: Block<'c>, from: Slice<Block<'c>>, to: Slice<Block<'c>>);
    pub safe fn ocl_add_attachment<'c>(symbol: Symbol<'c>, kind: Bytes, node: MdNode<'c>);
    pub safe fn ocl_copy_function_properties<'c>(from: Function<'c>, to: Function<'c>);
    pub safe fn ocl_clear_parameter_attributes(function_or_call: Value, index: u32);

    // bitcode.cpp
    pub safe fn ocl_write_lean_bitcode(module: ModuleHandle) -> Buffer;

    // transfer.cpp
    pub safe fn ocl_read_bitcode<'c>(context: ContextRef<'c>, data: Bytes, name: Bytes) -> ReadOutcome<'c>;
    pub safe fn ocl_read_bitcode_lazily<'c>(
        context: ContextRef<'c>,
        data: Bytes<'c>,
        name: Bytes<'c>,
    ) -> ReadOutcome<'c>;
    pub safe fn ocl_read_text<'c>(context: ContextRef<'c>, text: Bytes, name: Bytes) -> ReadOutcome<'c>;
    pub safe fn ocl_materialize(symbol: Symbol) -> Outcome;
    pub safe fn ocl_verify(module: ModuleHandle) -> Outcome;
    pub safe fn ocl_copier_new<'c>(from: ModuleHandle<'c>, to: ModuleHandle<'c>) -> CopierHandle;
    /// Nothing uses `copier` afterwards.
    pub fn ocl_copier_free(copier: CopierHandle);
    pub safe fn ocl_copier_declare(copier: CopierHandle, symbol: Symbol, same_kind: bool) -> Symbol;
    pub safe fn ocl_copier_define(copier: CopierHandle, symbol: Symbol) -> bool;
    /// `list` holds an array, and `entries` are constants of its element type.
    pub fn ocl_copier_list<'c>(copier: CopierHandle, list: Variable<'c>, entries: Slice<Value<'c>>);
    pub safe fn ocl_copier_metadata(copier: CopierHandle, node: MdNode) -> Value;
    pub safe fn ocl_copier_finish(copier: CopierHandle);
    pub safe fn ocl_has_named_structs(module: ModuleHandle) -> bool;
    /// `symbol` is a function or variable in no comdat. What it uses, and what uses it, must move too or be replaced
    /// before its old module is freed.
    pub fn ocl_relocate<'c>(symbol: Symbol<'c>, into: ModuleHandle<'c>);
    pub safe fn ocl_mover_new(into: ModuleHandle) -> MoverHandle;
    /// Nothing uses `mover` afterwards.
    pub fn ocl_mover_free(mover: MoverHandle);
    /// Frees `from`, which is of the same context as the destination.
    pub fn ocl_mover_move(mover: MoverHandle, from: ModuleHandle) -> Outcome;
}
