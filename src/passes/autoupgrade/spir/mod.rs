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

use crate::llvm::{Call, Family, Function, ModuleExt, Symbol, Type, legacy};
use crate::signature::spir;
use access::Accesses;
use builtin::OldFunction;

/// `family` is that of the target that the module will be compiled for. Returns whether it changed.
pub fn upgrade(module: &Module, family: Family) -> bool {
    let had_kernel_list = metadata::attach_to_kernels(module);
    let is_telltale =
        |function: Function| function.is_declaration() && spir::unmistakable(&function.name()).is_some();
    let is_spir_era = had_kernel_list || module.functions().any(is_telltale);
    let old: Vec<_> = module
        .functions()
        .filter_map(|function| OldFunction::recognise(function, is_spir_era, family))
        .collect();
    if old.is_empty() {
        return had_kernel_list;
    }

    let accesses = Accesses::trace(module);
    let mut calls: HashMap<_, _> = old.iter().map(|old| (old.function.value(), Vec::new())).collect();
    for call in module.functions().flat_map(Function::calls_made) {
        calls.entry(call.callee()).and_modify(|calls| calls.push(call));
    }
    let mut changed = had_kernel_list;
    for old in &old {
        if old.function.is_declaration() {
            replace_declaration(module, old, &calls[&old.function.value()], &accesses);
            changed = true;
        } else {
            changed |= rename_definition(module, old);
        }
    }
    changed
}

/// One declaration can become several, since today an image's access mode is part of the name.
fn replace_declaration<'c>(
    module: &Module<'c>,
    old: &OldFunction<'c>,
    calls: &[Call<'c>],
    accesses: &Accesses<'c>,
) {
    let (function, ty) = (old.function, old.current_type(module));
    function.set_name("");
    for &call in calls.iter().filter(|call| call.called_type() == function.value_type()) {
        let name = old.current_name(|operand| accesses.of(call.arguments()[operand]));
        old.convert_arguments(module, call);
        legacy::redirect(call, declare(module, &name, ty, function), ty);
    }
    if calls.is_empty() || function.is_used() {
        function.merge_into(declare(module, &old.current_name(|_| None), ty, function));
    } else {
        function.erase();
    }
}

fn declare<'c>(module: &Module<'c>, name: &str, ty: Type<'c>, model: Function<'c>) -> Symbol<'c> {
    module.symbol(name).unwrap_or_else(|| legacy::declare_like(module, name, ty, model).symbol())
}

/// A definition keeps its name if its body would have to change with it.
fn rename_definition<'c>(module: &Module<'c>, old: &OldFunction<'c>) -> bool {
    let name = old.current_name(|_| None);
    let namesake = module.symbol(&name);
    if !old.differs_only_in_name() || namesake.is_some_and(|namesake| !namesake.is_declaration()) {
        return false;
    }
    namesake.inspect(|declaration| declaration.merge_into(old.function.symbol()));
    old.function.set_name(name);
    true
}
