//! Recognises kernels, and the modules that hold device code.

use std::collections::HashSet;

use inkwell::module::Module;

use crate::llvm::{Convention, Family, Function, ModuleExt, Node, Symbol, SymbolKind, Target, Value};

pub const SPIR_KERNELS: &str = "opencl.kernels";
/// Named metadata that marks kernels, beside their calling conventions.
pub const KERNEL_LISTS: [&str; 2] = ["nvvm.annotations", SPIR_KERNELS];

/// The defined kernels, in module order.
pub fn kernels<'c>(module: &Module<'c>) -> Vec<Function<'c>> {
    let is_kernel_annotation =
        |node: &Node| node.operands().iter().any(|key| key.as_string() == Some(b"kernel"));
    let [annotations, spir_kernels] = KERNEL_LISTS.map(|list| module.named_metadata(list));
    let annotations = annotations.into_iter().filter(is_kernel_annotation);
    let listed: HashSet<_> = annotations
        .chain(spir_kernels)
        .filter_map(|node| node.operands().first()?.as_constant()?.as_function())
        .collect();
    let is_kernel = |function: &Function<'c>| function.convention().is_kernel() || listed.contains(function);
    module.functions().filter(|function| !function.is_declaration()).filter(is_kernel).collect()
}

/// Newer clangs, and the SPIR-V translator, put a kernel's body in a function of its own.
pub fn is_kernel_body(function: Function) -> bool {
    ["__clang_ocl_kern_imp_", "_spirv_wrapped_"].iter().any(|prefix| function.name().contains(prefix))
}

/// Whether this is a `local` variable. On a CPU, only its lack of an initial value tells.
pub fn is_work_group_variable(symbol: Symbol) -> bool {
    let is_uninitialized = symbol.is_local() && symbol.operand(0).is_some_and(Value::is_undefined);
    let space = symbol.ty().address_space();
    symbol.kind() == SymbolKind::Variable && (space == Some(3) || space == Some(0) && is_uninitialized)
}

/// Whether the module comes from OpenCL or CM-CL source.
pub fn is_device_code(module: &Module) -> bool {
    // HIP and SYCL modules inherit OpenCL's metadata from their device libraries.
    let has_metadata = |name: &str| module.get_global_metadata_size(name) > 0;
    if has_metadata("sycl_aspects")
        || module.symbols().any(|symbol| symbol.raw_name().starts_with(b"__hip_cuid_"))
    {
        return false;
    }
    let is_telltale = |function: Function| match function.convention() {
        Convention::SPIR_KERNEL => true,
        convention if convention.is_kernel() => function.attachment("kernel_arg_addr_space").is_some(),
        _ => function.is_declaration() && function.name().contains("__cm_cl_"),
    };
    ["opencl.ocl.version", "opencl.spir.version", SPIR_KERNELS].into_iter().any(has_metadata)
        || Target::of(module).family == Family::Spir
        || module.functions().any(is_telltale)
}
