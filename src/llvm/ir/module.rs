//! Additions to `inkwell`'s modules.

use std::mem::ManuallyDrop;
use std::ops::Deref;

use inkwell::llvm_sys::core::*;
use inkwell::module::{Linkage, Module};
use inkwell::values::AsValueRef;

use super::builder::UNNAMED;
use super::check::{assert_alignment, assert_valid};
use crate::llvm::ffi::{self, Bytes, Slice};
use crate::llvm::handle::ModuleHandle;
use crate::llvm::{Function, Node, Symbol, Type, Value, c_api, linked_list};

pub const COMPILE_UNITS: &str = "llvm.dbg.cu";
pub const MODULE_FLAGS: &str = "llvm.module.flags";

/// A module that someone else owns. It lends `inkwell`'s owning type, and never gives it away.
///
/// Do not set the data layout through it: each `Module` keeps a pointer to the layout's text, and the owner's would
/// dangle.
pub struct ModuleRef<'c>(ManuallyDrop<Module<'c>>);

impl<'c> Deref for ModuleRef<'c> {
    type Target = Module<'c>;

    fn deref(&self) -> &Module<'c> {
        &self.0
    }
}

impl<'c> Symbol<'c> {
    pub fn module(self) -> ModuleRef<'c> {
        // SAFETY: a live symbol is in a live module, which `ModuleRef` never frees.
        ModuleRef(ManuallyDrop::new(unsafe { Module::new(c_api::LLVMGetGlobalParent(self).raw()) }))
    }
}

pub trait ModuleExt<'c> {
    /// The target triple, unless the module states none.
    fn triple(&self) -> Option<String>;

    /// The data layout, unless the module states none.
    fn layout(&self) -> Option<String>;

    fn functions(&self) -> impl Iterator<Item = Function<'c>>;

    /// The functions that have a body.
    fn definitions(&self) -> impl Iterator<Item = Function<'c>> {
        self.functions().filter(|function| !function.is_declaration())
    }

    /// Variables, functions, aliases and ifuncs, each kind in module order.
    fn symbols(&self) -> impl Iterator<Item = Symbol<'c>>;

    fn symbol(&self, name: impl AsRef<[u8]>) -> Option<Symbol<'c>>;

    /// Adds an external declaration. LLVM appends a number if the name is taken.
    fn new_function(&self, name: &str, ty: Type<'c>) -> Function<'c>;

    /// Adds an internal variable. LLVM appends a number if the name is taken.
    fn new_variable(&self, name: &str, initial: Value<'c>, address_space: u32, alignment: u32) -> Symbol<'c>;

    /// Adds a string literal, as clang would.
    fn new_string(&self, text: &[u8], address_space: u32) -> Symbol<'c>;

    /// Adds an external alias, as visible as `model`.
    fn new_alias(&self, target: Symbol<'c>, model: Symbol<'c>) -> Symbol<'c>;

    /// The symbol `name`, of whatever type, or else a new declaration that `describe` completes.
    fn symbol_or_declare(&self, name: &str, ty: Type<'c>, describe: impl FnOnce(Function<'c>)) -> Symbol<'c> {
        self.symbol(name).unwrap_or_else(|| {
            let declaration = self.new_function(name, ty);
            describe(declaration);
            declaration.symbol()
        })
    }

    /// Works on invalid IR too, such as what a transformation leaves when it is cut short.
    fn erase_all_symbols(&self);

    /// Whether anything in the context has yet been attached, or asked for, as `!kind`.
    fn knows_metadata_kind(&self, kind: &str) -> bool;

    fn named_metadata_names(&self) -> Vec<String>;

    fn named_metadata(&self, name: &str) -> Vec<Node<'c>>;

    /// With no nodes, removes the name.
    fn set_named_metadata(&self, name: &str, nodes: &[Node<'c>]);

    fn copy_inline_assembly_from(&self, other: &Module);

    /// Whether the context has typed pointers, which only LLVM 16 still reads.
    fn has_typed_pointers(&self) -> bool;

    /// Verifies the module. Debug info that is merely broken or outdated is dropped instead.
    fn check(&self) -> Result<(), String>;
}

impl<'c> ModuleExt<'c> for Module<'c> {
    fn triple(&self) -> Option<String> {
        let triple = self.get_triple().as_str().to_string_lossy().into_owned();
        (!triple.is_empty()).then_some(triple)
    }

    fn layout(&self) -> Option<String> {
        let layout = c_api::LLVMGetModuleDataLayout(ModuleHandle::of(self));
        let text = c_api::LLVMCopyStringRepOfTargetData(layout).into_string();
        (!text.is_empty()).then_some(text)
    }

    fn functions(&self) -> impl Iterator<Item = Function<'c>> {
        linked_list(c_api::LLVMGetFirstFunction(ModuleHandle::of(self)), LLVMGetNextFunction)
            .map(|raw| Function(Symbol(Value::wrap(raw))))
    }

    fn symbols(&self) -> impl Iterator<Item = Symbol<'c>> {
        let module = ModuleHandle::of(self);
        linked_list(c_api::LLVMGetFirstGlobal(module), LLVMGetNextGlobal)
            .chain(linked_list(c_api::LLVMGetFirstFunction(module), LLVMGetNextFunction))
            .chain(linked_list(c_api::LLVMGetFirstGlobalAlias(module), LLVMGetNextGlobalAlias))
            .chain(linked_list(c_api::LLVMGetFirstGlobalIFunc(module), LLVMGetNextGlobalIFunc))
            .map(|raw| Symbol(Value::wrap(raw)))
    }

    fn symbol(&self, name: impl AsRef<[u8]>) -> Option<Symbol<'c>> {
        ffi::ocl_symbol(ModuleHandle::of(self), Bytes::of(&name)).get()
    }

    fn new_function(&self, name: &str, ty: Type<'c>) -> Function<'c> {
        assert!(ty.is_function(), "declaring {name} as {ty}");
        // SAFETY: `ty` is a function type.
        let function = Value::wrap(unsafe { LLVMAddFunction(self.as_mut_ptr(), UNNAMED, ty.0) });
        function.set_name(name);
        Function(Symbol(function))
    }

    fn new_variable(&self, name: &str, initial: Value<'c>, address_space: u32, alignment: u32) -> Symbol<'c> {
        let ty = initial.ty();
        assert_valid(ty.is_data(), "variable", &[ty]);
        assert_alignment(alignment);
        // SAFETY: a variable can hold data of any type.
        let variable =
            unsafe { LLVMAddGlobalInAddressSpace(self.as_mut_ptr(), ty.0, UNNAMED, address_space) };
        let variable = Symbol(Value::wrap(variable));
        variable.set_initializer(initial);
        variable.global().set_linkage(Linkage::Internal);
        variable.global().set_alignment(alignment);
        variable.set_name(name);
        variable
    }

    fn new_string(&self, text: &[u8], address_space: u32) -> Symbol<'c> {
        let contents = Value::wrap(self.get_context().const_string(text, true).as_value_ref());
        let string = self.new_variable(".str", contents, address_space, 1);
        let global = string.global();
        global.set_linkage(Linkage::Private);
        global.set_unnamed_addr(true);
        global.set_constant(true);
        string
    }

    fn new_alias(&self, target: Symbol<'c>, model: Symbol<'c>) -> Symbol<'c> {
        ffi::ocl_new_alias(target, model)
    }

    fn erase_all_symbols(&self) {
        ffi::ocl_erase_all_symbols(ModuleHandle::of(self));
    }

    fn knows_metadata_kind(&self, kind: &str) -> bool {
        ffi::ocl_knows_metadata_kind(self.get_context(), Bytes::of(kind))
    }

    fn named_metadata_names(&self) -> Vec<String> {
        let mut names = Vec::new();
        for list in
            linked_list(c_api::LLVMGetFirstNamedMetadata(ModuleHandle::of(self)), LLVMGetNextNamedMetadata)
        {
            let mut size = 0;
            // SAFETY: `list` is named metadata. LLVM gives its name with the size, and it is copied at once.
            let name = unsafe { ffi::slice(LLVMGetNamedMetadataName(list, &mut size), size) };
            names.push(String::from_utf8_lossy(name).into_owned());
        }
        names
    }

    fn named_metadata(&self, name: &str) -> Vec<Node<'c>> {
        self.get_global_metadata(name).iter().map(|node| Node(Value::wrap(node.as_value_ref()))).collect()
    }

    fn set_named_metadata(&self, name: &str, nodes: &[Node<'c>]) {
        let nodes: Vec<_> = nodes.iter().map(|node| node.expect_md_node()).collect();
        ffi::ocl_set_named_metadata(ModuleHandle::of(self), Bytes::of(name), Slice::new(&nodes));
    }

    fn copy_inline_assembly_from(&self, other: &Module) {
        let mut size = 0;
        // SAFETY: LLVM gives the text with its size, and copies it before anything can change it.
        unsafe {
            let text = LLVMGetModuleInlineAsm(other.as_mut_ptr(), &mut size);
            LLVMSetModuleInlineAsm2(self.as_mut_ptr(), text, size);
        }
    }

    fn has_typed_pointers(&self) -> bool {
        let byte = Type::int(self.get_context(), 8);
        // SAFETY: a pointer can point to `i8`, and the test gets a pointer type.
        unsafe { LLVMPointerTypeIsOpaque(LLVMPointerType(byte.0, 0)) == 0 }
    }

    fn check(&self) -> Result<(), String> {
        ffi::ocl_verify(ModuleHandle::of(self)).result()
    }
}
