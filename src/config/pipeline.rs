//! The plugin's steps in one of the host's pipelines, and how each runs.

use std::ops::RangeBounds;
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;
use std::sync::{Arc, Mutex, Weak};
use std::time::Instant;

use inkwell::module::Module;
use once_cell::sync::OnceCell;

use super::file::{Config, Invocation};
use super::{Overrides, syntax};
use crate::device::kernels::is_device_code;
use crate::llvm::{self, ModuleExt, Severity, Target};
use crate::passes::{self, Error, Pass, PassInfo, Run, link};

/// Where in a default pipeline the host is.
#[derive(Clone, Copy)]
#[repr(C)]
pub enum Stage {
    Start,
    End,
}

/// Makes the steps for one of the host's pass builders.
pub struct Pipeline {
    overrides: Overrides,
    config: OnceCell<Result<Config, String>>,
    shared: Arc<Shared>,
}

#[derive(Default)]
struct Shared {
    /// In pipeline order. Weak, because the host builds some steps only to try their names.
    passes: Mutex<Vec<(&'static PassInfo, Weak<dyn Pass>)>>,
    /// The address of the module on which a step last failed, and that step's position.
    failure: Mutex<Option<(usize, usize)>>,
}

impl Pipeline {
    pub fn new(overrides: Overrides) -> Self {
        Self { overrides, config: OnceCell::new(), shared: Arc::default() }
    }

    /// The steps for one element of a pipeline string, or none if it is not the plugin's.
    pub fn named(&self, text: &str) -> Option<Vec<Step>> {
        if let ("ocl-pipeline", options) = syntax::split_pass(text) {
            return Some(match options {
                Some("") => {
                    [Stage::Start, Stage::End].into_iter().flat_map(|stage| self.stage(stage)).collect()
                }
                _ => vec![Step::Refusal("ocl-pipeline: it takes no options".to_owned())],
            });
        }
        let invocation = Invocation::parse(text, Path::new(""))?;
        Some(vec![
            invocation.and_then(|invocation| self.step(&invocation, false)).unwrap_or_else(Step::Refusal),
        ])
    }

    /// The steps that the configuration adds to a default pipeline.
    pub fn stage(&self, stage: Stage) -> Vec<Step> {
        let invocations = match (self.config(), stage) {
            (Ok(config), Stage::Start) => &config.start,
            (Ok(config), Stage::End) => &config.end,
            (Err(cause), Stage::Start) => return vec![Step::Refusal(cause)],
            (Err(_), Stage::End) => return Vec::new(),
        };
        invocations
            .iter()
            .map(|invocation| self.step(invocation, true).unwrap_or_else(Step::Refusal))
            .collect()
    }

    fn config(&self) -> Result<&Config, String> {
        let load = || {
            let mut config = Config::load(self.overrides.config_file.as_deref())?;
            if let Some(text) = &self.overrides.passes {
                config.start = Invocation::parse_all(syntax::split_list(text), Path::new(""))?;
                config.end.clear();
            }
            Ok(config)
        };
        self.config.get_or_init(load).as_ref().map_err(|cause| format!("ocl-passes: {cause}"))
    }

    fn step(&self, invocation: &Invocation, device_code_only: bool) -> Result<Step, String> {
        let (config, info) = (self.config()?, invocation.pass);
        let pass = (info.build)(&config.options_for(invocation));
        let pass: Arc<dyn Pass> = pass.map_err(|error| format!("{}: {}", info.name(), error.message))?.into();
        let plain_link = Invocation { pass: &link::INFO, options: passes::Options::default() };
        let mut passes = lock(&self.shared.passes);
        passes.push((info, Arc::downgrade(&pass)));
        Ok(Step::Pass(Scheduled {
            info,
            pass,
            position: passes.len() - 1,
            device_code_only,
            library_configured: !config.options_for(&plain_link).paths("lib").is_empty(),
            shared: Arc::clone(&self.shared),
        }))
    }
}

fn lock<T>(mutex: &Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}

pub enum Step {
    Pass(Scheduled),
    /// A mistake in the configuration. The host offers diagnostics only once there is a module.
    Refusal(String),
}

impl Step {
    #[cfg(llvm_18)]
    pub fn pass(&self) -> Option<&'static PassInfo> {
        if let Self::Pass(scheduled) = self { Some(scheduled.info) } else { None }
    }

    /// Returns whether the module changed. Failures and panics become diagnostics.
    pub fn run(&self, module: &Module) -> bool {
        match self {
            Self::Pass(scheduled) => scheduled.run(module),
            Self::Refusal(cause) => {
                llvm::diagnose(module, Severity::Error, cause, None);
                false
            }
        }
    }
}

pub struct Scheduled {
    info: &'static PassInfo,
    pass: Arc<dyn Pass>,
    position: usize,
    device_code_only: bool,
    library_configured: bool,
    shared: Arc<Shared>,
}

impl Scheduled {
    fn run(&self, module: &Module) -> bool {
        // `clang` goes on after an error, and the steps that follow would only add confusing ones.
        let address = module.as_mut_ptr() as usize;
        lock(&self.shared.failure)
            .take_if(|&mut (failed, position)| failed != address || position >= self.position);
        if lock(&self.shared.failure).is_some() {
            return false;
        }

        let started = Instant::now();
        let outcome =
            panic::catch_unwind(AssertUnwindSafe(|| self.run_pass(module))).unwrap_or_else(|payload| {
                let text = payload
                    .downcast_ref::<String>()
                    .map(String::as_str)
                    .or(payload.downcast_ref::<&str>().copied());
                Err(Error::from(format!("internal error: {}", text.unwrap_or("unknown cause"))))
            });
        log::debug!("{} took {:.3} ms", self.info.name(), started.elapsed().as_secs_f64() * 1e3);
        outcome.unwrap_or_else(|error| {
            *lock(&self.shared.failure) = Some((address, self.position));
            let text = format!("{}: {}", self.info.name(), error.message);
            llvm::diagnose(module, Severity::Error, &text, error.location.as_ref());
            true
        })
    }

    fn run_pass(&self, module: &Module) -> passes::Result<bool> {
        if self.device_code_only && !is_device_code(module) {
            return Ok(false);
        }
        if module.has_typed_pointers() {
            return Err("the module uses typed pointers; only opaque ones are supported".into());
        }
        let (earlier, later) = (self.alive(..self.position), self.alive(self.position + 1..));
        let mut later: Vec<_> = later.into_iter().map(|(_, pass)| pass).collect();
        let is_linked = self.pass.links_library() || earlier.iter().any(|(_, pass)| pass.links_library());
        let library_pending =
            later.iter().any(|pass| pass.links_library()) || self.library_configured && !is_linked;

        // What an earlier pass left to the library, and the library lacks, needs that pass again.
        let is_last_chance = self.pass.links_library() && !later.iter().any(|pass| pass.defers_to_library());
        let repeated = earlier.into_iter().rfind(|(_, pass)| is_last_chance && pass.defers_to_library());
        later.extend(repeated.iter().map(|(_, pass)| Arc::clone(pass)));

        let run =
            Run { name: self.info.name, module, target: Target::of(module), later: &later, library_pending };
        let mut changed = self.pass.run(&run)?;
        if let Some((info, pass)) = repeated {
            changed |= pass.run(&Run { name: info.name, ..run })?;
        }
        Ok(changed)
    }

    /// The passes at these positions that the host still holds.
    fn alive(&self, positions: impl RangeBounds<usize>) -> Vec<(&'static PassInfo, Arc<dyn Pass>)> {
        let passes = lock(&self.shared.passes);
        let chosen = passes.iter().enumerate().filter(|(position, _)| positions.contains(position));
        chosen.filter_map(|(_, (info, pass))| Some((*info, pass.upgrade()?))).collect()
    }
}
