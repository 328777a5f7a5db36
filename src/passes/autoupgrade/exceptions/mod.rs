//! Gives `landingpad` instructions to the exception handling from before LLVM 3.0.
//!
//! An `invoke` could then unwind to any block, here called a pad. Calls to two intrinsics fetched the
//! exception and listed the clauses. Each unwind edge now gets a block with a `landingpad`, which stores
//! its result in a stack slot:
//!
//! ```text
//! invoke @f() to %ok unwind %pad             invoke @f() to %ok unwind %landing
//!                                          landing:
//!                                            store (landingpad catch @T), %slot; br %pad
//! pad:                                     pad:
//!   %e = call @llvm.eh.exception()           %e = field 0 of %slot
//!   %s = call @llvm.eh.selector(%e, @P, @T)  %s = field 1 of %slot
//! ```
//!
//! The old calls could be in any block after the pad, and the slot serves them there without new phis.
//! They are replaced later, with the other legacy intrinsics.

mod flow;
mod plan;
mod selector;

use inkwell::module::Module;

pub use selector::CATCH_ALL_VARIABLES;

use super::exception_slot::{ExceptionSlot, ExceptionSlots};
use super::intrinsics::{LegacyIntrinsics, RETHROW_FUNCTION};
use super::reporter::Reporter;
use crate::llvm::legacy::{self, Clause};
use crate::llvm::{Builder, Function, ModuleExt, Type, Value};
use crate::pass_api::{Error, Result};
use plan::Plan;

/// Gives every unwind edge a landing pad. If any function has an error, changes nothing.
pub fn add_landing_pads<'c>(
    module: &Module<'c>,
    intrinsics: &LegacyIntrinsics<'c>,
    reporter: &Reporter<'_, 'c>,
) -> Result<ExceptionSlots<'c>> {
    let mut plans = Vec::new();
    let mut errors = Vec::new();
    for function in module.functions() {
        match Plan::for_function(function, intrinsics) {
            Ok(Some(plan)) => plans.push(plan),
            Ok(None) => {}
            Err(error) => {
                let message =
                    format!("cannot rebuild the landing pads of {}: {}", function.name(), error.cause);
                errors.push(reporter.error(function, Some(error.call), &message));
            }
        }
    }
    Error::all(errors)?;

    // A function that names no personality takes that of the others, so that they can be inlined together.
    let module_personality = plans.iter().find_map(|plan| plan.personality);
    let mut slots = ExceptionSlots::new();
    for plan in &plans {
        slots.insert(plan.function, apply(plan, module_personality, module));
    }
    Ok(slots)
}

fn apply<'c>(
    plan: &Plan<'c>,
    module_personality: Option<Value<'c>>,
    module: &Module<'c>,
) -> ExceptionSlot<'c> {
    let function = plan.function;
    let first_instruction = function.instructions().next().expect("the function has an invoke or a call");
    let can_resume = !plan.pads.is_empty() && plan.pads.iter().all(|pad| pad.clauses.is_some());
    let slot = ExceptionSlot::allocate(&Builder::before(first_instruction), can_resume);
    if plan.pads.is_empty() {
        return slot;
    }

    let personality = plan.personality.or(module_personality).unwrap_or_else(|| default_personality(module));
    legacy::set_personality(function, personality);
    replace_unwind_resume(module, function);

    let catch_all = [Clause::Catch(Type::pointer(module.get_context(), 0).zero())];
    for pad in &plan.pads {
        let clauses = pad.clauses.as_deref().unwrap_or(&catch_all);
        legacy::insert_landing_pads(&pad.invoke_blocks, pad.block, clauses, slot.address);
    }
    slot
}

/// Prefers C's personality, which needs no C++ library and stops every `unwind`. A module that throws C++
/// exceptions needs that of C++, because no other catches them.
fn default_personality<'c>(module: &Module<'c>) -> Value<'c> {
    let is_cxx = module.symbol("__cxa_throw").is_some() || module.symbol("__gxx_personality_v0").is_some();
    let name = if is_cxx { "__gxx_personality_v0" } else { "__gcc_personality_v0" };
    let ty = Type::int(module.get_context(), 32).function(&[]);
    module.symbol_or_declare(name, ty, |_| {}).value()
}

/// Makes `function` rethrow where it calls `_Unwind_Resume`. Once inlined into the function that catches,
/// such a call would enter its own landing pad again, for ever.
fn replace_unwind_resume<'c>(module: &Module<'c>, function: Function<'c>) {
    let Some(resume) = module.symbol("_Unwind_Resume") else { return };
    for call in function.calls_made().filter(|call| call.callee() == resume.value()) {
        let rethrow = module.symbol_or_declare(RETHROW_FUNCTION, call.called_type(), |_| {});
        legacy::redirect(call, rethrow, call.called_type());
    }
}
