//! `mode=clspv` prepares a module for clspv's back end. It lowers only the builtins that the back end
//! lacks: to plain IR, to other builtins, or to pseudo-intrinsics that stand for SPIR-V instructions.
//!
//!     opt -passes='replace-opencl-builtin<mode=clspv;f16-storage>'
//!
//! ```llvm
//! %y = call i32 @_Z5isnanf(float %x)   ; becomes:  %b = call i1 @__spirv_isnanf(float %x)
//!                                      ;           %y = select i1 %b, i32 1, i32 0
//! ```

mod callees;
mod halves;
mod math;
mod relational;
mod synchronization;

use once_cell::sync::Lazy;

use super::sharing::Usage;
use super::site::{MathMode, Platform};
use super::table::{Builtin, Rule, Table};
use super::{PORTABLE, memory};
use crate::llvm::Function;
use crate::passes::calls::{Verdict, replace_calls};
use crate::passes::{Pass, Result, Run};
use crate::signature::split_symbol;

/// Portable mode's output for these is the same.
const AS_PORTABLE: [&str; 3] = ["select", "mul24", "mad24"];

static WITH_F16_STORAGE: Lazy<Table> = Lazy::new(|| table(halves::Rows::<true>::BUILTINS));
static WITHOUT_F16_STORAGE: Lazy<Table> = Lazy::new(|| table(halves::Rows::<false>::BUILTINS));

/// `halves` comes first, and leaves the plain `vload<n>` and `vstore<n>` to portable mode's rows.
fn table(halves: &'static [Builtin]) -> Table {
    Table::new([halves, &memory::ROWS, math::BUILTINS, relational::BUILTINS, synchronization::BUILTINS])
}

pub struct Clspv {
    pub f16_storage: bool,
}

impl Clspv {
    fn recognise(&self, declaration: Function, platform: Platform) -> Verdict<Rule> {
        let table = match self.f16_storage {
            _ if AS_PORTABLE.contains(&split_symbol(&declaration.name()).0) => &PORTABLE,
            true => &WITH_F16_STORAGE,
            false => &WITHOUT_F16_STORAGE,
        };
        match table.recognise(declaration, platform) {
            Verdict::Leave(reason) if reason != callees::CPU_ABI => {
                Verdict::Leave("it is for clspv's back end")
            }
            verdict => verdict,
        }
    }
}

impl Pass for Clspv {
    fn run(&self, run: &Run) -> Result<bool> {
        let platform = Platform::of(run, MathMode::Keep);
        replace_calls(
            run,
            |declaration| self.recognise(declaration, platform),
            |rule, builder, call| rule.lower(builder, call, platform, Usage::default()),
        )
    }

    fn replaces(&self, declaration: Function, run: &Run) -> bool {
        matches!(self.recognise(declaration, Platform::of(run, MathMode::Keep)), Verdict::Replace(_))
    }
}
