//! The machine that a module is meant for.

use inkwell::OptimizationLevel;
use inkwell::llvm_sys::target::{LLVMABIAlignmentOfType, LLVMABISizeOfType, LLVMByteOrdering};
use inkwell::module::Module;
use inkwell::targets::{CodeModel, RelocMode, TargetMachine, TargetTriple};

use super::architecture::{Architecture, Family, System};
use crate::llvm::handle::{DataLayout, ModuleHandle};
use crate::llvm::ir::check::assert_valid;
use crate::llvm::{Function, Type, c_api, ffi};

/// A module's triple and data layout.
#[derive(Clone, Copy)]
pub struct Target<'m> {
    pub family: Family,
    pub architecture: Architecture,
    pub system: System,
    /// LLVM's canonical names, such as `x86_64` and `linux`, or `unknown`. They serve messages, and the
    /// comparison of two triples.
    pub architecture_name: &'static str,
    pub system_name: &'static str,
    pub alloca_address_space: u32,
    layout: DataLayout<'m>,
}

impl<'m> Target<'m> {
    pub fn of(module: &'m Module) -> Self {
        let module = ModuleHandle::of(module);
        let parts = ffi::ocl_triple_parts(module);
        let text = |name: ffi::Bytes<'static>| str::from_utf8(name.as_slice()).unwrap_or("unknown");
        let (architecture_name, system_name) = (text(parts.architecture), text(parts.system));
        let architecture = Architecture::from_name(architecture_name);
        Self {
            family: architecture.family(),
            architecture,
            system: System::from_name(system_name),
            architecture_name,
            system_name,
            alloca_address_space: ffi::ocl_alloca_address_space(module),
            layout: c_api::LLVMGetModuleDataLayout(module),
        }
    }

    pub fn is_little_endian(self) -> bool {
        c_api::LLVMByteOrder(self.layout) == LLVMByteOrdering::LLVMLittleEndian
    }

    pub fn pointer_bits(self) -> u32 {
        8 * c_api::LLVMPointerSize(self.layout)
    }

    /// False for an opaque struct or a scalable vector, for example.
    pub fn has_fixed_size(self, ty: Type) -> bool {
        ffi::ocl_has_fixed_size(self.layout, ty)
    }

    /// The bytes from one array element of type `ty` to the next.
    pub fn size_of(self, ty: Type) -> u64 {
        assert_valid(self.has_fixed_size(ty), "type to take the size of", &[ty]);
        // SAFETY: the type has a fixed size.
        unsafe { LLVMABISizeOfType(self.layout.0, ty.0) }
    }

    pub fn alignment_of(self, ty: Type) -> u32 {
        assert_valid(ty.is_sized(), "type to take the alignment of", &[ty]);
        // SAFETY: the type has a size.
        unsafe { LLVMABIAlignmentOfType(self.layout.0, ty.0) }
    }
}

/// The processor for which the host compiles a function that names none, as `target-cpu` and `target-features`
/// would spell it. What the host does not say is empty.
#[derive(Clone, Default)]
pub struct Processor {
    pub name: String,
    pub features: String,
}

/// The host's back end for `triple`, if it has one.
pub(in crate::llvm) fn target_machine(triple: &TargetTriple) -> Option<TargetMachine> {
    let back_end = inkwell::targets::Target::from_triple(triple).ok()?;
    back_end.create_target_machine(
        triple,
        "",
        "",
        OptimizationLevel::Default,
        RelocMode::Default,
        CodeModel::Default,
    )
}

impl Function<'_> {
    /// How wide the vectorisers will make this function's vectors, or 0 if they will make none.
    pub fn vector_register_bits(self) -> u32 {
        let Some(machine) = target_machine(&self.module().get_triple()) else { return 0 };
        // SAFETY: `machine` outlives the call.
        unsafe { ffi::ocl_vector_register_bits(machine.as_mut_ptr(), self) }
    }
}
