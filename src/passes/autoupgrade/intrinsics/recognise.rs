//! Finds a module's declarations of legacy intrinsics, and chooses how to upgrade each.

use std::collections::HashMap;

use inkwell::module::Module;

use super::pattern;
use super::renamed::Successor;
use super::table::{self, NamedRow};
use crate::llvm::legacy::{self, Standing};
use crate::llvm::{Call, Function, ModuleExt};
use crate::pass_api::{Error, Result};
use crate::passes::autoupgrade::reporter::Reporter;
use crate::passes::autoupgrade::text::placeholders::LEGACY_PREFIX;

/// Stock LLVM does not know Intel's intrinsics, but they are not legacy: their back end lives outside LLVM.
const VENDOR_PREFIXES: [&str; 2] = ["genx.", "vc."];

/// How to upgrade one declaration.
pub enum Rule {
    /// This row lowers its calls.
    Row(NamedRow),
    /// Its calls go to the intrinsic of this name.
    Renamed(String),
    /// Nothing uses it, so it is only erased, and may have any type.
    Unused,
}

#[derive(Default)]
pub struct LegacyIntrinsics<'c> {
    pub(super) rules: HashMap<Function<'c>, Rule>,
    /// The declarations that have the name of one of today's intrinsics, but not its type. In module order.
    pub(super) with_current_names: Vec<Function<'c>>,
}

impl<'c> LegacyIntrinsics<'c> {
    pub fn is_empty(&self) -> bool {
        self.rules.is_empty()
    }

    /// If a row lowers `call`, the name that the row has for the callee.
    pub fn name_of_callee(&self, call: Call<'c>) -> Option<&'static str> {
        let callee = call.callee().as_function()?;
        match self.rules.get(&callee) {
            Some(Rule::Row(found)) => Some(found.name),
            _ => None,
        }
    }
}

/// Finds and checks the legacy declarations, and warns about the `llvm.*` names that have no upgrade.
pub fn recognise<'c>(module: &Module<'c>, reporter: &Reporter<'_, 'c>) -> Result<LegacyIntrinsics<'c>> {
    legacy::unbind_old_prefetches(module, &format!("{LEGACY_PREFIX}prefetch"));
    let mut intrinsics = LegacyIntrinsics::default();
    let mut errors = Vec::new();
    for declaration in
        module.functions().filter(|function| function.is_reserved() && function.is_declaration())
    {
        let standing = legacy::standing(declaration);
        if standing == Standing::Current {
            continue;
        }
        match rule_for(declaration, standing, reporter) {
            Ok(Some(rule)) => {
                intrinsics.rules.insert(declaration, rule);
                if standing == Standing::Mismatched {
                    intrinsics.with_current_names.push(declaration);
                }
            }
            Ok(None) => {}
            Err(message) => errors.push(reporter.error(declaration, declaration.calls().next(), &message)),
        }
    }
    Error::all(errors)?;
    Ok(intrinsics)
}

/// Returns none for a declaration that stays as it is.
fn rule_for<'c>(
    declaration: Function<'c>,
    standing: Standing,
    reporter: &Reporter<'_, 'c>,
) -> std::result::Result<Option<Rule>, String> {
    let full_name = declaration.name();
    let name = full_name.strip_prefix(LEGACY_PREFIX).unwrap_or(&full_name["llvm.".len()..]);
    if VENDOR_PREFIXES.iter().any(|prefix| name.starts_with(prefix)) {
        return Ok(None);
    }

    let rows = table::rows_named(name);
    let successor = Successor::find(declaration.ty().context(), name);
    let is_unknown_to_llvm = standing == Standing::Unknown;
    let has_legacy_name = !rows.is_empty() || (is_unknown_to_llvm && successor.is_some());
    if is_unknown_to_llvm && !has_legacy_name {
        let message = format!("{full_name} is no intrinsic of this LLVM, and has no upgrade");
        reporter.warn(declaration, declaration.calls().next(), &message);
        return Ok(None);
    }
    if !declaration.is_used() {
        return Ok(has_legacy_name.then_some(Rule::Unused));
    }
    let rule = check_uses(declaration).and_then(|()| match_signature(declaration, &rows, successor));
    rule.map(Some).map_err(|cause| format!("cannot upgrade llvm.{name}: {cause}"))
}

/// Checks that every use is a call with the declared type.
fn check_uses(declaration: Function) -> std::result::Result<(), String> {
    if declaration.is_address_taken() {
        return Err("its address is taken".to_owned());
    }
    let declared_type = declaration.value_type();
    for call in declaration.calls() {
        if call.called_type() != declared_type {
            let caller = call.caller().name();
            return Err(format!(
                "it is declared as {declared_type}, but {caller} calls it as {}",
                call.called_type()
            ));
        }
    }
    Ok(())
}

/// Chooses the first of `rows` whose signature the declaration has, or else its successor if that fits.
fn match_signature(
    declaration: Function,
    rows: &[NamedRow],
    successor: Option<Successor>,
) -> std::result::Result<Rule, String> {
    let ty = declaration.value_type();
    if let Some(&found) = rows.iter().find(|found| pattern::matches(found.row.signature, declaration)) {
        return Ok(Rule::Row(found));
    }
    if let Some(successor) = &successor
        && successor.accepts(ty)
    {
        return Ok(Rule::Renamed(successor.name.clone()));
    }

    if !rows.is_empty() {
        let signatures: Vec<_> = rows.iter().map(|found| pattern::explain(found.row.signature)).collect();
        Err(format!("its type is {ty}, but should be {}", signatures.join(" or ")))
    } else if let Some(successor) = successor {
        Err(format!("its type is {ty}, but should be {}", successor.ty))
    } else {
        Err(format!("no version of LLVM known here gave it the type {ty}"))
    }
}
