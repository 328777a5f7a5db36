//! The `llvm.legacy.*` functions, which carry through LLVM's parser what its syntax can no longer express.
//!
//! ```text
//! free i8* %p          call void @llvm.legacy.instruction.free(ptr %p)
//! ```
//!
//! The pass lowers the calls once the module is parsed, and its target is known.

/// LLVM's parser knows no intrinsic with this prefix, and so leaves such a function as it is.
pub const LEGACY_PREFIX: &str = "llvm.legacy.";

pub const MALLOC: &str = "@llvm.legacy.instruction.malloc";
pub const FREE: &str = "@llvm.legacy.instruction.free";
pub const UNWIND: &str = "@llvm.legacy.instruction.unwind";

/// A function that stands for a removed instruction.
pub struct Placeholder {
    pub name: &'static str,
    pub declaration: &'static str,
}

pub const PLACEHOLDERS: [Placeholder; 3] = [
    Placeholder { name: MALLOC, declaration: "declare ptr @llvm.legacy.instruction.malloc(ptr, i32, i32)" },
    Placeholder { name: FREE, declaration: "declare void @llvm.legacy.instruction.free(ptr)" },
    Placeholder { name: UNWIND, declaration: "declare void @llvm.legacy.instruction.unwind()" },
];
