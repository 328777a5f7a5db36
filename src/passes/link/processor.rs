//! A GPU's object holds one instruction set, but a library's functions name the one that it was built for:
//! libclc has the same file for every AMDGPU, built for the oldest.

use inkwell::module::Module;

use super::plan::Plan;
use crate::llvm::{Function, ModuleExt};

const CPU: &str = "target-cpu";
const FEATURES: &str = "target-features";

/// Has the plan's functions compiled for the program's processor.
pub fn adopt(program: &Module, plan: &Plan) {
    let names_cpu = |function: &Function| function.string_attribute(CPU).is_some();
    let Some(model) = program.definitions().find(names_cpu).or_else(|| program.definitions().next()) else {
        return;
    };
    let attributes = model.target_attributes();
    for function in plan.reached.iter().filter_map(|&index| plan.pieces[index].symbol?.as_function()) {
        // ROCm's functions name no processor, but some need a feature, and their callers test for it.
        let needed = function.string_attribute(FEATURES).filter(|_| !names_cpu(&function));
        function.set_target_attributes(&attributes);
        if let Some(needed) = needed {
            let all = Vec::from_iter([needed].into_iter().chain(model.string_attribute(FEATURES)));
            function.set_string_attribute(FEATURES, &all.join(","));
        }
    }
}
