//! `pocl-link` links just what a module reaches from kernel libraries.
//!
//!     opt -passes='pocl-link<lib=first.bc;lib=second.ll>'
//!
//! Throughout this folder, the *program* is the module that the pass runs on, and a *[piece]* is a small
//! module that holds one definition of a library. The [`cache`] keeps pieces on disk, so a link costs what
//! the program uses and not what the library holds.
//!
//! A link has two steps. [`resolve`] finds and checks every piece, and gives a [`plan`]. Only if that
//! succeeds does [`merge`] move the pieces into the program.

mod adapters;
mod address_casts;
mod cache;
mod compatibility;
mod conventions;
mod externals;
mod generic_pointers;
mod libclc;
mod library;
mod merge;
mod metadata;
mod options;
mod piece;
mod plan;
mod pocl_names;
mod printf;
mod resolve;
mod subtarget;
mod suggestions;
mod undefined;
mod unnamed_functions;
mod uses;

use crate::builtins::gpu;
use crate::builtins::printf::unmangle_printf;
use crate::device::producer::Producer;
use crate::llvm::{Family, back_ends};
use crate::pass_api::{Pass, PassInfo, Result, Role, Run};
use crate::{import, repairs};
use library::Library;
use options::LinkOptions;

pub const INFO: PassInfo = PassInfo {
    name: c"pocl-link",
    options: LinkOptions::KEYS,
    build: |options| Ok(Box::new(Link { options: LinkOptions::new(options) })),
};

struct Link {
    options: LinkOptions,
}

impl Pass for Link {
    fn prepare(&self, run: &Run) -> Result<bool> {
        import::apply(run, run.plan.leaves_to_library || !self.options.libraries.is_empty())
    }

    fn run(&self, run: &Run) -> Result<bool> {
        let options = &self.options;
        let program = run.module;
        let family = run.target.family;

        let default_library = if options.libraries.is_empty() { libclc::library_for(run)? } else { None };
        let mut libraries = Vec::new();
        for path in options.libraries.iter().chain(&default_library) {
            libraries.push(Library::open(path, options.use_cache)?);
        }
        // Asked before the link, which brings in the libraries' OpenCL metadata.
        let is_opencl = Producer::of(program) == Producer::OpenCl;

        // Give declarations the names under which the libraries define them.
        let mut changed = false;
        if options.device_printf {
            changed |= unmangle_printf(program);
        }
        if default_library.is_some() && family == Family::Amdgpu && back_ends::libclc_is_incomplete() {
            changed |= generic_pointers::forward_to_private_overloads(run);
        }

        let plan = resolve::plan_link(run, options, &mut libraries)?;
        if matches!(family, Family::Nvptx | Family::Amdgpu) {
            subtarget::copy_from_program(program, &plan);
        }
        changed |= merge::merge(program, plan)?;

        // The rest treats the program's code and the libraries' alike.
        changed |= unnamed_functions::assign_names(program);
        if family != Family::Spir {
            changed |= conventions::replace_spir_convention(program);
        }
        changed |= conventions::match_calls_to_callees(program);
        changed |= printf::remove_marker_calls(program);
        if is_opencl {
            changed |= repairs::apply(run)?;
        }
        if options.device_printf {
            changed |= printf::rename_to_device_printf(program);
        }
        changed |= gpu::supply(run)?;
        // This inlines, so it follows the repairs: inlining would turn a false `noalias` into metadata.
        changed |= address_casts::lower_all(run)?;
        Ok(changed)
    }

    fn role(&self) -> Role {
        Role {
            links_library: !self.options.libraries.is_empty(),
            can_internalize: true,
            is_whole_program: self.options.is_whole_program,
            exports: self.options.aux.clone(),
            ..Role::default()
        }
    }
}
