//! Moves the properties of each kernel from SPIR's list, `!opencl.kernels`, to attachments on the kernel.
//!
//! ```text
//! !opencl.kernels = !{!0}
//! !0 = !{ptr @k, !1}
//! !1 = !{!"reqd_work_group_size", i32 8, i32 1, i32 1}
//! ```
//!
//! becomes
//!
//! ```text
//! define spir_kernel void @k(...) !reqd_work_group_size !0
//! !0 = !{i32 8, i32 1, i32 1}
//! ```

use inkwell::module::Module;

use crate::device::kernels::SPIR_KERNELS;
use crate::llvm::{Function, ModuleExt, Node, legacy};

/// Kinds of attachment that mean something else to LLVM, and that the verifier checks.
const RESERVED_KINDS: [&str; 3] = ["dbg", "prof", "kcfi_type"];

/// Returns whether the module changed, which shows that it is from the SPIR era.
pub fn attach_to_kernels(module: &Module) -> bool {
    let entries = module.named_metadata(SPIR_KERNELS);
    let mut kept_entries = Vec::new();
    for entry in &entries {
        let operands = entry.operands();
        let Some((&kernel_node, properties)) = operands.split_first() else { continue };
        let Some(kernel) = kernel_node.as_constant().and_then(|constant| constant.as_function()) else {
            continue;
        };
        for &property in properties {
            attach_property(kernel, property);
        }
        // Without a kernel's calling convention, only the list marks the function as a kernel. Giving it
        // that convention could change its ABI, so it stays on the list.
        if !kernel.convention().is_kernel() {
            kept_entries.push(Node::tuple(module.get_context(), &[kernel_node]));
        }
    }
    let changed = kept_entries != entries;
    if changed {
        module.set_named_metadata(SPIR_KERNELS, &kept_entries);
    }
    changed
}

/// A property is a string that names its kind, followed by its values.
fn attach_property<'c>(kernel: Function<'c>, property: Node<'c>) {
    let operands = property.operands();
    let Some((kind, values)) = operands.split_first() else { return };
    let Some(Ok(kind)) = kind.as_string().map(str::from_utf8) else { return };
    if !RESERVED_KINDS.contains(&kind) && kernel.attachment(kind).is_none() {
        legacy::add_attachment(kernel.symbol(), kind, values);
    }
}
