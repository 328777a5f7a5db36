//! What the host's pass manager runs.

use std::time::Instant;

use inkwell::module::Module;

use super::plan::Job;
use super::recovery::transform_or_empty;
use super::schedule::Slot;
use crate::device::producer::Producer;
use crate::llvm::{self, Analyses, ModuleExt, Processor, Remark, Severity, Target};
use crate::pass_api::{PassInfo, Result, Run};

/// The modules on which a step runs. Those of every language pass through a default pipeline.
#[derive(Clone, Copy)]
pub enum Scope {
    /// For a pass of the configured lists.
    OpenCl,
    /// For one that `-ocl-passes` names.
    DeviceCode,
    /// For one that a pipeline string names.
    Everything,
}

impl Scope {
    /// It completes "skipped the module: ...".
    fn reason_to_skip(self, module: &Module) -> Option<&'static str> {
        if matches!(self, Self::Everything) {
            return None;
        }
        match (Producer::of(module), self) {
            (Producer::Host, _) => Some("it is no device code"),
            (Producer::OtherDevice, Self::OpenCl) => {
                Some("it is not OpenCL, and only the passes that -ocl-passes names run on other device code")
            }
            _ => None,
        }
    }
}

pub enum Step {
    Pass {
        info: &'static PassInfo,
        slot: Slot,
        processor: Processor,
        scope: Scope,
    },
    /// A mistake in the configuration. The host offers diagnostics only once there is a module.
    Refusal(String),
}

impl Step {
    /// Returns whether the module changed. Failures and panics become diagnostics.
    pub fn run(&self, module: &Module, analyses: Analyses) -> bool {
        let (info, slot, processor, scope) = match self {
            Self::Pass { info, slot, processor, scope } => (info, slot, processor, *scope),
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
            let Some(reason) = scope.reason_to_skip(module) else {
                return run_tasks(slot, module, processor, analyses, &mut running);
            };
            report_skipped(info, module, reason);
            Ok(false)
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

/// LLVM has no remark about a module, so it is about the first function.
fn report_skipped(info: &PassInfo, module: &Module, reason: &str) {
    if llvm::remarks_wanted(module.get_context(), info.name)
        && let Some(function) = module.definitions().next()
    {
        llvm::remark(
            info.name,
            Remark::Missed,
            &format!("skipped the module: {reason}"),
            function.first_statement(),
        );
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
            _ if Producer::of(module) != Producer::OpenCl => {}
            Job::CheckTarget => task.pass.check_target(&run)?,
            Job::CheckSource => task.pass.check_source(&run)?,
        }
    }
    Ok(changed)
}
