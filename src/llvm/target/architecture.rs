//! The parts of a triple that the passes tell apart.

/// The kind of device, which decides who supplies the builtins.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Family {
    /// Also a module with no triple, which tools compile for the host.
    Cpu,
    /// SPIR and SPIR-V.
    Spir,
    Nvptx,
    Amdgpu,
}

/// An instruction set, of any width and byte order.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Architecture {
    X86,
    AArch64,
    /// Thumb too.
    Arm,
    RiscV,
    PowerPc,
    Mips,
    SystemZ,
    OtherCpu,
    /// LLVM IR that a translator turns into SPIR-V.
    Spir,
    /// LLVM's own back end for SPIR-V.
    SpirV,
    Nvptx,
    Amdgcn,
    R600,
    /// The module has no triple, or one that LLVM does not know.
    Unknown,
}

impl Architecture {
    /// `name` is what `Triple::getArchTypeName` gives.
    pub(super) fn from_name(name: &str) -> Self {
        match name {
            "i386" | "x86_64" => Self::X86,
            "aarch64" | "aarch64_be" | "aarch64_32" => Self::AArch64,
            "arm" | "armeb" | "thumb" | "thumbeb" => Self::Arm,
            "riscv32" | "riscv64" | "riscv32be" | "riscv64be" => Self::RiscV,
            "powerpc" | "powerpcle" | "powerpc64" | "powerpc64le" => Self::PowerPc,
            "mips" | "mipsel" | "mips64" | "mips64el" => Self::Mips,
            "s390x" => Self::SystemZ,
            "spir" | "spir64" => Self::Spir,
            "spirv" | "spirv32" | "spirv64" => Self::SpirV,
            "nvptx" | "nvptx64" => Self::Nvptx,
            "amdgcn" => Self::Amdgcn,
            "r600" => Self::R600,
            "unknown" => Self::Unknown,
            _ => Self::OtherCpu,
        }
    }

    pub fn family(self) -> Family {
        match self {
            Self::Spir | Self::SpirV => Family::Spir,
            Self::Nvptx => Family::Nvptx,
            Self::Amdgcn | Self::R600 => Family::Amdgpu,
            _ => Family::Cpu,
        }
    }
}

/// A triple's operating system.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum System {
    Linux,
    Windows,
    AmdHsa,
    Mesa,
    Other,
    Unknown,
}

impl System {
    /// `name` is what `Triple::getOSTypeName` gives.
    pub(super) fn from_name(name: &str) -> Self {
        match name {
            "linux" => Self::Linux,
            "windows" => Self::Windows,
            "amdhsa" => Self::AmdHsa,
            "mesa3d" => Self::Mesa,
            "unknown" => Self::Unknown,
            _ => Self::Other,
        }
    }
}
