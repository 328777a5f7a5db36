//! What the host's pass manager runs.

use std::time::Instant;

use inkwell::module::Module;

use super::plan::Job;
use super::recovery::transform_or_empty;
use super::schedule::Slot;
use crate::device::kernels::is_device_code;
use crate::llvm::{self, Analyses, ModuleExt, Processor, Severity, Target};
use crate::pass_api::{PassInfo, Result, Run};

pub enum Step {
    Pass {
        info: &'static PassInfo,
        slot: Slot,
        processor: Processor,
        /// The step is part of a default pipeline, which C and C++ modules pass through too.
        skips_host_code: bool,
    },
    /// A mistake in the configuration. The host offers diagnostics only once there is a module.
    Refusal(String),
}

impl Step {
    /// Returns whether the module changed. Failures and panics become diagnostics.
    pub fn run(&self, module: &Module, analyses: Analyses) -> bool {
        let (info, slot, processor, skips_host_code) = match self {
            Self::Pass { info, slot, processor, skips_host_code } => {
                (info, slot, processor, *skips_host_code)
            }
            Self::Refusal(cause) => {
                llvm::diagnose(module, Severity::Error, cause, None);
                return false;
            }
        };
        // Clang goes on after an error, and the steps that follow would only add confusing ones.
        let module_address = module.as_mut_ptr() as usize;
        if slot.follows_failure(module_address) {
            return false;
        }

        let started = Instant::now();
        let mut running = info.name();
        let outcome = transform_or_empty(module, || {
            if skips_host_code && !is_device_code(module) {
                Ok(false)
            } else {
                run_tasks(slot, module, processor, analyses, &mut running)
            }
        });
        log::debug!("{} took {:.3} ms", info.name(), started.elapsed().as_secs_f64() * 1e3);
        outcome.unwrap_or_else(|error| {
            slot.record_failure(module_address);
            let text = format!("{running}: {}", error.message);
            llvm::diagnose(module, Severity::Error, &text, error.location.as_ref());
            true
        })
    }
}

/// Keeps in `running` the name of the pass to which an error belongs.
fn run_tasks(
    slot: &Slot,
    module: &Module,
    processor: &Processor,
    analyses: Analyses,
    running: &mut &'static str,
) -> Result<bool> {
    if module.has_typed_pointers() {
        return Err("the module uses typed pointers; only opaque ones are supported".into());
    }
    let mut changed = false;
    for task in slot.tasks() {
        let run = Run {
            name: task.info.name,
            module,
            target: Target::of(module),
            processor,
            plan: &task.plan,
            analyses,
        };
        *running = task.info.name();
        match task.job {
            Job::Transform => {
                changed |= task.pass.prepare(&run)?;
                changed |= task.pass.run(&Run { target: Target::of(module), ..run })?;
            }
            // The pass itself may be going to skip this module.
            _ if !is_device_code(module) => {}
            Job::CheckTarget => task.pass.check_target(&run)?,
            Job::CheckSource => task.pass.check_source(&run)?,
        }
    }
    Ok(changed)
}
