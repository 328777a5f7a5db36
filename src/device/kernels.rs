//! Kernels and their parameters.
//!
//! A kernel has one IR parameter for each of its source's, on every target. From LLVM 21 on, clang puts its
//! code in a second function, its body, which other kernels call. That one has the target's C convention,
//! which may split or coerce a parameter, although it carries a copy of the kernel's metadata.

use std::collections::HashSet;

use inkwell::module::Module;

use crate::llvm::{Function, ModuleExt, Node, Symbol, SymbolKind, Value};
use crate::signature::{Space, display_symbol, split_symbol};

const NVVM_ANNOTATIONS: &str = "nvvm.annotations";
pub const SPIR_KERNELS: &str = "opencl.kernels";
/// Named metadata that marks kernels, beside their calling conventions.
pub const KERNEL_LISTS: [&str; 2] = [NVVM_ANNOTATIONS, SPIR_KERNELS];

/// The defined kernels, in module order.
pub fn kernels<'c>(module: &Module<'c>) -> Vec<Function<'c>> {
    let mut listed = annotated_kernels(module);
    listed.extend(module.named_metadata(SPIR_KERNELS).into_iter().filter_map(annotated_function));
    let is_kernel = |function: &Function<'c>| function.convention().is_kernel() || listed.contains(function);
    module.definitions().filter(is_kernel).collect()
}

/// Those that NVPTX's metadata marks.
pub fn annotated_kernels<'c>(module: &Module<'c>) -> HashSet<Function<'c>> {
    // `nvvm.annotations` has other nodes too. A kernel's is `!{ptr @name, !"kernel", i32 1}`.
    let mut nodes = module.named_metadata(NVVM_ANNOTATIONS);
    nodes.retain(|node| node.operands().iter().any(|operand| operand.as_string() == Some(b"kernel")));
    nodes.into_iter().filter_map(annotated_function).collect()
}

/// The function that is the first operand of `node`.
fn annotated_function(node: Node) -> Option<Function> {
    node.operands().first()?.as_constant()?.as_function()
}

/// What clang puts before a kernel's name to name its body.
pub const CLANG_BODY_PREFIX: &str = "__clang_ocl_kern_imp_";
/// The same for `pocl-link`, which names the bodies that the SPIR-V translator leaves unnamed.
pub const SPIRV_BODY_PREFIX: &str = "_spirv_wrapped_";

/// The name of the kernel whose body this is, or `None` for any other function.
fn name_of_kernel(body: Function) -> Option<String> {
    let symbol = body.name();
    let (body_name, _) = split_symbol(&symbol);
    let name =
        body_name.strip_prefix(CLANG_BODY_PREFIX).or_else(|| body_name.strip_prefix(SPIRV_BODY_PREFIX))?;
    // The copies that LLVM makes of a function have a suffix after a dot.
    let without_suffix = name.split('.').next()?;
    Some(without_suffix.to_owned())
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
    /// The address space that it points into. It is private for a parameter that is passed by value.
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

/// One of clang's lists with a string for each parameter, such as `kernel_arg_base_type`. Empty if it is absent.
pub fn parameter_strings(kernel: Function, list: &str) -> Vec<String> {
    let entries = kernel.attachment(list).map(Node::operands).unwrap_or_default();
    entries
        .iter()
        .map(|entry| String::from_utf8_lossy(entry.as_string().unwrap_or_default()).into_owned())
        .collect()
}

/// The constants of an attribute such as `reqd_work_group_size`. Empty if the kernel lacks it.
pub fn attribute_numbers(kernel: Function, name: &str) -> Vec<u64> {
    let entries = kernel.attachment(name).map(Node::operands).unwrap_or_default();
    entries.into_iter().filter_map(Node::as_int).collect()
}

/// A symbol as its source names it, for messages: `kernel blur`, or `Tree::depth(int)`.
pub fn describe(symbol: Symbol) -> String {
    if let Some(function) = symbol.as_function() {
        if let Some(kernel_name) = name_of_kernel(function) {
            return format!("kernel {kernel_name}");
        }
        if parameters(function).is_some() {
            return format!("kernel {}", function.name());
        }
    }
    display_symbol(&symbol.name())
}

/// Whether this is a variable in OpenCL's `local` memory.
pub fn is_work_group_variable(symbol: Symbol) -> bool {
    if symbol.kind() != SymbolKind::Variable {
        return false;
    }
    match symbol.ty().address_space() {
        Some(3) => true,
        // A CPU has only this address space. There, `local` variables are the internal ones that are `undef`.
        Some(0) => symbol.is_local() && symbol.operand(0).is_some_and(Value::is_undefined),
        _ => false,
    }
}
