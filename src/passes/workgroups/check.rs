//! What a work-group function cannot do.

use std::collections::HashSet;

use crate::builtins::catalogue;
use crate::device::call_graph::CallGraph;
use crate::device::kernels::{self, describe};
use crate::llvm::{Family, Function, Location, ModuleExt};
use crate::pass_api::{Error, Result, Run};
use crate::signature::{display_symbol, split_symbol};

/// Refuses a target that is no CPU, and kernels that recurse, or use pipes or enqueue.
pub fn check_kernels<'c>(run: &Run<'_, 'c>, kernels: &[Function<'c>]) -> Result<()> {
    if run.target.family != Family::Cpu {
        let (kernel, architecture) = (kernels[0], run.target.architecture_name);
        return Err(error_in(kernel, format!("needs a CPU target, but the module is for {architecture}")));
    }
    let graph = CallGraph::of(run.module);
    let (reached, recursive) = (graph.with_callees(kernels.iter().copied()), graph.recursive());
    let mut errors = Vec::new();
    for function in run.module.definitions().filter(|function| reached.contains(function)) {
        let mut reported = HashSet::new();
        for call in function.calls_made() {
            let Some(callee) = call.target() else { continue };
            let cause = if recursive.contains(&function) && recursive.contains(&callee) {
                "recursion"
            } else {
                let Some(feature) = runtime_feature(callee) else { continue };
                feature
            };
            if reported.insert(cause) {
                let (caller, callee) = (describe(function.symbol()), describe(callee.symbol()));
                let message =
                    format!("{caller} calls {callee}, but work-group functions do not support {cause}");
                errors.push(Error::at(call.value(), message));
            }
        }
    }
    Error::all(errors)?;
    Error::all(kernels.iter().filter_map(|&kernel| check_parameters(kernel).err()))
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
pub fn check_lowered(work_item: Function, kernel_name: &str) -> Result<()> {
    let mut seen = HashSet::new();
    let mut errors = Vec::new();
    for call in work_item.calls_made() {
        let Some(callee) = call.target().filter(|&callee| callee.is_declaration() && seen.insert(callee))
        else {
            continue;
        };
        if needs_runtime(callee) {
            let callee = display_symbol(&callee.name());
            let message =
                format!("kernel {kernel_name} calls {callee}, which work-group functions do not support");
            errors.push(Error::at(call.value(), message));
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
    let location = kernel.instructions().find_map(Location::of);
    Error { message: format!("kernel {} {cause}", kernel.name()), location }
}
