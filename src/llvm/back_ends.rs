//! What this LLVM's back ends get right.

/// Earlier ones use an instruction that gives only half the bits.
pub fn amdgpu_rounds_double_roots() -> bool {
    cfg!(llvm_17)
}
