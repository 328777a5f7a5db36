//! Turns `passes.toml` and pipeline strings into passes that are ready to run.

mod file;
mod options;
mod pipeline;
mod registry;
mod syntax;

use std::path::Path;

pub use pipeline::{Pipeline, Stage, Step};
#[cfg(llvm_18)]
pub use registry::PASSES;

/// What the user chose outside a pipeline string, by option or environment variable.
#[derive(Default)]
pub struct Overrides {
    /// The passes to run in a default pipeline.
    pub passes: Option<String>,
    pub config_file: Option<Box<Path>>,
}
