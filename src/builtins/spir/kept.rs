//! Reasons for leaving a builtin's calls to the consumer of SPIR-V. Each gives none for any other target.

use crate::builtins::overload::number;
use crate::builtins::site::Platform;
use crate::llvm::Architecture;
use crate::signature::Signature;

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

/// For a lowering that asks whether a condition holds in any lane. With two lanes, LLVM 22 makes an `i2` of
/// that question, however it is written.
pub fn joins_two_lanes(signature: &Signature, platform: Platform) -> Option<&'static str> {
    let has_two_lanes = number(signature.parameters.first()?)?.lanes == 2;
    (platform.is_spirv() && has_two_lanes).then_some("the optimiser would make an integer of two bits")
}

/// The same for `any` and `all`. With a `spirv` triple they are lowered all the same: there the optimiser
/// makes no `i2`, and the back end's own translation of the calls is invalid.
pub fn tests_two_lanes(signature: &Signature, platform: Platform) -> Option<&'static str> {
    if platform.target.architecture == Architecture::SpirV {
        None
    } else {
        joins_two_lanes(signature, platform)
    }
}

/// For the `native_` functions. Only the consumer knows which estimates its hardware has. A formula with
/// fast-math flags would let a CPU use its own, which give NaN for zero.
pub fn has_native_instruction(signature: &Signature, platform: Platform) -> Option<&'static str> {
    let is_native = signature.name.starts_with("native_");
    (platform.is_spirv() && is_native).then_some("SPIR-V has an instruction for it")
}
