//! Where the back ends differ between majors.

use crate::llvm::{Architecture, Builder, Family, System, Target, Type, Value, ffi};

/// Whether AMDGPU's back end rounds the square root of a `double` correctly. Before LLVM 17 it uses an instruction
/// that gives only half the bits.
pub fn amdgpu_rounds_double_roots() -> bool {
    cfg!(llvm_17)
}

/// Whether this LLVM's libclc may lack AMDGPU's math for `half` and for generic pointers.
pub fn libclc_is_incomplete() -> bool {
    cfg!(not(llvm_22))
}

/// Whether the back end aborts on a vector of halves that comes straight from a wide integer.
pub fn loses_halves_cast_from_integers(target: Target) -> bool {
    cfg!(not(llvm_19)) && target.architecture == Architecture::RiscV
}

/// Whether a function may return `ty`. LLVM 21's NVPTX back end aborts on a call that returns four or more floats.
pub fn can_return(target: Target, ty: Type) -> bool {
    let is_wide = ty.is_float() && ty.element_bits() == 32 && ty.lanes() >= Some(4);
    !(cfg!(all(llvm_21, not(llvm_22))) && target.family == Family::Nvptx && is_wide)
}

/// Whether the back end may crash on a call in a function with `DIFlagAllCallsDescribed`. Clang never gives that flag
/// to code for NVPTX.
pub fn crashes_on_described_calls(target: Target) -> bool {
    cfg!(not(llvm_22)) && target.family == Family::Nvptx
}

/// How a back end passes a `half` to the routines that convert it.
pub enum HalfRoutines {
    InFloatRegisters,
    InIntegerRegisters,
    Arm,
    /// The back end aborts on any `half`.
    Unsupported,
}

/// None where the back end needs no routines, or the system's libraries have them.
pub fn half_routines(target: Target) -> Option<HalfRoutines> {
    use HalfRoutines::*;
    match target.architecture {
        Architecture::RiscV => Some(if cfg!(llvm_17) { InFloatRegisters } else { InIntegerRegisters }),
        Architecture::SystemZ => Some(if cfg!(llvm_21) { InFloatRegisters } else { Unsupported }),
        Architecture::PowerPc | Architecture::Mips => Some(InIntegerRegisters),
        Architecture::Arm if target.system == System::Linux => Some(Arm),
        _ => None,
    }
}

/// Whether the vectoriser asks for a masked variant of a call under a condition. That of LLVM 16 uses the unmasked one.
pub fn vectoriser_masks_calls() -> bool {
    cfg!(llvm_17)
}

/// The module flag that holds the code object version, and the version that the back end assumes without it.
pub fn amdgpu_code_object_version() -> (&'static str, u64) {
    let flag = if cfg!(llvm_19) { "amdhsa_code_object_version" } else { "amdgpu_code_object_version" };
    (flag, 100 * u64::from(ffi::ocl_default_code_object_version()))
}

impl<'c> Builder<'c> {
    /// PTX's `bar.sync`.
    pub fn nvptx_barrier(&self, barrier: Value<'c>) {
        let name =
            if cfg!(llvm_21) { "llvm.nvvm.barrier.cta.sync.aligned.all" } else { "llvm.nvvm.bar.sync" };
        self.intrinsic(name, &[], &[barrier]);
    }

    pub fn amdgpu_read_lane(&self, word: Value<'c>, lane: Value<'c>) -> Value<'c> {
        let overloads = if cfg!(llvm_19) { vec![word.ty()] } else { Vec::new() };
        self.intrinsic("llvm.amdgcn.readlane", &overloads, &[word, lane])
    }

    /// PTX's `sin.approx`, `cos.approx`, `lg2.approx` or `ex2.approx` of a `float`.
    pub fn nvptx_estimate(&self, instruction: &str, operand: Value<'c>) -> Value<'c> {
        if cfg!(llvm_22) && instruction == "ex2" {
            return self.intrinsic("llvm.nvvm.ex2.approx", &[operand.ty()], &[operand]);
        }
        self.intrinsic(&format!("llvm.nvvm.{instruction}.approx.f"), &[], &[operand])
    }
}
