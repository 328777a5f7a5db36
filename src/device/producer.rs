//! Who made a module.

use inkwell::module::Module;

use super::kernels::{SPIR_KERNELS, annotated_kernels, kernels};
use crate::llvm::{Convention, Family, Function, MODULE_FLAGS, ModuleExt, Node, Target};

/// What the SPIR-V translator says of a module: `!{i32 ADDRESSING_MODEL, i32 MEMORY_MODEL}`.
pub const SPIRV_MEMORY_MODEL: &str = "spirv.MemoryModel";
/// Named metadata that only SPIR has.
pub const SPIR_METADATA: [&str; 2] = ["opencl.spir.version", SPIRV_MEMORY_MODEL];
/// Named metadata that takes their place once a module has been retargeted.
pub const RETARGETED: &str = "ocl.retargeted";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Producer {
    /// OpenCL or CM-CL, or what another front end has made of OpenCL's kernels and builtins.
    OpenCl,
    /// The device side of CUDA, HIP, SYCL or OpenMP.
    OtherDevice,
    Host,
}

impl Producer {
    pub fn of(module: &Module) -> Self {
        let family = Target::of(module).family;
        let is_openmp_device = has_flag(module, "openmp-device");
        // These inherit OpenCL's metadata from their device libraries, and may have SPIR's triple and convention.
        let is_opencl = if is_openmp_device || is_sycl(module) {
            is_imported(module)
        } else if is_hip(module) {
            is_imported(module) || has_described_kernel(module) || is_linked_by_chipstar(module)
        } else {
            family == Family::Spir
                || has_any_metadata(module, &["opencl.ocl.version", SPIR_KERNELS])
                || module.functions().any(is_spir_kernel_or_cmcl_builtin)
                || has_described_kernel(module)
                || has_any_metadata(module, &SPIR_METADATA)
                || has_any_metadata(module, &[RETARGETED])
        };
        if is_opencl {
            Self::OpenCl
        } else if family != Family::Cpu || is_openmp_device {
            Self::OtherDevice
        } else {
            Self::Host
        }
    }
}

/// No compiler but this plugin takes SPIR to a CPU or a GPU, so there its source's language does not matter.
fn is_imported(module: &Module) -> bool {
    is_foreign_spir(module) || has_any_metadata(module, &[RETARGETED, SPIR_KERNELS])
}

fn has_flag(module: &Module, key: &str) -> bool {
    let has_key = |flag: Node| flag.operands().get(1).and_then(|it| it.as_string()) == Some(key.as_bytes());
    module.named_metadata(MODULE_FLAGS).into_iter().any(has_key)
}

/// Clang gives each HIP translation unit a variable with this prefix.
fn is_hip(module: &Module) -> bool {
    module.symbols().any(|symbol| symbol.raw_name().starts_with(b"__hip_cuid_"))
}

/// A SYCL kernel has the mangled name of a type.
fn is_sycl(module: &Module) -> bool {
    let is_sycl_kernel =
        |function: Function| function.convention().is_kernel() && function.name().starts_with("_ZTS");
    has_any_metadata(module, &["sycl_aspects"]) || module.functions().any(is_sycl_kernel)
}

/// CUDA and HIP have kernels too, but not OpenCL's metadata for their parameters.
fn has_described_kernel(module: &Module) -> bool {
    const KIND: &str = "kernel_arg_addr_space";
    // Asking a function would add the kind to the context, and so to the bitcode of a module that must not change.
    module.knows_metadata_kind(KIND)
        && kernels(module).into_iter().any(|kernel| !kernel.is_local() && kernel.attachment(KIND).is_some())
}

/// chipStar's device library answers HIP's `threadIdx` and its kin with OpenCL's builtins.
fn is_linked_by_chipstar(module: &Module) -> bool {
    let calls_builtin =
        ["_Z12get_local_idj", "_Z12get_group_idj"].iter().any(|name| module.symbol(name).is_some());
    calls_builtin && module.functions().any(|function| function.convention() == Convention::SPIR_KERNEL)
}

fn is_spir_kernel_or_cmcl_builtin(function: Function) -> bool {
    function.convention() == Convention::SPIR_KERNEL
        || function.is_declaration() && function.name().contains("__cm_cl_")
}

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
