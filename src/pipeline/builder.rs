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

/// An extension point of LLVM's default pipelines; the twin of `ExtensionPoint` in `adapter.cpp`.
#[derive(Clone, Copy)]
#[repr(C)]
#[allow(dead_code, reason = "from LLVM 18 on, only C++ makes these")]
pub enum ExtensionPoint {
    PipelineStart,
    EarlySimplification,
    OptimizerEarly,
    OptimizerLast,
    FullLtoEarly,
    FullLtoLast,
}

/// One of the lists of `passes.toml`.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    /// Before any optimisation.
    Start,
    /// After inlining and simplification, and before the vectorisers.
    Middle,
    End,
}

/// Makes the steps for one `PassBuilder`.
pub struct Pipeline {
    overrides: Overrides,
    processor: Processor,
    config: OnceCell<Result<Config, String>>,
    schedule: Arc<Schedule>,
    /// The last stage that the host has asked for.
    last_stage: Cell<Option<Stage>>,
    /// The host is building the pipeline of a link.
    is_in_linker: Cell<bool>,
}

impl Pipeline {
    pub fn new(overrides: Overrides, processor: Processor) -> Self {
        Self {
            overrides,
            processor,
            config: OnceCell::new(),
            schedule: Arc::default(),
            last_stage: Cell::new(None),
            is_in_linker: Cell::new(false),
        }
    }

    /// The steps for one element of a pipeline string, or none if it is not the plugin's.
    pub fn named(&self, text: &str) -> Option<Vec<Step>> {
        catch_panic(|| self.steps_for_name(text)).unwrap_or_else(|cause| Some(refuse(&cause)))
    }

    /// The steps that the configuration adds to a default pipeline.
    pub fn extend(&self, point: ExtensionPoint) -> Vec<Step> {
        let steps = || self.stages_at(point).iter().flat_map(|&stage| self.steps_for_stage(stage)).collect();
        catch_panic(steps).unwrap_or_else(|cause| refuse(&cause))
    }

    /// Each pipeline has only some of the extension points, and must get every stage once.
    fn stages_at(&self, point: ExtensionPoint) -> &'static [Stage] {
        use ExtensionPoint::*;
        let has_just_started = self.last_stage.get() == Some(Stage::Start);
        match point {
            PipelineStart => self.is_in_linker.set(false),
            EarlySimplification if !has_just_started => self.is_in_linker.set(true),
            FullLtoEarly => self.is_in_linker.set(true),
            _ => {}
        }
        match point {
            PipelineStart => &[Stage::Start],
            EarlySimplification if has_just_started => &[],
            // It is the first of ThinLTO's.
            EarlySimplification => &[Stage::Start],
            OptimizerEarly => &[Stage::Middle],
            // LLVM 16 has no middle in the pipeline that prepares for ThinLTO.
            OptimizerLast if has_just_started => &[Stage::Middle, Stage::End],
            FullLtoEarly => &[Stage::Start, Stage::Middle],
            OptimizerLast | FullLtoLast => &[Stage::End],
        }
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
        self.last_stage.set(Some(stage));
        let config = match self.config() {
            Ok(config) => config,
            Err(cause) if stage == Stage::Start => return refuse(cause),
            Err(_) => return Vec::new(),
        };
        let invocations = match stage {
            Stage::Start => &config.start,
            Stage::Middle => &config.middle,
            Stage::End => &config.end,
        };
        invocations.iter().map(|invocation| self.step(config, invocation, Some(stage))).collect()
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
        let is_in_linker = stage.is_some() && self.is_in_linker.get();
        let entry = Entry { info, pass: pass.into(), role, has_configured_library, is_in_linker };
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
