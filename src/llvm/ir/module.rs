//! Additions to `inkwell`'s modules.

use std::mem::ManuallyDrop;
use std::ops::Deref;

use inkwell::llvm_sys::core::*;
use inkwell::module::{Linkage, Module};

use crate::llvm::ffi::{self, Bytes};
use crate::llvm::{Function, Node, Symbol, Type, Value, linked_list};

pub const COMPILE_UNITS: &str = "llvm.dbg.cu";
pub const MODULE_FLAGS: &str = "llvm.module.flags";

/// A module that someone else owns. It lends `inkwell`'s owning type, and never gives it away.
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
        ModuleRef(ManuallyDrop::new(unsafe { Module::new(LLVMGetGlobalParent(self.value().0)) }))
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

    fn erase_all_symbols(&self);

    fn named_metadata_names(&self) -> Vec<String>;

    fn named_metadata(&self, name: &str) -> Vec<Node<'c>>;

    /// With no nodes, removes the name.
    fn set_named_metadata(&self, name: &str, nodes: &[Node<'c>]);

    fn copy_inline_assembly_from(&self, other: &Module);

    /// Only LLVM 16 still reads them.
    fn has_typed_pointers(&self) -> bool;

    /// Verifies the module. Debug info that is merely broken or outdated is dropped instead.
    fn check(&self) -> Result<(), String>;
}

impl<'c> ModuleExt<'c> for Module<'c> {
    fn triple(&self) -> Option<String> {
        Some(self.get_triple().as_str().to_string_lossy().into_owned()).filter(|triple| !triple.is_empty())
    }

    fn layout(&self) -> Option<String> {
        Some(self.get_data_layout().as_str().to_string_lossy().into_owned())
            .filter(|layout| !layout.is_empty())
    }

    fn functions(&self) -> impl Iterator<Item = Function<'c>> {
        linked_list(unsafe { LLVMGetFirstFunction(self.as_mut_ptr()) }, LLVMGetNextFunction)
            .map(|raw| Function(Symbol(Value::wrap(raw))))
    }

    fn symbols(&self) -> impl Iterator<Item = Symbol<'c>> {
        let module = self.as_mut_ptr();
        linked_list(unsafe { LLVMGetFirstGlobal(module) }, LLVMGetNextGlobal)
            .chain(linked_list(unsafe { LLVMGetFirstFunction(module) }, LLVMGetNextFunction))
            .chain(linked_list(unsafe { LLVMGetFirstGlobalAlias(module) }, LLVMGetNextGlobalAlias))
            .chain(linked_list(unsafe { LLVMGetFirstGlobalIFunc(module) }, LLVMGetNextGlobalIFunc))
            .map(|raw| Symbol(Value::wrap(raw)))
    }

    fn symbol(&self, name: impl AsRef<[u8]>) -> Option<Symbol<'c>> {
        Value::optional(unsafe { ffi::ocl_symbol(self.as_mut_ptr(), Bytes::of(&name)) }).map(Symbol)
    }

    fn new_function(&self, name: &str, ty: Type<'c>) -> Function<'c> {
        assert!(ty.is_function(), "declaring {name} as {ty}");
        let function = Value::wrap(unsafe { LLVMAddFunction(self.as_mut_ptr(), c"".as_ptr(), ty.0) });
        function.set_name(name);
        Function(Symbol(function))
    }

    fn new_variable(&self, name: &str, initial: Value<'c>, address_space: u32, alignment: u32) -> Symbol<'c> {
        let variable = Symbol(Value::wrap(unsafe {
            LLVMAddGlobalInAddressSpace(self.as_mut_ptr(), initial.ty().0, c"".as_ptr(), address_space)
        }));
        unsafe { LLVMSetInitializer(variable.value().0, initial.0) };
        variable.global().set_linkage(Linkage::Internal);
        variable.global().set_alignment(alignment);
        variable.set_name(name);
        variable
    }

    fn new_string(&self, text: &[u8], address_space: u32) -> Symbol<'c> {
        use inkwell::values::AsValueRef;
        let contents = Value::wrap(self.get_context().const_string(text, true).as_value_ref());
        let string = self.new_variable(".str", contents, address_space, 1);
        let global = string.global();
        global.set_linkage(Linkage::Private);
        global.set_unnamed_addr(true);
        global.set_constant(true);
        string
    }

    fn new_alias(&self, target: Symbol<'c>, model: Symbol<'c>) -> Symbol<'c> {
        Symbol(Value::wrap(unsafe { ffi::ocl_new_alias(target.value().0, model.value().0) }))
    }

    fn erase_all_symbols(&self) {
        unsafe { ffi::ocl_erase_all_symbols(self.as_mut_ptr()) }
    }

    fn named_metadata_names(&self) -> Vec<String> {
        let name = |list| {
            let mut size = 0;
            String::from_utf8_lossy(unsafe { ffi::slice(LLVMGetNamedMetadataName(list, &mut size), size) })
                .into_owned()
        };
        linked_list(unsafe { LLVMGetFirstNamedMetadata(self.as_mut_ptr()) }, LLVMGetNextNamedMetadata)
            .map(name)
            .collect()
    }

    fn named_metadata(&self, name: &str) -> Vec<Node<'c>> {
        use inkwell::values::AsValueRef;
        self.get_global_metadata(name).iter().map(|node| Node(Value::wrap(node.as_value_ref()))).collect()
    }

    fn set_named_metadata(&self, name: &str, nodes: &[Node<'c>]) {
        unsafe {
            ffi::ocl_set_named_metadata(
                self.as_mut_ptr(),
                Bytes::of(name),
                nodes.as_ptr().cast(),
                nodes.len(),
            )
        }
    }

    fn copy_inline_assembly_from(&self, other: &Module) {
        let mut size = 0;
        unsafe {
            LLVMSetModuleInlineAsm2(
                self.as_mut_ptr(),
                LLVMGetModuleInlineAsm(other.as_mut_ptr(), &mut size),
                size,
            )
        }
    }

    fn has_typed_pointers(&self) -> bool {
        let byte = Type::int(self.get_context(), 8);
        unsafe { LLVMPointerTypeIsOpaque(LLVMPointerType(byte.0, 0)) == 0 }
    }

    fn check(&self) -> Result<(), String> {
        unsafe { ffi::ocl_verify(self.as_mut_ptr()) }.result()
    }
}
