//! The library that a GPU target links when the user names none.

use std::path::{Path, PathBuf};

use super::address_casts;
use crate::builtins::catalogue;
use crate::builtins::gpu;
use crate::llvm::{Architecture, ModuleExt, System, Target};
use crate::pass_api::{Result, Run};
use crate::signature::{Signature, split_symbol};

/// Where Debian, Fedora, Arch and LLVM's own build put libclc.
const FOLDERS: [&str; 5] =
    ["/usr/lib/clc", "/usr/lib64/clc", "/usr/share/clc", "/usr/local/lib/clc", "/usr/local/share/clc"];
/// Names the one folder to search instead, for a machine with several LLVMs.
const FOLDER_VARIABLE: &str = "OCL_PASSES_LIBCLC_DIR";

/// None if the target has no libclc, or the module calls no builtin.
pub fn library_for(run: &Run) -> Result<Option<PathBuf>> {
    let mut needed =
        run.module.functions().filter(|function| function.is_declaration() && function.is_used());
    let files = file_names(run.target);
    let is_in_libclc = |symbol: &str| {
        catalogue::is_builtin(split_symbol(symbol).0)
            && !address_casts::is_cast(symbol)
            && !is_passed_over(symbol, run.target)
    };
    if files.is_empty() || !needed.any(|function| is_in_libclc(&function.name())) {
        return Ok(None);
    }
    let folders =
        std::env::var(FOLDER_VARIABLE).map_or(FOLDERS.map(str::to_owned).to_vec(), |folder| vec![folder]);
    let mut paths =
        folders.iter().flat_map(|folder| files.iter().map(move |file| Path::new(folder).join(file)));
    let found = paths.find(|path| path.exists());
    found
        .map(Some)
        .ok_or_else(|| format!("found no {} in {}; {}", files[0], folders.join(", "), advice()).into())
}

/// libclc's work-item functions know one kind of launch, and its barriers order too little.
pub fn is_passed_over(symbol: &str, target: Target) -> bool {
    split_symbol(symbol).0 == "printf"
        || Signature::demangle(symbol).is_some_and(|it| gpu::defines(&it, target))
}

/// What to do about a library at `path` that cannot be read.
pub fn advice_for(path: &Path) -> Option<String> {
    FOLDERS.iter().any(|folder| path.starts_with(folder)).then(advice)
}

fn advice() -> String {
    format!(
        "install libclc for this LLVM (Debian: libclc-{}), or name a library with lib=",
        env!("OCL_LLVM_MAJOR")
    )
}

/// Today's name comes first.
fn file_names(target: Target) -> &'static [&'static str] {
    match (target.architecture, target.system) {
        (Architecture::Nvptx, _) if target.architecture_name == "nvptx" => &["nvptx--nvidiacl.bc"],
        (Architecture::Nvptx, _) => &["nvptx64--nvidiacl.bc"],
        (Architecture::R600, _) => &["cypress-r600--.bc"],
        (Architecture::Amdgcn, System::AmdHsa) => &["amdgcn-amd-amdhsa.bc", "amdgcn--amdhsa.bc"],
        (Architecture::Amdgcn, System::Mesa) => &["tahiti-amdgcn-mesa-mesa3d.bc"],
        (Architecture::Amdgcn, _) => &["tahiti-amdgcn--.bc"],
        _ => &[],
    }
}
