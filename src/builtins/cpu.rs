//! What `ocl-workgroups` supplies on a CPU, in place of a runtime.

use once_cell::sync::Lazy;

use super::copies;
use super::group::{ballots, collectives, work_items};
use super::site::{MathMode, Platform};
use super::table::{Table, lower_calls};
use crate::pass_api::{Result, Run};

static TABLE: Lazy<Table> = Lazy::new(|| {
    Table::new([work_items::QUERIES, work_items::BARRIERS, collectives::BUILTINS, ballots::BUILTINS])
});

static COPIES: Lazy<Table> = Lazy::new(|| Table::new([copies::BUILTINS]));

/// Lowers the asynchronous copies that no earlier pass has. They become calls of what [`supply`] lowers.
pub fn expand_copies(run: &Run) -> Result<bool> {
    lower(run, &COPIES)
}

/// Lowers the work-item functions, barriers and collectives. All their calls must be in
/// [work-item functions](crate::device::work_item).
pub fn supply(run: &Run) -> Result<bool> {
    lower(run, &TABLE)
}

fn lower(run: &Run, table: &Table) -> Result<bool> {
    let platform = Platform { leaves_to_library: false, ..Platform::of(run, MathMode::Auto) };
    lower_calls(run, platform, |declaration, platform| table.recognise(declaration, platform))
}
