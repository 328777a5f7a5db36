//! Calls to the intrinsics that LLVM no longer has, or has with another type.
//!
//! Each family lists rows: names, the signature they had, and a lowering. All calls are checked
//! before any is lowered, so a lowering cannot fail.

mod atomic;
mod bits;
mod gpu;
mod neon;
mod pattern;
mod renamed;
mod runtime;
mod x86;

use std::collections::HashMap;
use std::ops::Index;

use super::exceptions::{self, Landing, Landings};
use super::{Upgrade, text};
use crate::emit::calls::{Action, replace_calls};
use crate::llvm::legacy::{self, Standing};
use crate::llvm::{Builder, Call, Function, ModuleExt, Value};
use crate::pass_api::{Error, Result, Run};

const FAMILIES: [&[Row]; 7] =
    [atomic::ROWS, bits::ROWS, runtime::ROWS, exceptions::ROWS, x86::ROWS, neon::ROWS, gpu::ROWS];

/// Their back ends live outside LLVM, and know these intrinsics.
const VENDORS: [&str; 2] = ["genx.", "vc."];

pub struct Row {
    /// Without `llvm.`, and mostly without the types that may follow.
    names: &'static str,
    /// In the notation of [`pattern`].
    signature: &'static str,
    lower: Lowering,
}

enum Lowering {
    Value(for<'c> fn(&Builder<'c>, &Site<'_, 'c>) -> Value<'c>),
    Effect(for<'c> fn(&Builder<'c>, &Site<'_, 'c>)),
}

impl Row {
    pub const fn value(
        names: &'static str,
        signature: &'static str,
        lower: for<'c> fn(&Builder<'c>, &Site<'_, 'c>) -> Value<'c>,
    ) -> Self {
        Self { names, signature, lower: Lowering::Value(lower) }
    }

    pub const fn effect(
        names: &'static str,
        signature: &'static str,
        lower: for<'c> fn(&Builder<'c>, &Site<'_, 'c>),
    ) -> Self {
        Self { names, signature, lower: Lowering::Effect(lower) }
    }
}

/// A call being lowered. Indexing gives its arguments.
pub struct Site<'a, 'c> {
    pub run: &'a Run<'a, 'c>,
    pub call: Call<'c>,
    /// The one of its row's names that it goes by.
    pub name: &'static str,
    pub landing: Option<&'a Landing<'c>>,
    arguments: Vec<Value<'c>>,
}

impl<'c> Index<usize> for Site<'_, 'c> {
    type Output = Value<'c>;

    fn index(&self, index: usize) -> &Value<'c> {
        &self.arguments[index]
    }
}

enum Rule {
    Row(&'static Row, &'static str),
    /// The intrinsic lives on under this name.
    Renamed(String),
}

/// The legacy declarations of a module. An unused one needs no rule, and may have any type.
#[derive(Default)]
pub struct Legacy<'c> {
    rules: HashMap<Function<'c>, Option<Rule>>,
    /// Those whose name today's intrinsic needs, in module order.
    namesakes: Vec<Function<'c>>,
}

impl<'c> Legacy<'c> {
    pub fn is_empty(&self) -> bool {
        self.rules.is_empty()
    }

    /// The name in its row of the intrinsic that `call` calls.
    pub fn name_of(&self, call: Call<'c>) -> Option<&'static str> {
        match self.rules.get(&call.callee().as_function()?)? {
            Some(Rule::Row(_, name)) => Some(name),
            _ => None,
        }
    }
}

/// `atomic.swap.i32.p0i32` without its types.
fn stem(mut name: &str) -> &str {
    let is_type =
        |suffix: &str| matches!(suffix.as_bytes(), [b'i' | b'f' | b'p' | b'v', b'0'..=b'9', ..] | b"ppcf128");
    while let Some((rest, _)) = name.rsplit_once('.').filter(|(_, suffix)| is_type(suffix)) {
        name = rest;
    }
    name
}

fn rows_named(name: &str) -> Vec<(&'static Row, &'static str)> {
    let stem = stem(name);
    let spelling = |row: &Row| row.names.split_ascii_whitespace().find(|&own| own == name || own == stem);
    FAMILIES.into_iter().flatten().filter_map(|row| Some((row, spelling(row)?))).collect()
}

/// Finds and checks the legacy declarations, and warns of the unknown ones.
pub fn recognise<'c>(upgrade: &Upgrade<'_, 'c>) -> Result<Legacy<'c>> {
    legacy::unbind_old_prefetches(upgrade.run.module, &format!("{}prefetch", text::LEGACY_PREFIX));
    let (mut legacy, mut errors) = (Legacy::default(), Vec::new());
    for function in
        upgrade.run.module.functions().filter(|function| function.is_reserved() && function.is_declaration())
    {
        let standing = legacy::standing(function);
        let full_name = function.name();
        let name = full_name.strip_prefix(text::LEGACY_PREFIX).unwrap_or(&full_name["llvm.".len()..]);
        if standing == Standing::Current || VENDORS.iter().any(|vendor| name.starts_with(vendor)) {
            continue;
        }
        let (rows, successor) = (rows_named(name), renamed::successor(function, name));
        let is_legacy = !rows.is_empty() || successor.is_some() && standing == Standing::Unknown;
        if !is_legacy && standing == Standing::Unknown {
            let message = format!("{full_name} is no intrinsic of this LLVM, and has no upgrade");
            upgrade
                .run
                .warn(&upgrade.about(function.symbol(), &message), function.calls().next().map(Call::value));
        } else if function.is_used() {
            match choose_rule(function, &rows, successor) {
                Ok(rule) => drop(legacy.rules.insert(function, Some(rule))),
                Err(cause) => errors.push(upgrade.error(
                    function.symbol(),
                    function.calls().next().map(Call::value),
                    &format!("cannot upgrade llvm.{name}: {cause}"),
                )),
            }
            legacy.namesakes.extend((standing == Standing::Mismatched).then_some(function));
        } else if is_legacy {
            legacy.rules.insert(function, None);
            legacy.namesakes.extend((standing == Standing::Mismatched).then_some(function));
        }
    }
    Error::all(errors).map(|()| legacy)
}

fn choose_rule(
    function: Function,
    rows: &[(&'static Row, &'static str)],
    successor: Option<renamed::Successor>,
) -> std::result::Result<Rule, String> {
    let ty = function.value_type();
    if function.is_address_taken() {
        return Err("its address is taken".to_owned());
    }
    if let Some(odd) = function.calls().find(|call| call.called_type() != ty) {
        return Err(format!(
            "it is declared as {ty}, but {} calls it as {}",
            odd.caller().name(),
            odd.called_type()
        ));
    }
    if let Some(&(row, name)) = rows.iter().find(|(row, _)| pattern::matches(row.signature, function)) {
        return Ok(Rule::Row(row, name));
    }
    let expected = match successor {
        Some(successor) if successor.accepts(ty) => return Ok(Rule::Renamed(successor.name)),
        Some(successor) if rows.is_empty() => successor.ty.to_string(),
        None if rows.is_empty() => {
            return Err(format!("no version of LLVM known here gave it the type {ty}"));
        }
        _ => rows.iter().map(|(row, _)| pattern::explain(row.signature)).collect::<Vec<_>>().join(" or "),
    };
    Err(format!("its type is {ty}, but should be {expected}"))
}

/// Returns whether the module changed.
pub fn lower<'c>(run: &Run<'_, 'c>, legacy: &Legacy<'c>, landings: &Landings<'c>) -> Result<bool> {
    if legacy.is_empty() {
        return Ok(false);
    }
    for namesake in &legacy.namesakes {
        namesake.set_name(namesake.name().replacen("llvm.", text::LEGACY_PREFIX, 1));
    }
    replace_calls(
        run,
        |function| legacy.rules.get(&function).map_or(Action::Ignore, Action::Replace),
        |rule, builder, call| {
            Ok(match rule.as_ref().expect("a declaration that is called has a rule") {
                Rule::Renamed(name) => renamed::call(builder, name, call),
                &Rule::Row(row, name) => {
                    let site = Site {
                        run,
                        call,
                        name,
                        landing: landings.get(&call.caller()),
                        arguments: call.arguments(),
                    };
                    match row.lower {
                        Lowering::Value(lower) => Some(lower(builder, &site)),
                        Lowering::Effect(lower) => {
                            lower(builder, &site);
                            None
                        }
                    }
                }
            })
        },
    )
}
