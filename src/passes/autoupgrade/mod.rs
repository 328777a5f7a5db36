//! `autoupgrade`: legacy intrinsics, exception handling and SPIR-era names become today's IR.
//!
//! ```text
//! %old = call i32 @llvm.atomic.las.i32(ptr %p, i32 1)    %old = atomicrmw add ptr %p, i32 1 seq_cst
//! ```
//!
//! `opt -passes=autoupgrade` upgrades the module, by the steps in [`upgrade`].
//! `opt -passes='autoupgrade<file=old.ll>'` also takes a file that the host would refuse or misread:
//! [`mod@file`] reads it and upgrades it by the same steps, and [`merge`] adds it to the module.

mod exception_slot;
mod exceptions;
mod file;
mod globals;
mod intrinsics;
mod merge;
mod origin;
mod reporter;
mod spir;
mod symbol_resolution;
mod text;
mod upgrade;

use std::path::PathBuf;

use crate::pass_api::{OptionKind, Pass, PassInfo, Result, Run};
use upgrade::upgrade_module;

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
        // The file is loaded first, so that an error in it leaves the module as it was.
        let loaded = match &self.file {
            Some(path) => file::load(run, path)?,
            None => None,
        };
        let mut changed = upgrade_module(run, None, run.target.family)?;
        if let Some(loaded) = loaded {
            merge::merge(run, loaded)?;
            changed = true;
        }
        Ok(changed)
    }
}
