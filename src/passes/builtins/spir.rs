//! Keeps LLVM's optimiser from turning lowered builtins into types that SPIR-V lacks.
//!
//! A call hides its operands from the optimiser. Once it is plain IR, the optimiser combines it with the
//! program around it, and knows nothing of SPIR-V's rules.

use inkwell::module::Module;

use crate::llvm::{Builder, Function, ModuleExt, Opcode, Value};

pub fn keep_types_legal(module: &Module) {
    for function in module.definitions() {
        // The vectorisers skip such a function. They would join four comparisons into an `i4`.
        function.add_flag("noimplicitfloat");
        if !function.has_flag("optnone") {
            keep_loads_whole(function);
        }
    }
}

/// From LLVM 21, a load that only shuffles use is cut down to the lanes that they need, be that 1 or 5.
/// A `freeze` is a user of another kind, and costs nothing.
fn keep_loads_whole(function: Function) {
    for load in Vec::from_iter(function.instructions().filter(|&instruction| may_be_cut(instruction))) {
        let next = load.next_instruction().expect("a load does not end its block");
        let frozen = Builder::before(next).freeze(load);
        load.replace_all_uses_with(frozen);
        frozen.set_operand(0, load);
    }
}

fn may_be_cut(instruction: Value) -> bool {
    let is = |value: Value, opcode| value.opcode() == Some(opcode);
    is(instruction, Opcode::LLVMLoad)
        && instruction.ty().lanes().is_some()
        // A variable's loads disappear.
        && !instruction.operands().all(|address| is(address, Opcode::LLVMAlloca))
        && !instruction.users().all(|user| is(user, Opcode::LLVMFreeze))
}
