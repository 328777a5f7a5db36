//! Which calls of math functions stay, for a library, the back end or a later stage. Each function gives the
//! reason if the calls stay, and none if they are lowered.

use crate::builtins::site::Platform;
use crate::builtins::spir;
use crate::llvm::{Family, back_ends};
use crate::signature::Scalar::{Double, Half};
use crate::signature::{Scalar, Signature};

/// For the common transcendental functions. A CPU expands their `float` and `half` forms even if a kernel
/// library has them.
pub fn common(signature: &Signature, platform: Platform) -> Option<&'static str> {
    if platform.target.family == Family::Cpu && element_type(signature) != Some(Double) {
        return waits_for_middle(signature, platform);
    }
    uncommon(signature, platform)
}

/// For the other transcendental functions.
pub fn uncommon(signature: &Signature, platform: Platform) -> Option<&'static str> {
    left_to_library(signature, platform).or(waits_for_middle(signature, platform))
}

/// For `sqrt`, `rsqrt` and their variants.
pub fn square_root(signature: &Signature, platform: Platform) -> Option<&'static str> {
    let is_too_inaccurate = match platform.target.family {
        // There a root and a division may each be further off than `rsqrt` may.
        Family::Spir => signature.name == "rsqrt",
        Family::Amdgpu => element_type(signature) == Some(Double) && !back_ends::amdgpu_rounds_double_roots(),
        Family::Cpu | Family::Nvptx => false,
    };
    if is_too_inaccurate {
        return Some("the back end's square root is not accurate enough");
    }
    spir::has_native_instruction(signature, platform)
}

/// On a CPU, a long expansion waits until the middle stage has given its call a width.
fn waits_for_middle(signature: &Signature, platform: Platform) -> Option<&'static str> {
    // A call with a pointer would keep the variable that it points to in memory.
    let takes_numbers = signature.parameters.iter().all(|parameter| parameter.as_numeric().is_some());
    (platform.is_widened_later() && takes_numbers).then_some("it is expanded after the middle stage")
}

fn left_to_library(signature: &Signature, platform: Platform) -> Option<&'static str> {
    let is_half = element_type(signature) == Some(Half);
    let libclc_lacks_it = match platform.target.family {
        Family::Nvptx => is_half || signature.name.starts_with("native_"),
        Family::Amdgpu => is_half && !platform.leaves_to_library && back_ends::libclc_is_incomplete(),
        Family::Cpu | Family::Spir => false,
    };
    let is_expanded = platform.uses_libm() || libclc_lacks_it;
    (!is_expanded).then_some("math is kept for a library or the back end")
}

/// That of the first parameter.
fn element_type(signature: &Signature) -> Option<Scalar> {
    Some(signature.parameters.first()?.as_numeric()?.scalar)
}
