//! The rows for clspv's back end. They lower only the builtins that the back end lacks: to plain IR, to other
//! builtins, or to pseudo-intrinsics that stand for SPIR-V instructions.

mod callees;
mod halves;
mod math;
mod relational;
mod synchronization;

use once_cell::sync::Lazy;

use super::catalogue::{self, PORTABLE};
use super::memory;
use super::site::Platform;
use super::table::{Builtin, Rule, Table};
use crate::emit::calls::Action;
use crate::llvm::Function;
use crate::signature::split_symbol;

/// These use portable mode's rows, whose output is what clspv wants too.
const AS_PORTABLE: [&str; 3] = ["select", "mul24", "mad24"];

static WITH_F16_STORAGE: Lazy<Table> = Lazy::new(|| table(halves::Rows::<true>::BUILTINS));
static WITHOUT_F16_STORAGE: Lazy<Table> = Lazy::new(|| table(halves::Rows::<false>::BUILTINS));

/// `halves` comes first, and leaves the plain `vload<n>` and `vstore<n>` to portable mode's rows.
fn table(halves: &'static [Builtin]) -> Table {
    Table::new([halves, &memory::ROWS, math::BUILTINS, relational::BUILTINS, synchronization::BUILTINS])
}

/// What clspv mode does with the calls to `declaration`.
/// `f16_storage` says whether the device can load and store 16-bit values.
pub fn recognise(declaration: Function, platform: Platform, f16_storage: bool) -> Action<Rule> {
    let symbol = declaration.name();
    let (name, _) = split_symbol(&symbol);
    let table = if AS_PORTABLE.contains(&name) {
        &PORTABLE
    } else if f16_storage {
        &WITH_F16_STORAGE
    } else {
        &WITHOUT_F16_STORAGE
    };
    match catalogue::recognise_in(table, declaration, platform) {
        Action::Leave(reason) if reason != callees::CPU_ABI => Action::Leave("it is for clspv's back end"),
        action => action,
    }
}
