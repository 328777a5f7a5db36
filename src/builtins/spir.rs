//! Keeps lowered builtins from becoming what SPIR-V lacks, or what its translators get wrong.
//!
//! A call hides its operands from the optimiser. Once it is plain IR, the optimiser combines it with the
//! program around it, and knows nothing of SPIR-V's rules.

use inkwell::module::Module;

use super::memory::Access;
use super::overload::{number, pointer};
use super::site::Platform;
use crate::llvm::{Architecture, Builder, Function, ModuleExt, Opcode, Value};
use crate::signature::{Signature, Space};

/// For a count of zero, `llvm.fshl` becomes a shift by the full width, which SPIR-V leaves undefined. Masked
/// shifts would not help, because the optimiser turns them back into the intrinsic.
pub fn rotates(_: &Signature, platform: Platform) -> Option<&'static str> {
    platform.is_spirv().then_some("SPIR-V has an instruction for it, and none for llvm.fshl")
}

/// The optimiser makes `llvm.is.fpclass` of `fabs(x) < INFINITY && x != 0` and the like, and `llvm-spirv`
/// gets that wrong for subnormal numbers.
pub fn may_classify(_: &Signature, platform: Platform) -> Option<&'static str> {
    platform.is_spirv().then_some("llvm-spirv mistranslates what the optimiser can make of it")
}

/// LLVM 22 makes an `i2` of the question whether either of two lanes holds, however that is asked.
pub fn joins_two_lanes(signature: &Signature, platform: Platform) -> Option<&'static str> {
    let has_two = number(signature.parameters.first()?)?.lanes == 2;
    (platform.is_spirv() && has_two).then_some("the optimiser would make an integer of two bits")
}

/// The same for `any` and `all`. For a `spirv` triple the optimiser leaves them be, and the back end's own
/// are invalid.
pub fn tests_two_lanes(signature: &Signature, platform: Platform) -> Option<&'static str> {
    joins_two_lanes(signature, platform).filter(|_| platform.target.architecture != Architecture::SpirV)
}

/// Only the consumer knows its estimates. Fast-math flags would make a CPU's give NaN for zero.
pub fn estimates(signature: &Signature, platform: Platform) -> Option<&'static str> {
    let is_native = signature.name.starts_with("native_");
    (platform.is_spirv() && is_native).then_some("SPIR-V has an instruction for it")
}

/// A vector access to a `private` or `local` array of scalars lets an optimiser retype or split the array.
/// LLVM's makes vectors and integers of odd sizes, and that of Intel's CPU runtime loses lanes.
pub fn may_overlay_array(signature: &Signature, platform: Platform) -> Option<&'static str> {
    const GLOBAL_AND_CONSTANT: [Space; 2] = [Space::Numbered(1), Space::Numbered(2)];
    let is_vector = Access::parse(&signature.name)?.lanes > 1;
    let is_buffer = GLOBAL_AND_CONSTANT.contains(&pointer(signature.parameters.last()?)?.space);
    (platform.is_spirv() && is_vector && !is_buffer)
        .then_some("SPIR-V's consumers mishandle a vector over an array")
}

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
