//! `autoupgrade`: legacy intrinsics, exception handling and SPIR-era names become today's IR.
//!
//! ```text
//! %old = call i32 @llvm.atomic.las.i32(ptr %p, i32 1)    %old = atomicrmw add ptr %p, i32 1 seq_cst
//! ```
//!
//! `opt -passes=autoupgrade` upgrades the module. `opt -passes='autoupgrade<file=old.ll>'` also
//! reads a file that the host would refuse or misread, upgrades it, and adds it to the module.

mod exceptions;
mod file;
mod intrinsics;
mod merge;
mod spir;
mod text;
mod variables;

use std::path::PathBuf;

use crate::llvm::{Family, Symbol, Value};
use crate::pass_api::{Error, OptionKind, Pass, PassInfo, Result, Run};

pub const INFO: PassInfo = PassInfo {
    name: c"autoupgrade",
    options: &[("file", OptionKind::Path)],
    build: |options| Ok(Box::new(AutoUpgrade { file: options.paths("file").first().cloned() })),
};

struct AutoUpgrade {
    file: Option<PathBuf>,
}

impl Pass for AutoUpgrade {
    fn run(&self, run: &Run) -> Result<bool> {
        let own = Upgrade { run, origin: None, family: run.target.family };
        let Some(path) = &self.file else { return own.perform() };
        // The file comes first, so that a fault in it leaves the module as it was.
        let addition = file::load(run, path)?;
        let changed = own.perform()?;
        Ok(addition.map(|addition| merge::merge(run, addition)).transpose()?.is_some() || changed)
    }
}

/// The upgrade of one module: the host's, or one read from a file.
struct Upgrade<'a, 'c> {
    run: &'a Run<'a, 'c>,
    origin: Option<&'a file::Origin>,
    /// Of the target that the code ends up compiled for.
    family: Family,
}

impl Upgrade<'_, '_> {
    /// Returns whether the module changed.
    fn perform(&self) -> Result<bool> {
        let legacy = intrinsics::recognise(self)?;
        let landings = exceptions::rebuild(self, &legacy)?;
        let lowered = intrinsics::lower(self.run, &legacy, &landings)?;
        Ok(lowered
            | !landings.is_empty()
            | variables::upgrade(self.run.module)
            | spir::upgrade(self.run.module, self.family))
    }

    /// Says where the file has `symbol`, if this is a file.
    fn about(&self, symbol: Symbol, message: &str) -> String {
        self.origin.map_or_else(|| message.to_owned(), |origin| origin.about(&symbol.raw_name(), message))
    }

    fn error(&self, symbol: Symbol, at: Option<Value>, message: &str) -> Error {
        let message = self.about(symbol, message);
        match at.filter(|_| self.origin.is_none()) {
            Some(instruction) => Error::at(instruction, message),
            None => message.into(),
        }
    }
}
