//! Answers the callbacks of the host's `PassBuilder`.

use std::cell::{Cell, OnceCell};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::plan::Entry;
use super::recovery::catch_panic;
use super::registry::REGISTRY;
use super::schedule::Schedule;
use super::step::{Scope, Step};
use crate::config::{Config, Invocation, syntax};
use crate::llvm::Processor;
use crate::pass_api::{Options, Setting};
use crate::passes::{link, workgroups};

/// What the user chose outside a pipeline string, by option or environment variable.
#[derive(Default)]
pub struct Overrides {
    /// The passes to run in a default pipeline.
    pub passes: Option<String>,
    pub config_file: Option<PathBuf>,
    /// Whether to add `ocl-workgroups` to a default pipeline, as the user spelt it.
    pub workgroups: Option<String>,
    pub header: Option<PathBuf>,
}

/// An extension point of LLVM's default pipelines.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(C)]
pub enum Stage {
    /// `PipelineStart`, before any optimisation.
    Start,
    /// `OptimizerEarly`, after inlining and simplification, and before the vectorisers.
    Middle,
    /// `OptimizerLast`.
    End,
}

/// Makes the steps for one `PassBuilder`.
pub struct Pipeline {
    overrides: Overrides,
    processor: Processor,
    config: OnceCell<Result<Config, String>>,
    schedule: Arc<Schedule>,
    /// The host has asked for the start of a pipeline, and not yet for its middle.
    owes_middle: Cell<bool>,
}

impl Pipeline {
    pub fn new(overrides: Overrides, processor: Processor) -> Self {
        Self {
            overrides,
            processor,
            config: OnceCell::new(),
            schedule: Arc::default(),
            owes_middle: Cell::new(false),
        }
    }

    /// The steps for one element of a pipeline string, or none if it is not the plugin's.
    pub fn named(&self, text: &str) -> Option<Vec<Step>> {
        catch_panic(|| self.steps_for_name(text)).unwrap_or_else(|cause| Some(refuse(&cause)))
    }

    /// The steps that the configuration adds to a default pipeline.
    pub fn stage(&self, stage: Stage) -> Vec<Step> {
        catch_panic(|| self.steps_for_stage(stage)).unwrap_or_else(|cause| refuse(&cause))
    }

    fn steps_for_name(&self, text: &str) -> Option<Vec<Step>> {
        if let ("ocl-pipeline", options) = syntax::split_pass(text) {
            if options != Some("") {
                return Some(vec![Step::Refusal("ocl-pipeline: it takes no options".to_owned())]);
            }
            let stages = [Stage::Start, Stage::Middle, Stage::End];
            return Some(stages.into_iter().flat_map(|stage| self.steps_for_stage(stage)).collect());
        }
        let step = match (REGISTRY.parse(text, Path::new(""))?, self.config()) {
            (Err(cause), _) => Step::Refusal(cause),
            (_, Err(cause)) => return Some(refuse(cause)),
            (Ok(invocation), Ok(config)) => self.step(config, &invocation, None),
        };
        Some(vec![step])
    }

    fn steps_for_stage(&self, stage: Stage) -> Vec<Step> {
        let config = match self.config() {
            Ok(config) => config,
            Err(cause) if stage == Stage::Start => return refuse(cause),
            Err(_) => return Vec::new(),
        };
        let mut steps = Vec::new();
        // LLVM 16 has no middle in the pipeline that prepares for ThinLTO.
        if self.owes_middle.replace(stage == Stage::Start) && stage == Stage::End {
            steps = self.steps_for_stage(Stage::Middle);
        }
        let invocations = match stage {
            Stage::Start => &config.start,
            Stage::Middle => &config.middle,
            Stage::End => &config.end,
        };
        steps.extend(invocations.iter().map(|invocation| self.step(config, invocation, Some(stage))));
        steps
    }

    fn config(&self) -> &Result<Config, String> {
        self.config.get_or_init(|| load_config(&self.overrides))
    }

    /// `stage` is none for a pass that a pipeline string names.
    fn step(&self, config: &Config, invocation: &Invocation, stage: Option<Stage>) -> Step {
        let info = invocation.pass;
        let pass = match (info.build)(&config.options_for(invocation)) {
            Ok(pass) => pass,
            Err(error) => return Step::Refusal(format!("{}: {}", info.name(), error.message)),
        };
        let mut role = pass.role();
        role.is_middle |= stage == Some(Stage::Middle);
        let plain_link = Invocation { pass: &link::INFO, options: Options::default() };
        let has_configured_library = !config.options_for(&plain_link).paths("lib").is_empty();
        let scope = match stage {
            None => Scope::Everything,
            Some(Stage::Start) if self.overrides.passes.is_some() => Scope::DeviceCode,
            Some(_) => Scope::OpenCl,
        };
        let entry = Entry { info, pass: pass.into(), role, has_configured_library };
        Step::Pass { info, slot: self.schedule.add(entry), processor: self.processor.clone(), scope }
    }
}

fn load_config(overrides: &Overrides) -> Result<Config, String> {
    let mut config = Config::built_in(REGISTRY);
    if let Some(path) = &overrides.config_file {
        config.apply_file(path)?;
    }
    if let Some(text) = &overrides.passes {
        config.start = REGISTRY.parse_all(syntax::split_list(text), Path::new(""))?;
        config.middle.clear();
        config.end.clear();
    }
    if let Some(path) = &overrides.header {
        config.set(&workgroups::INFO, "header", Setting::Paths(vec![path.clone()]));
    }
    let wants_workgroups = match overrides.workgroups.as_deref() {
        None => config.workgroups,
        Some("1" | "true") => true,
        Some("0" | "false") => false,
        Some(other) => return Err(format!("OCL_PASSES_WORKGROUPS must be 0 or 1, not '{other}'")),
    };
    let stages = [&config.start, &config.middle, &config.end];
    let is_listed =
        stages.into_iter().flatten().any(|invocation| invocation.pass.name == workgroups::INFO.name);
    if wants_workgroups && !is_listed {
        config.middle.push(Invocation { pass: &workgroups::INFO, options: Options::default() });
    }
    Ok(config)
}

fn refuse(cause: &str) -> Vec<Step> {
    vec![Step::Refusal(format!("ocl-passes: {cause}"))]
}
