//! The steps that upgrade one module: the host's own, or one that was read from a file.

use super::origin::Origin;
use super::reporter::Reporter;
use super::{exceptions, globals, intrinsics, spir};
use crate::llvm::Family;
use crate::pass_api::{Result, Run};

/// Upgrades `run.module`, and returns whether it changed.
///
/// `origin` is the file that the module was read from, unless it is the host's. `family` is that of the
/// target that the code will be compiled for, which may differ from the file's own.
pub fn upgrade_module(run: &Run, origin: Option<&Origin>, family: Family) -> Result<bool> {
    let reporter = Reporter { run, origin };
    let legacy_intrinsics = intrinsics::recognise(run.module, &reporter)?;

    // The landing pads take their clauses from calls to `llvm.eh.selector`, which lowering removes.
    let exception_slots = exceptions::add_landing_pads(run.module, &legacy_intrinsics, &reporter)?;
    let mut changed = !exception_slots.is_empty();
    changed |= intrinsics::lower(run, &legacy_intrinsics, &exception_slots)?;
    changed |= globals::upgrade(run.module);
    changed |= spir::upgrade(run.module, family);
    Ok(changed)
}
