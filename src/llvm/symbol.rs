//! A module's functions, variables, aliases and ifuncs.

use std::collections::HashSet;
use std::ops::Deref;

use inkwell::attributes::{Attribute, AttributeLoc};
use inkwell::llvm_sys::LLVMAttributeFunctionIndex;
use inkwell::llvm_sys::comdat::LLVMSetComdat;
use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::debuginfo::LLVMGetSubprogram;
use inkwell::module::Linkage;
use inkwell::values::{FunctionValue, GlobalValue};

use super::{Call, Node, Type, Value, ffi, linked_list};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Symbol<'c>(pub(super) Value<'c>);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SymbolKind {
    Function,
    Variable,
    /// An alias or an ifunc, whose one operand must be a definition.
    Indirect,
}

impl<'c> Deref for Symbol<'c> {
    type Target = Value<'c>;

    fn deref(&self) -> &Value<'c> {
        &self.0
    }
}

impl<'c> Symbol<'c> {
    pub fn value(self) -> Value<'c> {
        self.0
    }

    /// `inkwell`'s view, for linkage, visibility and the like.
    pub fn global(self) -> GlobalValue<'c> {
        unsafe { GlobalValue::new(self.0.0) }
    }

    pub fn kind(self) -> SymbolKind {
        if self.is(LLVMIsAFunction) {
            SymbolKind::Function
        } else if self.is(LLVMIsAGlobalVariable) {
            SymbolKind::Variable
        } else {
            SymbolKind::Indirect
        }
    }

    /// The type of what the symbol points to.
    pub fn value_type(self) -> Type<'c> {
        Type::wrap(unsafe { LLVMGlobalGetValueType(self.0.0) })
    }

    pub fn is_declaration(self) -> bool {
        self.global().is_declaration()
    }

    /// Whether this module is the one that provides the symbol.
    pub fn is_defined_here(self) -> bool {
        !self.is_declaration() && self.global().get_linkage() != Linkage::AvailableExternally
    }

    pub fn is_local(self) -> bool {
        matches!(self.global().get_linkage(), Linkage::Internal | Linkage::Private)
    }

    pub fn is_externally_initialized(self) -> bool {
        self.kind() == SymbolKind::Variable && self.global().is_externally_initialized()
    }

    /// Whether LLVM gives the name its meaning, as for intrinsics and `llvm.used`.
    pub fn is_reserved(self) -> bool {
        self.raw_name().starts_with(b"llvm.")
    }

    pub fn is_thread_local(self) -> bool {
        self.resolved().kind() == SymbolKind::Variable && self.resolved().global().is_thread_local()
    }

    /// The function or variable behind any aliases.
    pub fn resolved(self) -> Self {
        Value::optional(unsafe { ffi::ocl_aliased_object(self.0.0) }).map_or(self, Self)
    }

    /// The symbols that this one's body, initializer or target mentions, each once, in order.
    pub fn references(self) -> Vec<Self> {
        self.constants().into_iter().filter_map(Value::as_symbol).collect()
    }

    /// Like [`Self::references`], but with the compound constants that lead to them too.
    pub fn constants(self) -> Vec<Value<'c>> {
        let body = self.as_function().into_iter().flat_map(Function::instructions);
        constants_within(self.operands().chain(body.flat_map(Value::operands)))
    }

    /// The calls that have this symbol as their callee, and not merely as an argument.
    pub fn calls(self) -> impl Iterator<Item = Call<'c>> {
        self.users().filter_map(Value::as_call).filter(move |call| call.callee() == self.0)
    }

    pub fn is_address_taken(self) -> bool {
        let only_calls = |call: Call<'c>| !call.arguments().contains(&self.0);
        self.final_users()
            .any(|user| !user.as_call().is_some_and(|call| call.callee() == self.0 && only_calls(call)))
    }

    /// Makes the symbol private to its module, where it can no longer be part of a comdat.
    pub fn internalize(self) {
        self.global().set_linkage(Linkage::Internal);
        if self.is(LLVMIsAGlobalObject) {
            unsafe { LLVMSetComdat(self.0.0, std::ptr::null_mut()) }
        }
    }

    /// Lets other modules refer to a definition, and keeps the optimiser from dropping it.
    pub fn export(self) {
        match self.global().get_linkage() {
            Linkage::LinkOnceAny => self.global().set_linkage(Linkage::WeakAny),
            Linkage::LinkOnceODR => self.global().set_linkage(Linkage::WeakODR),
            Linkage::Internal | Linkage::Private => unsafe { ffi::ocl_make_external(self.0.0) },
            _ => {}
        }
    }

    /// Turns a definition into an external declaration, which for an alias is a new symbol.
    pub fn undefine(self) -> Self {
        Self(Value::wrap(unsafe { ffi::ocl_undefine(self.0.0) }))
    }

    /// Turns a declaration into a definition that must never be used.
    pub fn define_as_stub(self) {
        match self.as_function() {
            Some(function) => super::Builder::in_new_body(function).unreachable(),
            None => unsafe { LLVMSetInitializer(self.0.0, self.value_type().poison().0) },
        }
    }

    /// Points every use at `replacement`, and erases this symbol.
    pub fn merge_into(self, replacement: Self) {
        self.replace_all_uses_with(replacement.0);
        self.erase();
    }

    pub fn erase(self) {
        assert!(!self.is_used(), "erasing {}, which is still used", self.name());
        unsafe { ffi::ocl_erase_symbol(self.0.0) }
    }
}

impl<'c> Value<'c> {
    /// The symbols that this constant is or holds, each once, in order.
    pub fn symbols_within(self) -> Vec<Symbol<'c>> {
        constants_within([self]).into_iter().filter_map(Value::as_symbol).collect()
    }
}

/// The symbols and compound constants among or inside `values`.
fn constants_within<'c>(values: impl IntoIterator<Item = Value<'c>>) -> Vec<Value<'c>> {
    let (mut found, mut seen, mut pending) = (Vec::new(), HashSet::new(), Vec::new());
    for outermost in values {
        pending.push(outermost);
        while let Some(value) = pending.pop() {
            let is_symbol = value.as_symbol().is_some();
            let matters = is_symbol || value.is_constant() && value.operand(0).is_some();
            if matters && seen.insert(value) {
                found.push(value);
                if !is_symbol {
                    pending.extend(value.operands().rev());
                }
            }
        }
    }
    found
}

impl Call<'_> {
    /// Takes `noinline` off the call. Returns whether it was there.
    pub fn allow_inlining(self) -> bool {
        let (place, never) = (LLVMAttributeFunctionIndex, Attribute::get_named_enum_kind_id("noinline"));
        let was_there = !unsafe { LLVMGetCallSiteEnumAttribute(self.0.0, place, never) }.is_null();
        unsafe { LLVMRemoveCallSiteEnumAttribute(self.0.0, place, never) };
        was_there
    }
}

/// A calling convention, by LLVM's number.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Convention(pub(super) u32);

impl Convention {
    pub const PTX_KERNEL: Self = Self(71);
    pub const SPIR_FUNC: Self = Self(75);
    pub const SPIR_KERNEL: Self = Self(76);
    pub const AMDGPU_KERNEL: Self = Self(91);

    pub fn is_kernel(self) -> bool {
        matches!(self, Self::PTX_KERNEL | Self::SPIR_KERNEL | Self::AMDGPU_KERNEL)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Function<'c>(pub(super) Symbol<'c>);

impl<'c> Deref for Function<'c> {
    type Target = Symbol<'c>;

    fn deref(&self) -> &Symbol<'c> {
        &self.0
    }
}

impl<'c> Function<'c> {
    pub fn symbol(self) -> Symbol<'c> {
        self.0
    }

    /// `inkwell`'s view, for attributes and blocks.
    pub fn inkwell(self) -> FunctionValue<'c> {
        unsafe { FunctionValue::new(self.value().0) }.expect("a `Function` is a function")
    }

    pub fn convention(self) -> Convention {
        Convention(self.inkwell().get_call_conventions())
    }

    pub fn set_convention(self, convention: Convention) {
        self.inkwell().set_call_conventions(convention.0);
    }

    pub fn parameters(self) -> impl Iterator<Item = Value<'c>> {
        linked_list(unsafe { LLVMGetFirstParam(self.value().0) }, LLVMGetNextParam).map(Value::wrap)
    }

    pub fn instructions(self) -> impl Iterator<Item = Value<'c>> {
        linked_list(unsafe { LLVMGetFirstBasicBlock(self.value().0) }, LLVMGetNextBasicBlock)
            .flat_map(|block| linked_list(unsafe { LLVMGetFirstInstruction(block) }, LLVMGetNextInstruction))
            .map(Value::wrap)
    }

    /// The calls in this function's body.
    pub fn calls_made(self) -> impl Iterator<Item = Call<'c>> {
        self.instructions().filter_map(Value::as_call)
    }

    pub fn string_attribute(self, key: &str) -> Option<String> {
        let attribute = self.inkwell().get_string_attribute(AttributeLoc::Function, key)?;
        Some(attribute.get_string_value().to_string_lossy().into_owned())
    }

    pub fn has_parameter_attribute(self, index: u32, name: &str) -> bool {
        let kind = Attribute::get_named_enum_kind_id(name);
        self.inkwell().get_enum_attribute(AttributeLoc::Param(index), kind).is_some()
    }

    /// The metadata attached to the function as `!kind`.
    pub fn attachment(self, kind: &str) -> Option<Node<'c>> {
        let context = self.ty().context();
        let kind = context.get_kind_id(kind);
        let mut count = 0;
        // SAFETY: indices stay below `count`, and the list is freed once, after its last use.
        unsafe {
            let entries = LLVMGlobalCopyAllMetadata(self.value().0, &mut count);
            let index =
                (0..count as u32).find(|&index| LLVMValueMetadataEntriesGetKind(entries, index) == kind);
            let node = index.map(|index| LLVMValueMetadataEntriesGetMetadata(entries, index));
            LLVMDisposeValueMetadataEntries(entries);
            node.map(|node| Node(Value::wrap(LLVMMetadataAsValue(context.raw(), node))))
        }
    }

    /// The name in the function's debug info, if it has any.
    pub fn debug_name(self) -> Option<&'c [u8]> {
        let described = !unsafe { LLVMGetSubprogram(self.value().0) }.is_null();
        described.then(|| unsafe { ffi::ocl_subprogram_name(self.value().0) }.as_slice())
    }

    /// Describes this function to debuggers as `model` is described, if it is.
    pub fn copy_debug_info_from(self, model: Self) {
        if model.debug_name().is_some() {
            unsafe { ffi::ocl_copy_subprogram(model.value().0, self.value().0) }
        }
    }

    pub fn move_to_end_of_module(self) {
        unsafe { ffi::ocl_move_function_to_end(self.value().0) }
    }
}
