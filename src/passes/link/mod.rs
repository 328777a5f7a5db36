//! `pocl-link` links just what a module reaches from kernel libraries.
//!
//!     opt -passes='pocl-link<lib=first.bc;lib=second.ll>'
//!
//! A library is used one symbol at a time, as a [`piece`] that the [`cache`] keeps, so a link costs
//! what the module uses and not what the library holds. [`plan`] finds and checks every piece
//! without touching the module, and only then does [`merge`] change it.

mod address_casts;
mod cache;
mod compatibility;
mod conventions;
mod generic_pointers;
mod libclc;
mod library;
mod merge;
mod metadata;
mod missing;
mod piece;
mod plan;
mod printf;
mod processor;
mod uses;

use std::path::PathBuf;

use wildmatch::WildMatch;

use crate::builtins::gpu;
use crate::builtins::printf::unmangle_printf;
use crate::device::kernels::is_device_code;
use crate::llvm::{Family, back_ends};
use crate::pass_api::{OptionKind, Pass, PassInfo, Result, Role, Run};
use crate::repairs;
use library::Library;
use plan::Plan;

pub const INFO: PassInfo = PassInfo {
    name: c"pocl-link",
    options: &[
        ("lib", OptionKind::Paths),
        ("aux", OptionKind::Texts),
        ("allow-undefined", OptionKind::Texts),
        ("device-printf", OptionKind::Flag),
        ("no-cache", OptionKind::Flag),
    ],
    build: |options| {
        Ok(Box::new(Link {
            libraries: options.paths("lib").to_vec(),
            aux: options.texts("aux").to_vec(),
            allow_undefined: options
                .texts("allow-undefined")
                .iter()
                .map(|glob| WildMatch::new(glob))
                .collect(),
            device_printf: options.flag("device-printf"),
            use_cache: !options.flag("no-cache"),
        }))
    },
};

/// PoCL puts this before the names of its builtins, to keep them apart from the C library's.
const POCL_PREFIX: &str = "_cl_";

struct Link {
    libraries: Vec<PathBuf>,
    aux: Vec<String>,
    allow_undefined: Vec<WildMatch>,
    device_printf: bool,
    use_cache: bool,
}

impl Pass for Link {
    fn run(&self, run: &Run) -> Result<bool> {
        let default = if self.libraries.is_empty() { libclc::library_for(run)? } else { None };
        let open = |path: &PathBuf| Library::open(path, self.use_cache);
        let mut libraries = self.libraries.iter().chain(&default).map(open).collect::<Result<Vec<_>>>()?;
        let is_opencl = is_device_code(run.module);
        let mut changed = self.device_printf && unmangle_printf(run.module);
        if default.is_some() && run.target.family == Family::Amdgpu && back_ends::libclc_is_incomplete() {
            changed |= generic_pointers::forward_to_private(run);
        }
        let plan = Plan::make(self, run, &mut libraries)?;

        if matches!(run.target.family, Family::Nvptx | Family::Amdgpu) {
            processor::adopt(run.module, &plan);
        }
        changed |= merge::merge(run.module, plan)?;
        changed |= conventions::name_unnamed_functions(run.module);
        changed |= run.target.family != Family::Spir && conventions::replace_spir_convention(run.module);
        changed |= conventions::match_calls_to_callees(run.module);
        changed |= printf::remove_marker_call(run.module);
        changed |= is_opencl && repairs::apply(run)?;
        changed |= self.device_printf && printf::rename(run.module);
        changed |= gpu::supply(run)?;
        // After the repairs, because inlining would spread a false `noalias`.
        changed |= address_casts::resolve(run)?;
        Ok(changed)
    }

    fn role(&self) -> Role {
        Role { links_library: !self.libraries.is_empty(), exports: self.aux.clone(), ..Role::default() }
    }
}
