//! What a pass is: its options, the trait that it implements, and what it is given when it runs.

mod error;
mod options;
mod pass;
mod run;

pub use error::{Error, Result};
pub use options::{OptionKind, Options, Setting};
pub use pass::{Pass, PassInfo, Role};
pub use run::{Phase, Plan, Run};
