//! The driver of the passes that replace calls. It finds the calls to the declarations that a pass
//! recognises, and gives the pass a builder that inserts before each call, with the call's debug location.

use std::collections::HashMap;

use crate::device::kernels::describe;
use crate::llvm::{self, Builder, Call, Function, ModuleExt, Remark, Value};
use crate::pass_api::{Error, Result, Run};
use crate::signature::display_symbol;

/// What a pass does with the calls to a declaration.
pub enum Action<Rule> {
    /// The pass does not know the function.
    Ignore,
    /// The calls stay on purpose, for a reason that completes "left sin(float): ...".
    Leave(&'static str),
    Replace(Rule),
}

impl<Rule> Action<Rule> {
    pub fn replaces(&self) -> bool {
        matches!(self, Self::Replace(_))
    }
}

/// The value that replaces a call's, if it has one; or what is wrong with the call.
pub type Lowered<'c> = std::result::Result<Option<Value<'c>>, String>;

/// Lowers every call that `recognise` has a rule for, and erases the declarations that end up
/// unused. Reports all bad calls at once. Returns whether the module changed.
pub fn replace_calls<'c, Rule>(
    run: &Run<'_, 'c>,
    recognise: impl Fn(Function<'c>) -> Action<Rule>,
    lower: impl Fn(&Rule, &Builder<'c>, Call<'c>) -> Lowered<'c>,
) -> Result<bool> {
    let remarks_wanted = llvm::remarks_wanted(run.module.get_context(), run.name);
    let mut actions = HashMap::new();
    for declaration in run.module.functions().filter(|function| function.is_declaration()) {
        let action = recognise(declaration);
        let needs_visit = match action {
            Action::Ignore => false,
            Action::Leave(_) => remarks_wanted,
            Action::Replace(_) => true,
        };
        if needs_visit {
            actions.insert(declaration.value(), action);
        }
    }
    if actions.is_empty() {
        return Ok(false);
    }

    // Use lists would be quicker than a walk, but their order depends on how the module was read.
    let mut worklist = Vec::new();
    for call in run.module.functions().flat_map(Function::calls_made) {
        let Some(action) = actions.get(&call.callee()) else { continue };
        if remarks_wanted {
            emit_remark(run, action, call);
        }
        if let Action::Replace(rule) = action {
            worklist.push((call, rule));
        }
    }

    // A lowering that splits a block moves the instructions after its call. Going from last to first moves
    // each instruction only once.
    let mut errors = Vec::new();
    for &(call, rule) in worklist.iter().rev() {
        if let Err(error) = replace_call(call, |builder, call| lower(rule, builder, call)) {
            errors.push(error);
        }
    }
    errors.reverse();
    Error::all(errors)?;

    let mut changed = !worklist.is_empty();
    for (declaration, action) in &actions {
        if action.replaces() && !declaration.is_used() {
            declaration.as_symbol().expect("a declaration is a symbol").erase();
            changed = true;
        }
    }
    Ok(changed)
}

fn emit_remark<Rule>(run: &Run, action: &Action<Rule>, call: Call) {
    let callee = display_symbol(&call.callee().name());
    let (kind, text) = match action {
        Action::Leave(reason) => (Remark::Missed, format!("left {callee}: {reason}")),
        _ => (Remark::Done, format!("lowered {callee}")),
    };
    llvm::remark(run.name, kind, &text, call.value());
}

fn replace_call<'c>(call: Call<'c>, lower: impl FnOnce(&Builder<'c>, Call<'c>) -> Lowered<'c>) -> Result<()> {
    let call = call.without_unwinding();
    let builder = Builder::before(call.value());
    match lower(&builder, call).map_err(|cause| lowering_error(call, &cause))? {
        None if call.ty().is_void() => {}
        Some(result) if result.ty() == call.ty() => {
            transfer_name(call.value(), result);
            call.replace_all_uses_with(result);
        }
        mismatch => {
            let expected = match mismatch {
                Some(result) => result.ty().to_string(),
                None => "void".to_owned(),
            };
            return Err(lowering_error(
                call,
                &format!("it is declared to return {}, not {expected}", call.ty()),
            ));
        }
    }
    call.erase();
    Ok(())
}

/// Like LLVM's `takeName`, except that a `replacement` that has a name keeps it.
fn transfer_name(original: Value, replacement: Value) {
    let name = original.raw_name();
    original.set_name("");
    if !replacement.is_constant() && replacement.raw_name().is_empty() {
        replacement.set_name(name);
    }
}

fn lowering_error(call: Call, cause: &str) -> Error {
    let callee = display_symbol(&call.callee().name());
    let caller = describe(call.caller().symbol());
    Error::at(call.value(), format!("cannot lower {callee}, called by {caller}: {cause}"))
}
