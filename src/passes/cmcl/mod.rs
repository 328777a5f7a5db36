//! `cmcl-translate` turns calls to CM-CL's `__cm_cl_*` builtins into Intel's intrinsics, or into plain IR.
//!
//!     opt -passes='cmcl-translate<mode=portable>'
//!
//! ```llvm
//! %n = call i32 @__cm_cl_lzd(i32 %x)   ; genx:      %n = call i32 @llvm.genx.lzd.i32(i32 %x)
//!                                      ; portable:  %n = call i32 @llvm.ctlz.i32(i32 %x, i1 false)
//! ```
//!
//! A row of [`table`] gives a builtin's types and what it becomes in each mode. A call is checked
//! against those types first, so no lowering checks them again.

mod arithmetic;
mod atomics;
mod hooks;
mod intel;
mod memory;
mod name;
mod region;
mod shape;
mod site;
mod table;
mod vector_atomic;

use std::cell::Cell;

use crate::emit::calls::{Action, Lowered, replace_calls};
use crate::llvm::{Builder, Call, Function, ModuleExt, Opcode, Type, Value};
use crate::pass_api::{Error, OptionKind, Pass, PassInfo, Result, Role, Run};
use crate::signature::display_symbol;
use name::{Name, PREFIX};
use site::Site;
use table::{BUILTINS, Builtin, Lowering};

pub const INFO: PassInfo = PassInfo {
    name: c"cmcl-translate",
    options: &[("mode", OptionKind::Choice(&["genx", "portable"]))],
    build: |options| Ok(Box::new(Translate { portable: options.text("mode") == Some("portable") })),
};

struct Translate {
    portable: bool,
}

/// What the calls to one declaration share.
struct Rule<'c> {
    builtin: std::result::Result<&'static Builtin, String>,
    /// The type of the last call that was checked. Calls need not have their callee's type.
    checked: Cell<Option<Type<'c>>>,
    /// The intrinsic that calls of that type become.
    replacement: Cell<Option<Function<'c>>>,
}

impl Pass for Translate {
    fn run(&self, run: &Run) -> Result<bool> {
        let builtins = run.module.functions().filter(|function| Name::of(&function.raw_name()).is_some());
        Error::all(builtins.flat_map(misuses))?;
        replace_calls(
            run,
            |function| recognise(run, function),
            |rule, builder, call| self.lower(run, rule, builder, call),
        )
    }

    fn role(&self) -> Role {
        let is_builtin = |declaration: Function, _: &Run| Name::of(&declaration.raw_name()).is_some();
        Role { replaces: Some(std::sync::Arc::new(is_builtin)), ..Role::default() }
    }
}

/// What is wrong with `user`'s use of `builtin`, unless it is a plain call.
fn misuse(builtin: Value, user: Value) -> Option<&'static str> {
    // A call's last operand is its callee.
    let only_calls = || user.operands().rev().skip(1).all(|operand| operand != builtin);
    match user.opcode() {
        Some(Opcode::LLVMCall) if only_calls() => None,
        Some(Opcode::LLVMInvoke) if only_calls() => Some("a builtin must be reached by call, not by invoke"),
        _ => Some("its address is taken, but a builtin can only be called"),
    }
}

/// An error for each use of `builtin` other than a plain call to a declaration.
fn misuses(builtin: Function) -> Vec<Error> {
    let defined = "the module defines it, but names that start with __cm_cl_ are kept for builtins";
    let defined = Some(defined).filter(|_| !builtin.is_declaration());
    let name = || display_symbol(&builtin.name());
    let report = |user: Value<'_>| {
        let cause = defined.or_else(|| misuse(builtin.value(), user))?;
        let owner = display_symbol(&user.parent_function().map_or(user, |function| function.value()).name());
        let message = format!("cannot lower {}, used by {owner}: {cause}", name());
        Some(if user.is_constant() { message.into() } else { Error::at(user, message) })
    };
    let mut errors: Vec<_> = builtin.final_users().filter_map(report).collect();
    if errors.is_empty() {
        errors.extend(defined.map(|cause| format!("cannot lower {}: {cause}", name()).into()));
    }
    // The order of a use list depends on how the module was read.
    errors.sort_by_cached_key(|error| {
        (error.message.clone(), error.location.as_ref().map(ToString::to_string))
    });
    errors
}

fn recognise<'c>(run: &Run, declaration: Function<'c>) -> Action<Rule<'c>> {
    let symbol = declaration.raw_name();
    let Some(name) = Name::of(&symbol) else { return Action::Ignore };
    let has_vectors = || declaration.value_type().parts().iter().any(|ty| ty.lanes().is_some());
    let builtin = match BUILTINS.iter().find(|builtin| builtin.name.as_bytes() == name.builtin) {
        None => Err(format!("CM-CL has no builtin {PREFIX}{}", name.builtin.escape_ascii())),
        // On x86-64 a `float2` arrives as a `double`, which would pass every other check.
        Some(_) if name.mentions_vectors() && !has_vectors() => {
            Err("a C ABI has turned its vectors into other types; compile CM-CL for spir64".to_owned())
        }
        Some(builtin) => Ok(builtin),
    };
    if let (Err(cause), false) = (&builtin, declaration.is_used()) {
        run.warn(
            &format!("dropping {}, which nothing calls: {cause}", display_symbol(&declaration.name())),
            None,
        );
    }
    Action::Replace(Rule { builtin, checked: Cell::default(), replacement: Cell::default() })
}

impl Translate {
    fn lower<'c>(
        &self,
        run: &Run<'_, 'c>,
        rule: &Rule<'c>,
        builder: &Builder<'c>,
        call: Call<'c>,
    ) -> Lowered<'c> {
        let (builtin, operands) = (rule.builtin.clone()?, call.arguments());
        if rule.checked.get() != Some(call.called_type()) {
            shape::check_types(builtin.operands, builtin.result, &operands, call.ty())?;
            rule.checked.set(Some(call.called_type()));
            rule.replacement.set(None);
        }
        shape::check_constants(builtin.operands, &operands)?;

        let site =
            Site { run, builder, call, operands, portable: self.portable, replacement: &rule.replacement };
        let result = match if self.portable { &builtin.portable } else { &builtin.genx } {
            Lowering::Llvm(name) => site.call_llvm(name, &site.operands),
            Lowering::LlvmMaybeFast(name) => arithmetic::maybe_fast(&site, name),
            Lowering::Intel(intrinsic, emit) => emit(&site, intrinsic)?,
            Lowering::Hook(hook) => hook.lower(&site)?,
            Lowering::Inline(emit) => return emit(&site),
            Lowering::IntelOnly(reason) => {
                return Err(format!("it has no portable meaning, because {reason}"));
            }
        };
        Ok((!call.ty().is_void()).then_some(result))
    }
}
