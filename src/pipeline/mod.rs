//! Puts the plugin's passes into the host's pipelines, plans their work, and runs them.

mod builder;
mod plan;
mod recovery;
mod registry;
mod schedule;
mod step;

pub use builder::{ExtensionPoint, Overrides, Pipeline};
#[cfg(llvm_18)]
pub use registry::REGISTRY;
pub use step::Step;
