//! What a pass is given when it runs.

use std::ffi::CStr;
use std::sync::Arc;

use inkwell::module::Module;

use crate::llvm::{self, Analyses, Function, Location, Processor, Severity, Target, Value};

/// One run of a pass on a module.
pub struct Run<'a, 'c> {
    pub name: &'static CStr,
    pub module: &'a Module<'c>,
    pub target: Target<'a>,
    pub processor: &'a Processor,
    pub plan: &'a Plan,
    pub analyses: Analyses<'a>,
}

impl Run<'_, '_> {
    pub fn warn(&self, message: &str, at: Option<Value>) {
        let text = format!("{}: {message}", self.name.to_string_lossy());
        llvm::diagnose(self.module, Severity::Warning, &text, at.and_then(Location::of).as_ref());
    }

    /// Whether a later pass replaces the calls to `declaration`.
    pub fn is_replaced_later(&self, declaration: Function) -> bool {
        self.plan.replaced_later.iter().any(|replaces| replaces(declaration, self))
    }
}

/// A pass's share of the pipeline's work. It is all that a pass knows of the others.
#[derive(Clone, Default)]
pub struct Plan {
    /// The pass leaves alone what a kernel library may define, because the user's is still to be linked.
    pub leaves_to_library: bool,
    pub phase: Phase,
    /// One filter for each later pass that replaces calls.
    pub replaced_later: Vec<CallFilter>,
    /// A pass of the pipeline supplies the builtins that belong to a runtime, so a library's must not take their
    /// place. It also does the vectorising, in place of LLVM's loop vectoriser.
    pub forms_work_groups: bool,
    /// The symbols that the user asked any pass to keep visible.
    pub exports: Vec<String>,
    /// This run starts by internalising all but the kernels and the `exports`.
    pub internalizes: bool,
    /// The pipeline is a linker's. The module may hold host code too, and the linker finds what is undefined.
    pub is_in_linker: bool,
}

/// Selects the declarations whose calls a pass replaces.
pub type CallFilter = Arc<dyn Fn(Function, &Run) -> bool + Send + Sync>;

/// The part of its work that a lowering pass does in this run.
#[derive(Clone, Copy, Default, PartialEq, Eq, Debug)]
pub enum Phase {
    /// No middle stage follows, so nothing is worth holding back.
    #[default]
    Whole,
    /// It lowers what LLVM understands better as plain IR. Long expansions stay calls, which are cheap to
    /// inline, merge and widen.
    BeforeMiddle,
    /// It lowers the rest, at the width at which it will run.
    AfterMiddle,
}
