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

use super::calls::{Lowered, Verdict, replace_calls};
use super::{Error, Kind, Pass, PassInfo, Result, Run};
use crate::llvm::{Builder, Call, Convention, Family, Function, ModuleExt, Opcode, Type, Value};
use crate::signature::display_symbol;
use name::{Name, PREFIX};
use site::Site;
use table::{BUILTINS, Builtin, Lowering};

pub const INFO: PassInfo = PassInfo {
    name: c"cmcl-translate",
    options: &[("mode", Kind::Choice(&["genx", "portable"]))],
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
        let builtins = run.module.functions().filter(|function| Name::of(function.raw_name()).is_some());
        Error::all(builtins.flat_map(misuses))?;
        let changed = replace_calls(
            run,
            |function| recognise(run, function),
            |rule, builder, call| self.lower(run, rule, builder, call),
        )?;
        if changed && self.portable {
            drop_spir_conventions(run);
        }
        Ok(changed)
    }

    fn replaces(&self, declaration: Function, _: &Run) -> bool {
        Name::of(declaration.raw_name()).is_some()
    }
}

/// CM-CL is compiled for SPIR and then retargeted, but of the CPUs only x86 knows SPIR's conventions.
fn drop_spir_conventions(run: &Run) {
    if run.target.family != Family::Cpu || matches!(run.target.architecture, "x86_64" | "i386") {
        return;
    }
    let is_spir = |convention| matches!(convention, Convention::SPIR_FUNC | Convention::SPIR_KERNEL);
    for function in run.module.functions() {
        if is_spir(function.convention()) {
            function.set_convention(Convention::C);
        }
        for call in function.calls_made().filter(|call| is_spir(call.convention())) {
            call.set_convention(Convention::C);
        }
    }
}

/// An error for each use of `builtin` other than a plain call to a declaration.
fn misuses(builtin: Function) -> Vec<Error> {
    let is_invoke = |user: Value| user.opcode() == Some(Opcode::LLVMInvoke);
    if builtin.is_declaration() && !builtin.is_address_taken() && !builtin.users().any(is_invoke) {
        return Vec::new();
    }
    let name = display_symbol(&builtin.name());
    let defined = format!("the module defines it, but names that start with {PREFIX} are kept for builtins");
    let misuse = |user: Value<'_>| {
        let takes_address =
            |call: Call| call.callee() != builtin.value() || call.arguments().contains(&call.callee());
        let cause = match user.as_call() {
            _ if !builtin.is_declaration() => &defined,
            Some(call) if !takes_address(call) && !is_invoke(user) => return None,
            Some(call) if !takes_address(call) => "a builtin must be reached by call, not by invoke",
            _ => "its address is taken, but a builtin can only be called",
        };
        let owner = display_symbol(&user.parent_function().map_or(user, |function| function.value()).name());
        let message = format!("cannot lower {name}, used by {owner}: {cause}");
        Some(if user.is_constant() { message.into() } else { Error::at(user, message) })
    };
    let mut errors: Vec<_> = builtin.final_users().filter_map(misuse).collect();
    if errors.is_empty() {
        errors.push(format!("cannot lower {name}: {defined}").into());
    }
    // The order of a use list depends on how the module was read.
    errors.sort_by_cached_key(|error| {
        (error.message.clone(), error.location.as_ref().map(ToString::to_string))
    });
    errors
}

fn recognise<'c>(run: &Run, declaration: Function<'c>) -> Verdict<Rule<'c>> {
    let Some(name) = Name::of(declaration.raw_name()) else { return Verdict::Unknown };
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
    Verdict::Replace(Rule { builtin, checked: Cell::default(), replacement: Cell::default() })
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
