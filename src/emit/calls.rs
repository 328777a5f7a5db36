//! The driver of the passes that replace calls. It finds the calls to the declarations that a pass
//! knows, and leaves each lowering a builder that stands before its call, at its debug location.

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
        match recognise(declaration) {
            Action::Ignore => {}
            Action::Leave(_) if !remarks_wanted => {}
            action => drop(actions.insert(declaration.value(), action)),
        }
    }
    if actions.is_empty() {
        return Ok(false);
    }

    // Use lists would be quicker, but their order depends on how the module was read.
    let mut work = Vec::new();
    for call in run.module.functions().flat_map(Function::calls_made) {
        let Some(action) = actions.get(&call.callee()) else { continue };
        if remarks_wanted {
            remark(run, action, call);
        }
        if let Action::Replace(rule) = action {
            work.push((call, rule));
        }
    }

    // Last to first, so that a lowering that splits a block moves only instructions that no other will.
    let errors: Vec<_> = work
        .iter()
        .rev()
        .filter_map(|&(call, rule)| replace(call, |builder, call| lower(rule, builder, call)).err())
        .collect();
    Error::all(errors.into_iter().rev())?;

    let mut changed = !work.is_empty();
    for (declaration, action) in &actions {
        if let (Action::Replace(_), Some(unused)) =
            (action, declaration.as_symbol().filter(|symbol| !symbol.is_used()))
        {
            unused.erase();
            changed = true;
        }
    }
    Ok(changed)
}

fn remark<Rule>(run: &Run, action: &Action<Rule>, call: Call) {
    let callee = display_symbol(&call.callee().name());
    match action {
        Action::Leave(reason) => {
            llvm::remark(run.name, Remark::Missed, &format!("left {callee}: {reason}"), call)
        }
        _ => llvm::remark(run.name, Remark::Done, &format!("lowered {callee}"), call),
    }
}

fn replace<'c>(call: Call<'c>, lower: impl FnOnce(&Builder<'c>, Call<'c>) -> Lowered<'c>) -> Result<()> {
    let call = call.without_unwinding();
    let fail = |cause: String| {
        let (callee, caller) = (display_symbol(&call.callee().name()), describe(call.caller().symbol()));
        Error::at(call.value(), format!("cannot lower {callee}, called by {caller}: {cause}"))
    };
    match lower(&Builder::before(call.value()), call).map_err(fail)? {
        None if call.ty().is_void() => {}
        Some(result) if result.ty() == call.ty() => {
            let name = call.raw_name();
            call.set_name("");
            if !result.is_constant() && result.raw_name().is_empty() {
                result.set_name(name);
            }
            call.replace_all_uses_with(result);
        }
        result => {
            let expected = result.map_or("void".to_owned(), |result| result.ty().to_string());
            return Err(fail(format!("it is declared to return {}, not {expected}", call.ty())));
        }
    }
    call.erase();
    Ok(())
}
