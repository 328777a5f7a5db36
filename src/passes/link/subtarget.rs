//! Gives a library's functions the program's `target-cpu` and `target-features`.
//!
//! A GPU's object file holds code for one subtarget, but a library's functions name the one that the library
//! was built for. libclc, for example, has one file for every AMDGPU, built for the oldest.

use inkwell::module::Module;

use super::plan::LinkPlan;
use crate::llvm::{Function, ModuleExt};

const TARGET_CPU: &str = "target-cpu";
const TARGET_FEATURES: &str = "target-features";

pub fn copy_from_program(program: &Module, plan: &LinkPlan) {
    let Some(model) = function_with_subtarget(program) else { return };
    let attributes = model.target_attributes();
    for piece in plan.pieces_to_link() {
        let Some(function) = piece.symbol.and_then(|symbol| symbol.as_function()) else { continue };
        // ROCm's functions name no CPU. Some of them list a feature that their code needs, and that their
        // callers test for at run time. They keep it.
        let required_features =
            if has_target_cpu(function) { None } else { function.string_attribute(TARGET_FEATURES) };
        function.set_target_attributes(&attributes);
        if let Some(required) = required_features {
            let features = match model.string_attribute(TARGET_FEATURES) {
                Some(program_features) => format!("{required},{program_features}"),
                None => required.to_string(),
            };
            function.set_string_attribute(TARGET_FEATURES, &features);
        }
    }
}

/// The program's first function that names a CPU or, if none does, its first function.
fn function_with_subtarget<'c>(program: &Module<'c>) -> Option<Function<'c>> {
    let with_cpu = program.definitions().find(|&function| has_target_cpu(function));
    with_cpu.or_else(|| program.definitions().next())
}

fn has_target_cpu(function: Function) -> bool {
    function.string_attribute(TARGET_CPU).is_some()
}
