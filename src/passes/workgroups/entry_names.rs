//! The C names of a kernel's work-group functions.

use super::check::error_in;
use crate::llvm::{Function, ModuleExt, Symbol};
use crate::pass_api::{Result, Run};

/// Fails if the module needs the name for something else. In a linker, it is the host code that imports it.
pub fn choose<'c>(
    run: &Run<'_, 'c>,
    kernel: Function,
    suffix: &str,
    exports: &[Symbol<'c>],
) -> Result<String> {
    let name = format!("{}_{suffix}", kernel.name());
    let is_needed = |holder: Symbol| match holder.is_defined_here() {
        true => exports.contains(&holder),
        false => holder.is_used() && !run.plan.is_in_linker,
    };
    if run.module.symbol(&name).is_some_and(is_needed) {
        return Err(error_in(
            kernel,
            format!("cannot become {name}, because the module has a symbol of that name"),
        ));
    }
    Ok(name)
}

/// Gives `function` its C name, which an internal symbol must yield.
pub fn publish<'c>(function: Function<'c>, name: &str) {
    match function.module().symbol(name) {
        Some(holder) if holder.is_declaration() => holder.merge_into(function.symbol()),
        Some(holder) => holder.set_name(format!("{name}.internal")),
        None => {}
    }
    function.set_name(name);
}
