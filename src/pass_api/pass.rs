//! The interface between a pass and the pipeline.

use std::ffi::CStr;

use super::error::Result;
use super::options::{OptionKind, Options};
use super::run::{CallFilter, Run};

/// A pass as users name and configure it.
pub struct PassInfo {
    pub name: &'static CStr,
    pub options: &'static [(&'static str, OptionKind)],
    pub build: fn(&Options) -> Result<Box<dyn Pass>>,
}

impl PassInfo {
    pub fn name(&self) -> &'static str {
        self.name.to_str().expect("pass names are ASCII")
    }
}

pub trait Pass: Send + Sync {
    /// Returns whether the module changed.
    fn run(&self, run: &Run) -> Result<bool>;

    /// Comes just before [`Self::run`], which sees any new data layout. Returns whether the module changed.
    fn prepare(&self, _: &Run) -> Result<bool> {
        Ok(false)
    }

    /// Refuses a target before any pass has run, since an earlier one might fail for a lesser reason.
    fn check_target(&self, _: &Run) -> Result<()> {
        Ok(())
    }

    /// Refuses code once the start stage is done, so that it does not matter what LLVM's optimisations remove.
    fn check_source(&self, _: &Run) -> Result<()> {
        Ok(())
    }

    fn role(&self) -> Role {
        Role::default()
    }
}

/// What the pipeline must know of a pass in order to give each one its [`Plan`](super::Plan).
#[derive(Clone, Default)]
pub struct Role {
    /// The user gave the pass a kernel library to link.
    pub links_library: bool,
    /// The pass leaves some work to a kernel library, and must run again for what the library lacks.
    pub defers_to_library: bool,
    /// The pass can divide its work between [`Phase`](super::Phase)s.
    pub splits_around_middle: bool,
    /// The pass belongs to the middle stage, even where a pipeline string names it.
    pub is_middle: bool,
    /// The declarations whose calls the pass replaces, so that no library needs to define them.
    pub replaces: Option<CallFilter>,
    /// The pass supplies the builtins that belong to a runtime.
    pub is_runtime: bool,
    /// The pass can start by [internalising](super::Plan::internalizes).
    pub can_internalize: bool,
    /// The user told the pass that no other module refers to this one, except to its kernels and `exports`.
    pub is_whole_program: bool,
    /// The symbols that the user asked the pass to keep visible.
    pub exports: Vec<String>,
}
