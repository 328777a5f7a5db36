//! A module's functions, variables, aliases and ifuncs.

use std::collections::HashSet;
use std::ops::Deref;

use inkwell::llvm_sys::comdat::LLVMSetComdat;
use inkwell::llvm_sys::core::*;
use inkwell::module::Linkage;
use inkwell::values::GlobalValue;

use super::check::assert_valid;
use crate::llvm::handle::Variable;
use crate::llvm::{Builder, Call, Function, Type, Value, c_api, ffi};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Symbol<'c>(pub(in crate::llvm) Value<'c>);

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

    /// `inkwell`'s view, for linkage, visibility and the like. It does not check the symbol's kind, so ask for
    /// that before using what only a variable has, such as `is_constant`.
    pub fn global(self) -> GlobalValue<'c> {
        // SAFETY: a symbol is what LLVM calls a global value.
        unsafe { GlobalValue::new(self.0.0) }
    }

    pub(in crate::llvm) fn as_variable(self) -> Option<Variable<'c>> {
        self.is(LLVMIsAGlobalVariable).then_some(Variable(self))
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
        c_api::LLVMGlobalGetValueType(self)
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
        ffi::ocl_aliased_object(self).get().unwrap_or(self)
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
        let is_only_callee = |call: Call<'c>| call.callee() == self.0 && !call.arguments().contains(&self.0);
        !self.final_users().all(|user| user.as_call().is_some_and(is_only_callee))
    }

    /// Makes the symbol private to its module, where it can no longer be part of a comdat.
    pub fn internalize(self) {
        self.global().set_linkage(Linkage::Internal);
        if self.is(LLVMIsAGlobalObject) {
            // SAFETY: this is a global object, and null stands for no comdat.
            unsafe { LLVMSetComdat(self.0.0, std::ptr::null_mut()) }
        }
    }

    /// Lets other modules refer to a definition, and keeps the optimiser from dropping it.
    pub fn export(self) {
        match self.global().get_linkage() {
            Linkage::LinkOnceAny => self.global().set_linkage(Linkage::WeakAny),
            Linkage::LinkOnceODR => self.global().set_linkage(Linkage::WeakODR),
            Linkage::Internal | Linkage::Private => ffi::ocl_make_external(self),
            _ => {}
        }
    }

    /// Removes `dso_local`, unless the linkage or the visibility implies it.
    pub fn allow_preemption(self) {
        ffi::ocl_allow_preemption(self);
    }

    /// Lets the host write a variable before a launch. All the modules of a program share one.
    pub fn let_host_initialize(self) {
        assert!(self.kind() == SymbolKind::Variable, "{} is no variable", self.name());
        self.global().set_linkage(Linkage::WeakAny);
        self.global().set_externally_initialized(true);
    }

    /// Lets a declaration stay undefined, in which case its address is null.
    pub fn make_weak_reference(self) {
        ffi::ocl_make_external(self);
        self.global().set_linkage(Linkage::ExternalWeak);
    }

    /// Turns a definition into an external declaration, which for an alias is a new symbol.
    pub fn undefine(self) -> Self {
        ffi::ocl_undefine(self)
    }

    /// Turns a declaration into a definition that must never be used.
    pub fn define_as_stub(self) {
        match self.as_function() {
            Some(function) => Builder::in_new_body(function).unreachable(),
            None => self.set_initializer(self.value_type().poison()),
        }
    }

    pub(in crate::llvm) fn set_initializer(self, initializer: Value<'c>) {
        assert!(self.kind() == SymbolKind::Variable, "{} is no variable", self.name());
        let is_valid = initializer.is_constant() && initializer.ty() == self.value_type();
        assert_valid(is_valid, "initializer", &[self.value_type(), initializer.ty()]);
        // SAFETY: this is a variable, and `initializer` is a constant of its type.
        unsafe { LLVMSetInitializer(self.0.0, initializer.0) }
    }

    /// Points every use at `replacement`, and erases this symbol.
    pub fn merge_into(self, replacement: Self) {
        self.replace_all_uses_with(replacement.0);
        self.erase();
    }

    pub fn erase(self) {
        assert!(!self.is_used(), "erasing {}, which is still used", self.name());
        // SAFETY: no instruction or symbol uses it.
        unsafe { ffi::ocl_erase_symbol(self) }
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
            let is_compound_constant = value.is_constant() && value.operand(0).is_some();
            if (is_symbol || is_compound_constant) && seen.insert(value) {
                found.push(value);
                if !is_symbol {
                    pending.extend(value.operands().rev());
                }
            }
        }
    }
    found
}
