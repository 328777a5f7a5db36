//! `replace-opencl-builtin` turns calls to OpenCL C's builtins into plain IR.
//!
//!     opt -passes='replace-opencl-builtin<math=libm>'
//!
//! ```llvm
//! %y = call double @_Z4fabsDv2_f(double %x)   ; becomes:  %v = bitcast double %x to <2 x float>
//!                                             ;           %a = call <2 x float> @llvm.fabs.v2f32(%v)
//!                                             ;           %y = bitcast <2 x float> %a to double
//! ```
//!
//! A lowering never emits a call to another builtin, so `pocl-link` can rely on [`Pass::replaces`].

mod clspv;
mod common;
mod expr;
mod math;
mod overload;

use super::calls::{Lowered, Verdict, replace_calls};
use super::{Kind, Pass, PassInfo, Result, Run};
use crate::llvm::{Builder, Call, Family, Function};
use crate::signature::abi::SourceCall;
use crate::signature::{Signature, SourceType, names};
use expr::Expr;
use overload::{Builtin, Lowering};

pub const INFO: PassInfo = PassInfo {
    name: c"replace-opencl-builtin",
    options: &[
        ("mode", Kind::Choice(&["portable", "clspv"])),
        ("f16-storage", Kind::Flag),
        ("math", Kind::Choice(&["auto", "libm", "keep"])),
    ],
    build: |options| {
        Ok(match options.text("mode") {
            Some("clspv") => Box::new(clspv::Clspv { f16_storage: options.flag("f16-storage") }),
            _ => Box::new(Replace { math: options.text("math").unwrap_or("auto").to_owned() }),
        })
    },
};

const FAMILIES: &[&[Builtin]] = &[common::BUILTINS, math::BUILTINS];

struct Replace {
    math: String,
}

struct Rule {
    builtin: &'static Builtin,
    signature: Signature,
    result: SourceType,
}

impl Replace {
    fn recognise(&self, declaration: Function, run: &Run) -> Verdict<Rule> {
        let Some(signature) = Signature::demangle(&declaration.name()) else { return Verdict::Unknown };
        if names::belongs_to_runtime(&signature.name) {
            return Verdict::Leave("it belongs to the runtime");
        }
        let mut rows = FAMILIES.iter().copied().flatten().filter(|builtin| builtin.name == signature.name);
        let Some((builtin, result)) =
            rows.find_map(|builtin| Some((builtin, (builtin.result)(&signature.parameters)?)))
        else {
            return Verdict::Unknown;
        };
        let uses_libm = self.math == "libm"
            || self.math == "auto" && run.target.family == Family::Cpu && !run.library_pending;
        if matches!(builtin.lowering, Lowering::Libm) && !uses_libm {
            return Verdict::Leave("math is kept for a library or the back end");
        }
        Verdict::Replace(Rule { builtin, signature, result })
    }
}

impl Pass for Replace {
    fn run(&self, run: &Run) -> Result<bool> {
        replace_calls(
            run,
            |declaration| self.recognise(declaration, run),
            |rule, builder, call| lower(run, rule, builder, call),
        )
    }

    fn replaces(&self, declaration: Function, run: &Run) -> bool {
        matches!(self.recognise(declaration, run), Verdict::Replace(_))
    }
}

fn lower<'c>(run: &Run<'_, 'c>, rule: &Rule, builder: &Builder<'c>, call: Call<'c>) -> Lowered<'c> {
    let source = SourceCall::new(call, &rule.signature, &rule.result, run.target)
        .ok_or_else(|| format!("the signature {} does not fit that name", call.called_type()))?;
    let types = rule.signature.parameters.iter().filter_map(SourceType::as_numeric);
    let arguments: Vec<_> = source
        .arguments(builder)
        .into_iter()
        .zip(types)
        .map(|(value, ty)| Expr::new(builder, value, ty))
        .collect();
    builder.set_fast_math(call.fast_math());
    let result = match rule.builtin.lowering {
        Lowering::Inline(emit) => emit(&arguments),
        Lowering::Libm => math::call_libm(run.module, rule.builtin.name, &arguments),
    };
    Ok(source.deliver(builder, Some(result.value)))
}
