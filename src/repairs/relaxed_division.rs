//! Under relaxed math, back ends turn a division into an estimate and one step of Newton's method. On x86
//! that is further off than the 2.5 ULP which OpenCL allows.

use inkwell::module::Module;

use crate::llvm::{FastMath, Function, ModuleExt, Opcode, Value};

const RECIPROCAL_ESTIMATES: &str = "reciprocal-estimates";

/// Every function gets the attribute, since a division may be inlined into any. A function that has it
/// already, from the user's `-mrecip`, keeps its value.
pub fn forbid_estimates(module: &Module, functions: &[Function]) -> bool {
    let is_relaxed_division = |instruction: Value| {
        instruction.opcode() == Some(Opcode::LLVMFDiv) && instruction.fast_math().allows(FastMath::RECIPROCAL)
    };
    if !functions.iter().copied().flat_map(Function::instructions).any(is_relaxed_division) {
        return false;
    }
    let mut changed = false;
    for function in
        module.definitions().filter(|function| function.string_attribute(RECIPROCAL_ESTIMATES).is_none())
    {
        function.set_string_attribute(RECIPROCAL_ESTIMATES, "!div,!vec-div");
        changed = true;
    }
    changed
}
