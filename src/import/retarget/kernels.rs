//! Gives kernels the interface that they would have had from source.

use inkwell::module::Module;

use super::spaces::{CONSTANT, LOCAL};
use crate::device::call_graph::CallGraph;
use crate::device::kernels::{self, describe, kernels};
use crate::llvm::{
    AttributeKind, Builder, Convention, Family, Function, Memory, ModuleExt, Node, Opcode, Target, Type,
    Value,
};
use crate::pass_api::Result;
use crate::signature::Space;

/// Records what only the types of a kernel's parameters say, in clang's metadata, unless the producer has.
pub fn describe_parameters(module: &Module) {
    let context = module.get_context();
    for kernel in kernels(module) {
        let (mut spaces, mut accesses, mut type_names) = (Vec::new(), Vec::new(), Vec::new());
        for parameter in kernel.parameters() {
            let spelling = parameter.ty().to_string();
            let is_image = spelling.starts_with("target(\"spirv.Image\"");
            let is_sampler = spelling == "target(\"spirv.Sampler\")";
            let space = parameter.ty().address_space().unwrap_or(u32::from(is_image));
            spaces.push(Node::constant(Type::int(context, 32).const_int(space.into())));
            accesses.push(Node::string(context, if is_image { "read_write" } else { "none" }));
            type_names.push(Node::string(context, if is_sampler { "sampler_t" } else { "" }));
        }
        for (name, list) in [("addr_space", spaces), ("access_qual", accesses), ("base_type", type_names)] {
            let kind = format!("kernel_arg_{name}");
            if kernel.attachment(&kind).is_none_or(|given| given.operands().len() != list.len()) {
                kernel.set_attachment(&kind, &list);
            }
        }
    }
}

pub fn adapt_to_gpu(module: &Module, family: Family) -> Result<()> {
    if family == Family::Amdgpu {
        copy_arguments_in_callees(module);
    }
    inline_calls_to_kernels(module)?;
    for kernel in kernels(module) {
        let kernel = kernel.with_cast_parameters(&parameter_types(kernel, family));
        kernel.set_convention(match family {
            Family::Amdgpu => Convention::AMDGPU_KERNEL,
            _ => Convention::PTX_KERNEL,
        });
    }
    Ok(())
}

/// AMDGPU has `byval` only for the stack's address space, and not for kernels. So the caller passes its own
/// object, which the callee copies.
fn copy_arguments_in_callees(module: &Module) {
    let byval = AttributeKind::named("byval");
    for call in module.definitions().flat_map(Function::calls_made) {
        for index in 0..call.arguments().len() as u32 {
            if call.has_argument_attribute(index, byval) {
                // What LLVM has inferred is about the callee's copy.
                call.clear_argument_attributes(index);
                call.set_memory(Memory::ReadWrite);
                call.let_callee_access_stack();
            }
        }
    }
    for function in module.functions() {
        for (index, parameter) in (0..).zip(function.parameters()) {
            if let Some(ty) = function.byval_type(index) {
                copy_on_entry(function, index, parameter, ty);
            }
        }
    }
}

fn copy_on_entry<'c>(function: Function<'c>, index: u32, parameter: Value<'c>, ty: Type<'c>) {
    let module = function.module();
    let target = Target::of(&module);
    let alignment = function.parameter_alignment(index).unwrap_or(target.alignment_of(ty));
    function.clear_parameter_attributes(index);
    function.set_memory(Memory::ReadWrite);
    if function.convention().is_kernel() {
        function.pass_by_reference(index, ty, alignment);
    }
    if function.is_declaration() {
        return;
    }
    let builder = Builder::before(function.first_statement());
    let copy = builder.alloca(ty);
    copy.set_alignment(alignment.max(target.alignment_of(ty)));
    parameter.replace_all_uses_with(builder.cast(Opcode::LLVMAddrSpaceCast, copy, parameter.ty()));
    builder.copy_bytes(copy, parameter, builder.int_type(64).const_int(target.size_of(ty).into()));
}

/// Neither GPU lets a function call a kernel.
fn inline_calls_to_kernels(module: &Module) -> Result<()> {
    let is_kernel = |function: Function| function.convention().is_kernel() && !function.is_declaration();
    let called_kernel = || kernels(module).into_iter().find(|kernel| kernel.calls().next().is_some());
    if called_kernel().is_none() {
        return Ok(());
    }
    for caller in CallGraph::of(module).callers_first().into_iter().rev() {
        for call in Vec::from_iter(caller.calls_made()).into_iter().rev() {
            if call.target().is_some_and(|callee| is_kernel(callee) && callee != caller) {
                call.inline();
            }
        }
    }
    match called_kernel() {
        Some(kernel) => {
            Err(format!("cannot retarget {}, which calls itself", describe(kernel.symbol())).into())
        }
        None => Ok(()),
    }
}

/// The address spaces that the launch passes, where the kernel's code has generic pointers.
fn parameter_types(kernel: Function, family: Family) -> Vec<Type> {
    let context = kernel.ty().context();
    let described = kernels::parameters(kernel).unwrap_or_default();
    let type_names = kernels::parameter_strings(kernel, "kernel_arg_base_type");
    let accesses = kernels::parameter_strings(kernel, "kernel_arg_access_qual");
    let mut types = Vec::new();
    for (index, parameter) in kernel.parameters().enumerate() {
        let is_sampler = type_names.get(index).is_some_and(|name| name == "sampler_t");
        let is_image = accesses.get(index).is_some_and(|access| access != "none");
        let is_by_reference = kernel.has_parameter_attribute(index as u32, AttributeKind::named("byref"));
        let space = if described.get(index).is_some_and(|parameter| parameter.space == Space::Local) {
            Some(LOCAL)
        } else if family == Family::Amdgpu && (is_by_reference || is_image || is_sampler) {
            Some(CONSTANT)
        } else {
            None
        };
        types.push(match space {
            Some(space) if parameter.ty().address_space() == Some(0) => Type::pointer(context, space),
            _ => parameter.ty(),
        });
    }
    types
}
