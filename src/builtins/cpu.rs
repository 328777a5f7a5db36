//! What `ocl-workgroups` supplies on a CPU, in place of a runtime.

use once_cell::sync::Lazy;

use super::group::{ballots, collectives, work_items};
use super::site::{MathMode, Platform};
use super::table::{Table, lower_calls};
use crate::pass_api::{Result, Run};

static TABLE: Lazy<Table> = Lazy::new(|| {
    Table::new([work_items::QUERIES, work_items::BARRIERS, collectives::BUILTINS, ballots::BUILTINS])
});

/// Lowers the calls to these builtins. All of them must be in
/// [work-item functions](crate::device::work_item).
pub fn supply(run: &Run) -> Result<bool> {
    let platform = Platform { leaves_to_library: false, ..Platform::of(run, MathMode::Auto) };
    lower_calls(run, platform, |declaration, platform| TABLE.recognise(declaration, platform))
}
