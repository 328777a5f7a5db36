//! Keeps the optimiser from making integers and vectors of sizes that SPIR-V lacks.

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
    let loads: Vec<_> = function.instructions().filter(|&instruction| may_be_shrunk(instruction)).collect();
    for load in loads {
        let next = load.next_instruction().expect("a load does not end its block");
        let frozen = Builder::before(next).freeze(load);
        load.replace_all_uses_with(frozen);
        frozen.set_operand(0, load);
    }
}

fn may_be_shrunk(instruction: Value) -> bool {
    let has_opcode = |value: Value, opcode| value.opcode() == Some(opcode);
    if !has_opcode(instruction, Opcode::LLVMLoad) || instruction.ty().lanes().is_none() {
        return false;
    }
    // The loads of a variable disappear when it is promoted to a register.
    let loads_variable = instruction.operands().all(|address| has_opcode(address, Opcode::LLVMAlloca));
    let is_frozen_already = instruction.users().all(|user| has_opcode(user, Opcode::LLVMFreeze));
    !loads_variable && !is_frozen_already
}
