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
mod uses;
mod vector_atomic;

use std::cell::Cell;
use std::sync::Arc;

use crate::emit::calls::{Action, Lowered, replace_calls};
use crate::llvm::{Builder, Call, Function, ModuleExt, Type};
use crate::pass_api::{Error, OptionKind, Pass, PassInfo, Result, Role, Run};
use crate::signature::display_symbol;
use name::{BuiltinName, PREFIX};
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

/// How to lower the calls to one declaration.
struct Rule<'c> {
    /// The declaration's row of the table, or the error to report at each call.
    builtin: std::result::Result<&'static Builtin, String>,
    /// The function type of the last call that passed the type check. A call need not have its callee's type.
    checked_type: Cell<Option<Type<'c>>>,
    /// The intrinsic that calls of that type become, once one of them has been lowered.
    cached_intrinsic: Cell<Option<Function<'c>>>,
}

impl Pass for Translate {
    fn run(&self, run: &Run) -> Result<bool> {
        let builtins = run.module.functions().filter(|&function| has_builtin_name(function));
        Error::all(builtins.flat_map(uses::check))?;
        replace_calls(
            run,
            |declaration| recognise(run, declaration),
            |rule, builder, call| self.lower(run, rule, builder, call),
        )
    }

    fn role(&self) -> Role {
        let replaces = |declaration: Function, _: &Run| has_builtin_name(declaration);
        Role { replaces: Some(Arc::new(replaces)), ..Role::default() }
    }
}

fn has_builtin_name(function: Function) -> bool {
    BuiltinName::parse(&function.raw_name()).is_some()
}

fn recognise<'c>(run: &Run, declaration: Function<'c>) -> Action<Rule<'c>> {
    let symbol = declaration.raw_name();
    let Some(name) = BuiltinName::parse(&symbol) else { return Action::Ignore };
    let builtin = find_builtin(&name, declaration);
    // An error is reported at each call, so a bad declaration without calls would go unnoticed.
    if let Err(cause) = &builtin
        && !declaration.is_used()
    {
        let name = display_symbol(&declaration.name());
        run.warn(&format!("dropping {name}, which nothing calls: {cause}"), None);
    }
    Action::Replace(Rule { builtin, checked_type: Cell::default(), cached_intrinsic: Cell::default() })
}

fn find_builtin(name: &BuiltinName, declaration: Function) -> std::result::Result<&'static Builtin, String> {
    let Some(builtin) = BUILTINS.iter().find(|builtin| builtin.name.as_bytes() == name.builtin) else {
        return Err(format!("CM-CL has no builtin {PREFIX}{}", name.builtin.escape_ascii()));
    };
    // On x86-64 a `float2` arrives as a `double`, which would pass every other check.
    if name.mentions_vectors() && !has_vector_types(declaration) {
        return Err("a C ABI has turned its vectors into other types; compile CM-CL for spir64".to_owned());
    }
    Ok(builtin)
}

fn has_vector_types(function: Function) -> bool {
    function.value_type().parts().iter().any(|ty| ty.lanes().is_some())
}

impl Translate {
    fn lower<'c>(
        &self,
        run: &Run<'_, 'c>,
        rule: &Rule<'c>,
        builder: &Builder<'c>,
        call: Call<'c>,
    ) -> Lowered<'c> {
        let builtin = rule.builtin.clone()?;
        let operands = call.arguments();
        if rule.checked_type.get() != Some(call.called_type()) {
            shape::check_types(builtin.operands, builtin.result, &operands, call.ty())?;
            rule.checked_type.set(Some(call.called_type()));
            rule.cached_intrinsic.set(None);
        }
        shape::check_constants(builtin.operands, &operands)?;

        let cached_intrinsic = &rule.cached_intrinsic;
        let site = Site { run, builder, call, operands, portable: self.portable, cached_intrinsic };
        let lowering = if self.portable { &builtin.portable } else { &builtin.genx };
        let result = match lowering {
            Lowering::Llvm(name) => site.call_llvm(name, &site.operands),
            Lowering::LlvmMaybeFast(name) => arithmetic::call_maybe_fast(&site, name),
            Lowering::Intel(intrinsic, adapter) => adapter(&site, intrinsic)?,
            Lowering::Hook(hook) => hook.lower(&site)?,
            Lowering::Inline(emit) => return emit(&site),
            Lowering::IntelOnly(reason) => {
                return Err(format!("it has no portable meaning, because {reason}"));
            }
        };
        if call.ty().is_void() { Ok(None) } else { Ok(Some(result)) }
    }
}
