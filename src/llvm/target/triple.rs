//! The machine that a module is meant for.

use std::ffi::CStr;

use inkwell::OptimizationLevel;
use inkwell::llvm_sys::core::{LLVMGetGlobalParent, LLVMGetTarget};
use inkwell::llvm_sys::target::*;
use inkwell::module::Module;
use inkwell::targets::{CodeModel, RelocMode, TargetMachine, TargetTriple};

use super::architecture::{Architecture, Family, System};
use crate::llvm::{Function, Type, ffi};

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
    layout: LLVMTargetDataRef,
    module: std::marker::PhantomData<&'m ()>,
}

impl<'m> Target<'m> {
    pub fn of(module: &'m Module) -> Self {
        let parts = unsafe { ffi::ocl_triple_parts(module.as_mut_ptr()) };
        let text = |name: ffi::Bytes<'static>| str::from_utf8(name.as_slice()).unwrap_or("unknown");
        let (architecture_name, system_name) = (text(parts.architecture), text(parts.system));
        let architecture = Architecture::from_name(architecture_name);
        Self {
            family: architecture.family(),
            architecture,
            system: System::from_name(system_name),
            architecture_name,
            system_name,
            alloca_address_space: unsafe { ffi::ocl_alloca_address_space(module.as_mut_ptr()) },
            layout: unsafe { LLVMGetModuleDataLayout(module.as_mut_ptr()) },
            module: std::marker::PhantomData,
        }
    }

    pub fn is_little_endian(self) -> bool {
        (unsafe { LLVMByteOrder(self.layout) }) == LLVMByteOrdering::LLVMLittleEndian
    }

    pub fn pointer_bits(self) -> u32 {
        8 * unsafe { LLVMPointerSize(self.layout) }
    }

    /// The bytes from one array element of type `ty` to the next.
    pub fn size_of(self, ty: Type) -> u64 {
        unsafe { LLVMABISizeOfType(self.layout, ty.0) }
    }

    pub fn alignment_of(self, ty: Type) -> u32 {
        unsafe { LLVMABIAlignmentOfType(self.layout, ty.0) }
    }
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
        let triple = unsafe { CStr::from_ptr(LLVMGetTarget(LLVMGetGlobalParent(self.value().0))) };
        let machine = target_machine(&TargetTriple::create(&triple.to_string_lossy()));
        machine.map_or(0, |machine| unsafe {
            ffi::ocl_vector_register_bits(machine.as_mut_ptr(), self.value().0)
        })
    }
}
