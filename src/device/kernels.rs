//! Kernels and their parameters, and the modules that hold device code.
//!
//! A kernel has one IR parameter for each of its source's, on every target. From LLVM 21 on, clang puts its
//! code in a second function, its body, which other kernels call. That one has the target's C convention,
//! which may split or coerce a parameter, although it carries a copy of the kernel's metadata.

use std::collections::HashSet;

use inkwell::module::Module;

use crate::llvm::{Convention, Family, Function, ModuleExt, Node, Symbol, SymbolKind, Target, Value};
use crate::signature::{Space, display_symbol, split_symbol};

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

/// What clang, and `pocl-link` for the SPIR-V translator, put before a kernel's name to name its body.
const BODY_PREFIXES: [&str; 2] = [CLANG_BODY_PREFIX, "_spirv_wrapped_"];
pub const CLANG_BODY_PREFIX: &str = "__clang_ocl_kern_imp_";

/// The name of the kernel whose body this is. LLVM puts a suffix after a dot on the names of copies.
fn name_of_kernel(body: Function) -> Option<String> {
    let symbol = body.name();
    let name = BODY_PREFIXES.iter().find_map(|prefix| split_symbol(&symbol).0.strip_prefix(prefix))?;
    name.split('.').next().map(str::to_owned)
}

pub fn is_kernel_body(function: Function) -> bool {
    name_of_kernel(function).is_some()
}

pub fn is_body_of(body: Function, kernel: Function) -> bool {
    name_of_kernel(body).is_some_and(|name| name == kernel.name())
}

/// A kernel's parameter.
pub struct Parameter<'c> {
    pub value: Value<'c>,
    /// What it points into. One that is passed by value is private.
    pub space: Space,
}

/// None for a function that is not a kernel of OpenCL C.
pub fn parameters(kernel: Function) -> Option<Vec<Parameter>> {
    let spaces = kernel.attachment("kernel_arg_addr_space")?.operands();
    if is_kernel_body(kernel) || spaces.len() != kernel.parameters().count() {
        return None;
    }
    let mut parameters = Vec::new();
    for (value, number) in kernel.parameters().zip(spaces) {
        // The metadata has SPIR's numbers on every target.
        let space = match number.as_int()? {
            0 => Space::Private,
            2 => Space::Constant,
            3 => Space::Local,
            _ => Space::Global,
        };
        parameters.push(Parameter { value, space });
    }
    Some(parameters)
}

/// A symbol as its author knows it: `kernel blur`, or `Tree::depth(int)`.
pub fn describe(symbol: Symbol) -> String {
    let function = symbol.as_function();
    match function.and_then(name_of_kernel) {
        Some(name) => format!("kernel {name}"),
        None if function.and_then(parameters).is_some() => format!("kernel {}", symbol.name()),
        None => display_symbol(&symbol.name()),
    }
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
