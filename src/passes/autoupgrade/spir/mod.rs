//! The builtin names and kernel metadata of SPIR 1.2 and 2.0 become those that clang emits today.
//!
//! ```text
//! _Z6vload4mPKU3AS1f                 _Z6vload4mPU3AS1Kf
//! _Z15get_image_width11ocl_image2d   _Z15get_image_width14ocl_image2d_ro
//! _Z9read_pipePU3AS18ocl_pipe...     __read_pipe_2
//! ```

mod access;
mod builtin;
mod metadata;

use std::collections::HashMap;

use inkwell::module::Module;

use crate::llvm::{Call, Family, Function, ModuleExt, Symbol, Type, Value, legacy};
use crate::signature::spir;
use access::AccessQualifiers;
use builtin::OldFunction;

/// `family` is that of the target that the module will be compiled for. Returns whether the module changed.
pub fn upgrade(module: &Module, family: Family) -> bool {
    let had_kernel_list = metadata::attach_to_kernels(module);
    let is_spir_era = had_kernel_list || module.functions().any(is_declared_with_spir_only_mangling);
    let old_functions: Vec<_> = module
        .functions()
        .filter_map(|function| OldFunction::recognise(function, is_spir_era, family))
        .collect();
    if old_functions.is_empty() {
        return had_kernel_list;
    }

    let qualifiers = AccessQualifiers::propagate(module);
    let calls = calls_by_callee(module, &old_functions);
    let mut changed = had_kernel_list;
    for old in &old_functions {
        if old.function.is_declaration() {
            replace_declaration(module, old, &calls[&old.function.value()], &qualifiers);
            changed = true;
        } else {
            changed |= rename_definition(module, old);
        }
    }
    changed
}

/// A name that no later clang could have produced shows that the whole module is from the SPIR era.
fn is_declared_with_spir_only_mangling(function: Function) -> bool {
    function.is_declaration() && spir::signature_if_legacy(&function.name()).is_some()
}

/// The calls to each old function, in module order. The order of a use list is not deterministic.
fn calls_by_callee<'c>(
    module: &Module<'c>,
    callees: &[OldFunction<'c>],
) -> HashMap<Value<'c>, Vec<Call<'c>>> {
    let mut calls: HashMap<_, _> = callees.iter().map(|old| (old.function.value(), Vec::new())).collect();
    for call in module.functions().flat_map(Function::calls_made) {
        if let Some(list) = calls.get_mut(&call.callee()) {
            list.push(call);
        }
    }
    calls
}

/// One declaration can become several, because today an image's access qualifier is part of the name.
fn replace_declaration<'c>(
    module: &Module<'c>,
    old: &OldFunction<'c>,
    calls: &[Call<'c>],
    qualifiers: &AccessQualifiers<'c>,
) {
    let function = old.function;
    let new_type = old.current_type(module);
    // A new declaration may need this very name, with another type.
    function.set_name("");
    for &call in calls.iter().filter(|call| call.called_type() == function.value_type()) {
        let name = old.current_name_for(|index| qualifiers.of(call.arguments()[index]));
        old.convert_arguments(module, call);
        legacy::redirect(call, get_or_declare(module, &name, new_type, function), new_type);
    }
    // A declaration that was never called stays, under its new name, as does one with other uses.
    if calls.is_empty() || function.is_used() {
        function.merge_into(get_or_declare(module, &old.current_name(), new_type, function));
    } else {
        function.erase();
    }
}

/// A new declaration takes its attributes and calling convention from `model`.
fn get_or_declare<'c>(module: &Module<'c>, name: &str, ty: Type<'c>, model: Function<'c>) -> Symbol<'c> {
    module.symbol(name).unwrap_or_else(|| legacy::declare_like(module, name, ty, model).symbol())
}

/// Returns whether the definition was renamed. It keeps its old name if its body would have to change too,
/// or if the module already defines the new name.
fn rename_definition<'c>(module: &Module<'c>, old: &OldFunction<'c>) -> bool {
    if !old.differs_only_in_name() {
        return false;
    }
    let name = old.current_name();
    if let Some(existing) = module.symbol(&name) {
        if !existing.is_declaration() {
            return false;
        }
        existing.merge_into(old.function.symbol());
    }
    old.function.set_name(name);
    true
}
