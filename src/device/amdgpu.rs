//! How a kernel for AMDGPU is launched, which decides where it finds its sizes and offsets.

use inkwell::module::Module;

use crate::llvm::{MODULE_FLAGS, ModuleExt, Node, System, Target, back_ends};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Launch {
    /// Code object version 5 and later.
    Hsa,
    HsaBeforeV5,
    Mesa,
}

impl Launch {
    pub fn of(module: &Module) -> Self {
        match Target::of(module).system {
            System::Mesa => Self::Mesa,
            _ if code_object_version(module) >= 500 => Self::Hsa,
            _ => Self::HsaBeforeV5,
        }
    }
}

/// Times 100, as in the module's flag.
fn code_object_version(module: &Module) -> u64 {
    let (flag, default) = back_ends::amdgpu_code_object_version();
    let value = |node: Node| match node.operands()[..] {
        [_, key, value] if key.as_string() == Some(flag.as_bytes()) => value.as_int(),
        _ => None,
    };
    module.named_metadata(MODULE_FLAGS).into_iter().find_map(value).unwrap_or(default)
}
