//! Moves a SPIR module to the CPU or the GPU that its triple now names.
//!
//! ```llvm
//! define spir_kernel void @k(ptr addrspace(2) %c, ptr addrspace(3) %l)      ; becomes, for NVPTX:
//! define ptx_kernel void @k(ptr addrspace(4) %c, ptr addrspace(3) %l)
//! ```
//!
//! The producer has already turned `sizeof` and many fields into numbers, so every type must keep its layout. On a
//! GPU, private and `local` pointers therefore become generic, as in CUDA and HIP. Those have SPIR's width and its
//! null, and LLVM infers the narrower spaces again. Variables, stack slots and a kernel's parameters keep their
//! own spaces, behind casts.

mod builtin_names;
mod kernels;
mod layout;
mod spaces;
mod unpack;

use inkwell::GlobalVisibility;
use inkwell::module::Module;

use crate::device::producer::{RETARGETED, SPIR_METADATA};
use crate::llvm::{
    Convention, Family, Function, ModuleExt, Node, Processor, SymbolKind, Target, back_ends, retype,
};
use crate::pass_api::{Result, Run};

pub fn apply(run: &Run) -> Result<()> {
    let (module, family) = (run.module, run.target.family);
    // Clang goes on after an error, and some back ends abort on SPIR.
    let outcome = convert(run);
    if outcome.is_err() && family != Family::Cpu {
        module.erase_all_symbols();
    }
    for name in SPIR_METADATA {
        module.set_named_metadata(name, &[]);
    }
    module.set_named_metadata(RETARGETED, &[Node::tuple(module.get_context(), &[])]);
    outcome
}

fn convert(run: &Run) -> Result<()> {
    let (module, family) = (run.module, run.target.family);
    let stated_bits = module.layout().map(|_| run.target.pointer_bits());
    retype::adopt_layout_of_triple(module);
    let target = Target::of(module);
    layout::check_target(module, target, stated_bits)?;
    spaces::check_all_are_known(module)?;

    kernels::describe_parameters(module);
    run.analyses.forget(module);
    retype::map_address_spaces(module, spaces::mappings(family));
    layout::check_types(module, target)?;
    adapt_functions(module, run.processor);
    adapt_visibility(module, family);
    adapt_initializers(module)?;
    if back_ends::crashes_on_described_calls(target)
        && module.definitions().any(Function::describes_all_calls)
    {
        run.warn(
            "dropped the debug info of optimised SPIR, on which this LLVM's NVPTX back end crashes",
            None,
        );
        module.strip_debug_info();
    }
    if run.plan.forms_work_groups || family == Family::Amdgpu {
        module.definitions().for_each(unpack::scalarize_packed_operations);
    }
    if family != Family::Cpu {
        builtin_names::remangle(module, family);
        kernels::adapt_to_gpu(module, family)?;
    }
    Ok(())
}

/// Gives functions and calls what clang would have: C's convention, the processor, and `convergent`.
fn adapt_functions(module: &Module, processor: &Processor) {
    let target_attributes = [("target-cpu", &processor.name), ("target-features", &processor.features)];
    for function in module.functions().filter(|function| !function.is_reserved()) {
        if function.convention() == Convention::SPIR_FUNC {
            function.set_convention(Convention::C);
        }
        for (key, value) in target_attributes {
            if !value.is_empty() && function.string_attribute(key).is_none() {
                function.set_string_attribute(key, value);
            }
        }
        // SPIR-V has no such attribute, so the translator gives it to a barrier but not to the barrier's callers.
        function.add_flag("convergent");
        for call in function.calls_made() {
            if call.convention() == Convention::SPIR_FUNC {
                call.set_convention(Convention::C);
            }
            if !call.target().is_some_and(|callee| callee.is_reserved()) {
                call.add_flag("convergent");
            }
        }
    }
}

/// SPIR has no shared objects, so clang makes every symbol `dso_local`. In one, that holds only for those that are
/// protected, as all of AMDGPU's are.
fn adapt_visibility(module: &Module, family: Family) {
    for symbol in module.symbols().filter(|symbol| !symbol.is_local() && !symbol.is_reserved()) {
        if family == Family::Amdgpu && symbol.global().get_visibility() == GlobalVisibility::Default {
            symbol.global().set_visibility(GlobalVisibility::Protected);
        }
        symbol.allow_preemption();
    }
}

/// Afterwards, as in clang's IR, the `local` variables are exactly those with no initial value.
fn adapt_initializers(module: &Module) -> Result<()> {
    for variable in Vec::from_iter(module.symbols().filter(|symbol| symbol.kind() == SymbolKind::Variable)) {
        let Some(contents) = variable.operand(0) else { continue };
        let is_local = variable.ty().address_space() == Some(spaces::LOCAL);
        if is_local && !contents.is_undefined() {
            // No device initialises local memory, but Julia writes zeros where it means nothing.
            if contents != contents.ty().zero() {
                return Err(format!(
                    "cannot retarget {}, a local variable with an initial value",
                    variable.name()
                )
                .into());
            }
            variable.replace_initializer(contents.ty().undef());
        } else if !is_local && contents.is_undefined() {
            variable.replace_initializer(contents.ty().zero());
        }
    }
    Ok(())
}
