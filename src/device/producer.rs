//! Who made a module.

use inkwell::module::Module;

use super::kernels::annotated_kernels;
use crate::llvm::{Convention, Family, Function, ModuleExt, Target};

/// What the SPIR-V translator says of a module: `!{i32 ADDRESSING_MODEL, i32 MEMORY_MODEL}`.
pub const SPIRV_MEMORY_MODEL: &str = "spirv.MemoryModel";
/// Named metadata that only SPIR has.
pub const SPIR_METADATA: [&str; 2] = ["opencl.spir.version", SPIRV_MEMORY_MODEL];
/// Named metadata that takes their place once a module has been retargeted.
pub const RETARGETED: &str = "ocl.retargeted";

/// Whether the module is SPIR that is being compiled for another target. Clang replaces the triple and the data
/// layout before any pass runs, so only the contents can tell.
pub fn is_foreign_spir(module: &Module) -> bool {
    let family = Target::of(module).family;
    let is_gpu_kernel = |function: Function| {
        matches!(function.convention(), Convention::PTX_KERNEL | Convention::AMDGPU_KERNEL)
    };
    if family == Family::Spir || module.functions().any(is_gpu_kernel) {
        return false;
    }
    // Older clangs give NVPTX's kernels SPIR's convention, and list them in `nvvm.annotations`.
    if !annotated_kernels(module).is_empty() {
        return false;
    }
    let is_from_spir = |function: Function| match function.convention() {
        Convention::SPIR_FUNC => true,
        // Clang's kernels for a CPU have this convention too, but no address spaces.
        Convention::SPIR_KERNEL => family != Family::Cpu || takes_numbered_pointer(function),
        _ => false,
    };
    has_any_metadata(module, &SPIR_METADATA) || module.functions().any(is_from_spir)
}

fn takes_numbered_pointer(function: Function) -> bool {
    function.parameters().any(|parameter| parameter.ty().address_space() > Some(0))
}

fn has_any_metadata(module: &Module, names: &[&str]) -> bool {
    names.iter().any(|name| module.get_global_metadata_size(name) > 0)
}
