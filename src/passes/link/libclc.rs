//! The library that a GPU target links when the user names none.

use std::path::{Path, PathBuf};

use super::address_casts;
use crate::llvm::{Family, ModuleExt, Target};
use crate::passes::{Result, Run};
use crate::signature::{names, split_symbol};

/// Where Debian, Fedora, Arch and LLVM's own build put libclc.
const FOLDERS: [&str; 5] =
    ["/usr/lib/clc", "/usr/lib64/clc", "/usr/share/clc", "/usr/local/lib/clc", "/usr/local/share/clc"];

/// None if the target has no libclc, or the module calls no builtin.
pub fn library_for(run: &Run) -> Result<Option<PathBuf>> {
    let mut needed =
        run.module.functions().filter(|function| function.is_declaration() && function.is_used());
    let Some(file) = file_name(run.target) else { return Ok(None) };
    let is_in_libclc =
        |symbol: &str| names::is_builtin(split_symbol(symbol).0) && !address_casts::is_cast(symbol);
    if !needed.any(|function| is_in_libclc(&function.name())) {
        return Ok(None);
    }
    let found = FOLDERS.iter().map(|folder| Path::new(folder).join(&file)).find(|path| path.exists());
    found.map(Some).ok_or_else(|| format!("found no {file} in {}; {}", FOLDERS.join(", "), advice()).into())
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

fn file_name(target: Target) -> Option<String> {
    Some(match (target.family, target.architecture, target.system) {
        (Family::Nvptx, architecture, _) => format!("{architecture}--nvidiacl.bc"),
        (Family::Amdgpu, "r600", _) => "cypress-r600--.bc".to_owned(),
        (Family::Amdgpu, _, "amdhsa") => "amdgcn-amd-amdhsa.bc".to_owned(),
        (Family::Amdgpu, _, "mesa3d") => "tahiti-amdgcn-mesa-mesa3d.bc".to_owned(),
        (Family::Amdgpu, _, _) => "tahiti-amdgcn--.bc".to_owned(),
        (Family::Cpu | Family::Spir, _, _) => return None,
    })
}
