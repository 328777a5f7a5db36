//! `!opencl.kernels` lists each kernel with tagged nodes, which today are attached to it.

use inkwell::module::Module;

use crate::device::kernels::SPIR_KERNELS;
use crate::llvm::{ModuleExt, Node, legacy};

/// Attachments that mean something else to LLVM.
const RESERVED: [&str; 3] = ["dbg", "prof", "kcfi_type"];

/// Returns whether the module changed, which marks it as one from the SPIR era.
pub fn attach_to_kernels(module: &Module) -> bool {
    let (entries, mut remaining) = (module.named_metadata(SPIR_KERNELS), Vec::new());
    for entry in &entries {
        let operands = entry.operands();
        let Some(kernel) = operands.first().and_then(|first| first.as_constant()?.as_function()) else {
            continue;
        };
        for property in operands[1..].iter().map(|property| property.operands()) {
            let tag = property.first().and_then(|tag| str::from_utf8(tag.as_string()?).ok());
            if let Some(tag) = tag.filter(|tag| !RESERVED.contains(tag) && kernel.attachment(tag).is_none()) {
                legacy::add_attachment(kernel.symbol(), tag, &property[1..]);
            }
        }
        // Nothing else would say that this is a kernel, and another convention could change its ABI.
        if !kernel.convention().is_kernel() {
            remaining.push(Node::tuple(module.get_context(), &operands[..1]));
        }
    }
    let changed = remaining != entries;
    if changed {
        module.set_named_metadata(SPIR_KERNELS, &remaining);
    }
    changed
}
