//! The passes, and what they share. No pass imports another, except that `pocl-link` ends with
//! [`builtins::gpu`], for what its libraries leave undefined.

pub mod autoupgrade;
pub mod builtins;
mod calls;
pub mod cg_order;
pub mod cmcl;
mod error;
pub mod extract_kernel;
pub mod link;
mod module_flags;
mod options;
mod repairs;
pub mod split_globals;
mod subset;

use std::ffi::CStr;
use std::sync::Arc;

use inkwell::module::Module;

pub use error::{Error, Result};
pub use options::{Kind, Options, Setting};

use crate::llvm::{self, Function, Location, Severity, Target, Value};

/// A pass as users name and configure it.
pub struct PassInfo {
    pub name: &'static CStr,
    pub options: &'static [(&'static str, Kind)],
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

    /// Whether the pass would replace the calls to `declaration`, so that no library needs to define it.
    fn replaces(&self, _declaration: Function, _run: &Run) -> bool {
        false
    }

    /// Whether the pass leaves work to a kernel library that is still to be linked, and does it otherwise.
    fn defers_to_library(&self) -> bool {
        false
    }

    /// Whether the user gave the pass a kernel library to link.
    fn links_library(&self) -> bool {
        false
    }
}

/// One run of a pass on a module.
pub struct Run<'a, 'c> {
    pub name: &'static CStr,
    pub module: &'a Module<'c>,
    pub target: Target<'a>,
    /// The plugin's passes that follow in this pipeline.
    pub later: &'a [Arc<dyn Pass>],
    /// Whether a kernel library of the user's is still to be linked.
    pub library_pending: bool,
}

impl Run<'_, '_> {
    pub fn warn(&self, message: &str, at: Option<Value>) {
        let text = format!("{}: {message}", self.name.to_string_lossy());
        llvm::diagnose(self.module, Severity::Warning, &text, at.and_then(Location::of).as_ref());
    }
}
