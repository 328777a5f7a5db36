//! Repairs the places where clang's IR allows LLVM to do what OpenCL C forbids.
//!
//! They must be repaired before LLVM optimises. A pipeline may have only one of
//! `replace-opencl-builtin` and `pocl-link`, so both run them, and a second run changes nothing.
//! Each repair returns whether it changed the module.

mod division;
mod inline_functions;
mod kernel_bodies;
mod kernel_convention;
mod noalias;
mod ordered_atomics;
mod power9;
mod relaxed_division;
mod shared_variables;
mod synchronization;
mod work_item_queries;

pub use kernel_bodies::compile_kernel_bodies_once;
pub use kernel_convention::make_kernels_callable;

use crate::builtins::printf::{translate_printf, unmangle_printf};
use crate::device::kernels::kernels;
use crate::emit::subset::Dependencies;
use crate::llvm::{Architecture, Family, Function, ModuleExt, Symbol};
use crate::pass_api::{Result, Run};

pub fn apply(run: &Run) -> Result<bool> {
    let symbols = device_symbols(run);
    let definitions = symbols.iter().filter(|symbol| !symbol.is_declaration());
    let functions = Vec::from_iter(definitions.filter_map(|symbol| symbol.as_function()));
    let mut changed = inline_functions::keep_definitions(&functions);
    changed |= noalias::drop_false_noalias(run.module, &functions);
    if matches!(run.target.family, Family::Cpu | Family::Amdgpu) {
        changed |= ordered_atomics::add_compiler_fences(&functions);
    }
    if run.target.family == Family::Cpu {
        changed |= make_kernels_callable(run.module);
        changed |= shared_variables::keep_variables_shared(run.module, &symbols);
        changed |= work_item_queries::mark_as_reading_memory(run.module);
        changed |= division::guard_divisors(&functions);
        changed |= relaxed_division::forbid_estimates(run.module, &functions);
        changed |= unmangle_printf(run.module);
        changed |= translate_printf(run)?;
    }
    if run.target.architecture == Architecture::PowerPc {
        changed |= power9::avoid_signed_byte_conversions(run.module);
    }
    Ok(changed)
}

/// All of the module, unless a linker may have added host code to it. Then they are the kernels, the other functions
/// that clang has marked as OpenCL's, and what those reach.
fn device_symbols<'c>(run: &Run<'_, 'c>) -> Vec<Symbol<'c>> {
    let module = run.module;
    if !run.plan.is_in_linker {
        return module.symbols().collect();
    }
    let marked = module.definitions().filter(|function| function.has_flag("convergent"));
    let reached =
        Dependencies::of(module).closure(kernels(module).into_iter().chain(marked).map(Function::symbol));
    module.symbols().filter(|symbol| reached.contains(symbol)).collect()
}
