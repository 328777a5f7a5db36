//! What a work-group function cannot do.

use std::collections::HashSet;

use crate::builtins::catalogue;
use crate::device::call_graph::CallGraph;
use crate::device::kernels::{self, describe};
use crate::device::origin::cast_destination;
use crate::llvm::{Family, Function, Location, ModuleExt, Opcode, Value};
use crate::pass_api::{Error, Result, Run};
use crate::signature::{display_symbol, split_symbol};

pub fn check_target(run: &Run, kernels: &[Function]) -> Result<()> {
    match kernels.first() {
        Some(&kernel) if run.target.family != Family::Cpu => {
            let architecture = run.target.architecture_name;
            Err(error_in(kernel, format!("needs a CPU target, but the module is for {architecture}")))
        }
        _ => Ok(()),
    }
}

/// Refuses kernels that recurse, or use pipes, enqueue or `alloca`.
pub fn check_kernels<'c>(run: &Run<'_, 'c>, kernels: &[Function<'c>]) -> Result<()> {
    let graph = CallGraph::of(run.module);
    let (reached, recursive) = (graph.with_callees(kernels.iter().copied()), graph.recursive());
    let mut errors = Vec::new();
    for function in run.module.definitions().filter(|function| reached.contains(function)) {
        let mut reported = HashSet::new();
        for instruction in function.instructions() {
            let Some((deed, feature)) = unsupported(instruction, &recursive) else { continue };
            if reported.insert(feature) {
                let name = describe(function.symbol());
                let message = format!("{name} {deed}, but work-group functions do not support {feature}");
                // Clang knows where a kernel is, but not the body that it has made for it.
                let kernel = kernels.iter().copied().find(|&kernel| kernels::is_body_of(function, kernel));
                let location = Location::within(kernel.unwrap_or(function), Some(instruction));
                errors.push(Error { message, location: Some(location) });
            }
        }
    }
    Error::all(errors)?;
    Error::all(kernels.iter().filter_map(|&kernel| check_parameters(kernel).err()))
}

/// If `instruction` is refused: what it does, and the feature that this needs.
fn unsupported<'c>(
    instruction: Value<'c>,
    recursive: &HashSet<Function<'c>>,
) -> Option<(String, &'static str)> {
    if instruction.opcode() == Some(Opcode::LLVMAlloca) && instruction.slot_type().is_none() {
        return Some(("takes stack memory as it runs".to_owned(), "alloca"));
    }
    let call = instruction.as_call()?;
    let callee = call.target()?;
    let recurses = recursive.contains(&call.caller()) && recursive.contains(&callee);
    let feature = if recurses { "recursion" } else { runtime_feature(callee)? };
    Some((format!("calls {}", describe(callee.symbol())), feature))
}

/// The part of OpenCL to which `callee` belongs, if that part needs a runtime.
fn runtime_feature(callee: Function) -> Option<&'static str> {
    let symbol = callee.name();
    let name = split_symbol(&symbol).0;
    if !callee.is_declaration() || !catalogue::belongs_to_runtime(name) {
        None
    } else if name.contains("pipe") || name.contains("reserve_id") {
        Some("pipes")
    } else {
        let is_enqueue =
            ["queue_", "_queue", "kernel", "ndrange", "event"].iter().any(|part| name.contains(part));
        (is_enqueue && !name.starts_with("get_enqueued")).then_some("enqueue")
    }
}

fn check_parameters(kernel: Function) -> Result<()> {
    for (list, word, feature) in
        [("kernel_arg_type_qual", "pipe", "pipes"), ("kernel_arg_base_type", "queue_t", "enqueue")]
    {
        if kernels::parameter_strings(kernel, list).iter().any(|text| text == word) {
            let cause = format!("takes a {word}, but work-group functions do not support {feature}");
            return Err(error_in(kernel, cause));
        }
    }
    Ok(())
}

/// Refuses the calls that are left to a runtime even after lowering, such as those of vendors' extensions.
pub fn check_lowered(work_item: Function, kernel: Function) -> Result<()> {
    let mut seen = HashSet::new();
    let mut errors = Vec::new();
    for call in work_item.calls_made() {
        let Some(callee) = call.target().filter(|&callee| callee.is_declaration() && seen.insert(callee))
        else {
            continue;
        };
        // The casts are answered later, once memory has been placed.
        if needs_runtime(callee) && cast_destination(&callee.raw_name()).is_none() {
            let (name, callee) = (kernel.name(), display_symbol(&callee.name()));
            let message = format!("kernel {name} calls {callee}, which work-group functions do not support");
            errors.push(Error { message, location: Some(Location::within(kernel, Some(call.value()))) });
        }
    }
    Error::all(errors)
}

/// Whether `function` is a builtin that only a runtime, or this pass, can supply. The C library has `printf`.
pub fn needs_runtime(function: Function) -> bool {
    let symbol = function.name();
    let name = split_symbol(&symbol).0;
    function.is_declaration() && catalogue::belongs_to_runtime(name) && name != "printf"
}

/// An error at the first line of `kernel`. `cause` completes "kernel NAME ...".
pub fn error_in(kernel: Function, cause: String) -> Error {
    Error {
        message: format!("kernel {} {cause}", kernel.name()),
        location: Some(Location::within(kernel, None)),
    }
}
