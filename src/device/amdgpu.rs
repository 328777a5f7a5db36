//! How a kernel for AMDGPU is launched, which decides where it finds its sizes and offsets.

use inkwell::module::Module;

use crate::llvm::{MODULE_FLAGS, ModuleExt, System, Target, back_ends};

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

/// The version as the module flag has it, which is 500 for version 5. Without the flag, LLVM's default.
fn code_object_version(module: &Module) -> u64 {
    let (flag_name, default_version) = back_ends::amdgpu_code_object_version();
    for flag in module.named_metadata(MODULE_FLAGS) {
        if let [_behaviour, key, value] = flag.operands()[..]
            && key.as_string() == Some(flag_name.as_bytes())
            && let Some(version) = value.as_int()
        {
            return version;
        }
    }
    default_version
}
