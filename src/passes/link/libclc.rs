//! Finds libclc, the library that a GPU target links when the user names none.

use std::path::{Path, PathBuf};

use super::address_casts;
use crate::builtins::catalogue;
use crate::builtins::gpu;
use crate::llvm::{Architecture, Function, ModuleExt, System, Target};
use crate::pass_api::{Result, Run};
use crate::signature::{Signature, split_symbol};

/// Where Debian, Fedora, Arch and LLVM's own build put libclc.
const FOLDERS: [&str; 5] =
    ["/usr/lib/clc", "/usr/lib64/clc", "/usr/share/clc", "/usr/local/lib/clc", "/usr/local/share/clc"];
/// Names the one folder to search instead, for a machine with several LLVMs.
const FOLDER_VARIABLE: &str = "OCL_PASSES_LIBCLC_DIR";

/// The path of the target's libclc. `None` if the target has no libclc, or the module needs nothing from it.
pub fn library_for(run: &Run) -> Result<Option<PathBuf>> {
    let files = file_names(run.target);
    if files.is_empty() || !run.module.functions().any(|function| is_needed_from_libclc(function, run.target))
    {
        return Ok(None);
    }
    let folders = match std::env::var(FOLDER_VARIABLE) {
        Ok(folder) => vec![folder],
        Err(_) => FOLDERS.map(str::to_owned).to_vec(),
    };
    for folder in &folders {
        for file in files {
            let path = Path::new(folder).join(file);
            if path.exists() {
                return Ok(Some(path));
            }
        }
    }
    Err(format!("found no {} in {}; {}", files[0], folders.join(", "), installation_advice()).into())
}

fn is_needed_from_libclc(function: Function, target: Target) -> bool {
    if !function.is_declaration() || !function.is_used() {
        return false;
    }
    let symbol = function.name();
    let (name, _) = split_symbol(&symbol);
    catalogue::is_builtin(name) && !address_casts::is_cast(&symbol) && !is_overridden(&symbol, target)
}

/// Whether the plugin's own definition of `symbol` is used in place of libclc's. libclc's work-item
/// functions support only one kind of launch, and its barriers order memory less than OpenCL requires.
pub fn is_overridden(symbol: &str, target: Target) -> bool {
    let (name, _) = split_symbol(symbol);
    name == "printf" || Signature::demangle(symbol).is_some_and(|signature| gpu::defines(&signature, target))
}

/// Whether `path` is in a folder where packages install libclc.
pub fn is_system_copy(path: &Path) -> bool {
    FOLDERS.iter().any(|folder| path.starts_with(folder))
}

pub fn installation_advice() -> String {
    let major = env!("OCL_LLVM_MAJOR");
    format!("install libclc for this LLVM (Debian: libclc-{major}), or name a library with lib=")
}

/// The names that libclc's releases have given to the target's file, the newest first.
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
