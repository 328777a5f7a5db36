//! Replaces calls to the intrinsics that LLVM no longer has, or has with another type.
//!
//! Each family's file lists rows: the old names, their signature, and a lowering. [`recognise()`] checks
//! all calls against those before [`lower`] changes any, so a lowering cannot fail.

mod atomic;
mod bits;
mod exceptions;
mod gpu;
mod neon;
mod pattern;
mod recognise;
mod renamed;
mod row;
mod runtime;
mod table;
mod x86;

pub use exceptions::{EH_EXCEPTION, EH_SELECTOR, RETHROW_FUNCTION};
pub use recognise::{LegacyIntrinsics, recognise};

use super::exception_slot::ExceptionSlots;
use super::text::placeholders::LEGACY_PREFIX;
use crate::emit::calls::{Action, replace_calls};
use crate::llvm::{Builder, Call, Function, Value};
use crate::pass_api::{Result, Run};
use recognise::Rule;
use row::Site;

/// Lowers the calls to `intrinsics`, and erases their declarations. Returns whether the module changed.
pub fn lower<'c>(
    run: &Run<'_, 'c>,
    intrinsics: &LegacyIntrinsics<'c>,
    exception_slots: &ExceptionSlots<'c>,
) -> Result<bool> {
    if intrinsics.is_empty() {
        return Ok(false);
    }
    // A lowering may declare today's intrinsic of the same name, so the old declaration must make way.
    for declaration in &intrinsics.with_current_names {
        declaration.set_name(declaration.name().replacen("llvm.", LEGACY_PREFIX, 1));
    }
    let action_for = |declaration: Function<'c>| match intrinsics.rules.get(&declaration) {
        Some(rule) => Action::Replace(rule),
        None => Action::Ignore,
    };
    replace_calls(run, action_for, |rule, builder, call| {
        Ok(lower_call(run, exception_slots, rule, builder, call))
    })
}

/// Returns the value that replaces the call's, unless that is void.
fn lower_call<'c>(
    run: &Run<'_, 'c>,
    exception_slots: &ExceptionSlots<'c>,
    rule: &Rule,
    builder: &Builder<'c>,
    call: Call<'c>,
) -> Option<Value<'c>> {
    match rule {
        Rule::Unused => unreachable!("a declaration that is called is in use"),
        Rule::Renamed(new_name) => renamed::replace_call(builder, new_name, call),
        Rule::Row(found) => {
            let site = Site {
                builder,
                call,
                arguments: call.arguments(),
                name: found.name,
                target: run.target,
                exception_slot: exception_slots.get(&call.caller()).copied(),
            };
            found.row.lower(&site).map(|result| builder.adopt(result))
        }
    }
}
