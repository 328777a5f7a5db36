//! Tables of builtins: finding the row for a declaration, and lowering its calls.

use std::collections::HashMap;

use super::expr::Expr;
use super::gpu;
use super::math::nvptx;
use super::overload::Overloads;
use super::sharing::{self, Usage};
use super::site::{Argument, Platform, Site};
use crate::llvm::{Builder, Call, Function, ModuleExt, Value};
use crate::passes::calls::{Lowered, Verdict, replace_calls};
use crate::passes::{Result, Run};
use crate::signature::abi::SourceCall;
use crate::signature::{Signature, SourceType, names};

/// Why the calls to an overload must stay, if they must. It completes "left sin(float): ...".
pub type Objection = fn(&Signature, Platform) -> Option<&'static str>;

/// A row. Its names are separated by spaces, and one that ends in `*` is a prefix.
pub struct Builtin {
    names: &'static str,
    overloads: Overloads,
    objection: Objection,
    lowering: Lowering,
}

#[derive(Clone, Copy)]
enum Lowering {
    Number(fn(Site) -> Expr),
    Effect(fn(Site)),
    Opaque(fn(Site) -> Value),
}

impl Builtin {
    const fn row(names: &'static str, overloads: Overloads, lowering: Lowering) -> Self {
        Self { names, overloads, objection: |_, _| None, lowering }
    }

    /// A builtin that returns a number.
    pub const fn new(names: &'static str, overloads: Overloads, lower: fn(Site) -> Expr) -> Self {
        Self::row(names, overloads, Lowering::Number(lower))
    }

    /// A builtin that returns nothing.
    pub const fn effect(names: &'static str, overloads: Overloads, lower: fn(Site)) -> Self {
        Self::row(names, overloads, Lowering::Effect(lower))
    }

    /// A builtin that returns a pointer or a handle.
    pub const fn opaque(names: &'static str, overloads: Overloads, lower: fn(Site) -> Value) -> Self {
        Self::row(names, overloads, Lowering::Opaque(lower))
    }

    /// Leaves the calls for which `objection` gives a reason.
    pub const fn unless(self, objection: Objection) -> Self {
        Self { objection, ..self }
    }

    /// The same for each of `rows`.
    pub const fn all_unless<const COUNT: usize>(
        objection: Objection,
        mut rows: [Self; COUNT],
    ) -> [Self; COUNT] {
        let mut index = 0;
        while index < COUNT {
            rows[index].objection = objection;
            index += 1;
        }
        rows
    }
}

/// Rows by name. The first whose overloads fit wins, whole names before prefixes.
#[derive(Default)]
pub struct Table {
    by_name: HashMap<&'static str, Vec<&'static Builtin>>,
    by_prefix: Vec<(&'static str, &'static Builtin)>,
    /// Whether remarks say why the builtins that have no row stay.
    explains_others: bool,
}

/// A row, applied to one overload.
pub struct Rule {
    lowering: Lowering,
    signature: Signature,
    result: SourceType,
}

impl Table {
    pub fn new(families: impl IntoIterator<Item = &'static [Builtin]>) -> Self {
        let mut table = Self { explains_others: true, ..Self::default() };
        for builtin in families.into_iter().flatten() {
            for name in builtin.names.split_ascii_whitespace() {
                match name.strip_suffix('*') {
                    Some(prefix) => table.by_prefix.push((prefix, builtin)),
                    None => table.by_name.entry(name).or_default().push(builtin),
                }
            }
        }
        table
    }

    /// For a table that runs after another, which has made those remarks.
    pub fn without_other_remarks(self) -> Self {
        Self { explains_others: false, ..self }
    }

    pub fn find(&self, signature: &Signature) -> Option<(&'static Builtin, SourceType)> {
        let name = signature.name.as_str();
        let named = self.by_name.get(name).into_iter().flatten().copied();
        let prefixed = self.by_prefix.iter().filter(|(prefix, _)| name.starts_with(prefix)).map(|row| row.1);
        named.chain(prefixed).find_map(|builtin| Some((builtin, (builtin.overloads)(signature)?)))
    }

    pub fn recognise(&self, declaration: Function, platform: Platform) -> Verdict<Rule> {
        let symbol = declaration.name();
        let signature = Signature::demangle(&symbol).or_else(|| nvptx::libdevice_signature(&symbol));
        let Some(signature) = signature else { return Verdict::Unknown };
        match self.find(&signature) {
            Some((builtin, result)) => match (builtin.objection)(&signature, platform) {
                Some(reason) => Verdict::Leave(reason),
                None => Verdict::Replace(Rule { lowering: builtin.lowering, signature, result }),
            },
            None if !self.explains_others || gpu::defines(&signature, platform.target) => Verdict::Unknown,
            None if names::belongs_to_runtime(&signature.name) => Verdict::Leave("it belongs to the runtime"),
            None if names::is_builtin(&signature.name) => Verdict::Leave("no builtin has these parameters"),
            None => Verdict::Unknown,
        }
    }

    /// The body of [`Pass::replaces`](crate::passes::Pass::replaces).
    pub fn replaces(&self, declaration: Function, platform: Platform) -> bool {
        matches!(self.recognise(declaration, platform), Verdict::Replace(_))
    }

    /// The body of [`Pass::run`](crate::passes::Pass::run).
    pub fn run(&self, run: &Run, platform: Platform) -> Result<bool> {
        let mut declarations = run.module.functions().filter(|function| function.is_declaration());
        let has_work = declarations.any(|declaration| self.replaces(declaration, platform));
        let usages = if has_work { sharing::survey(run.module) } else { HashMap::new() };
        replace_calls(
            run,
            |declaration| self.recognise(declaration, platform),
            |rule, builder, call| {
                rule.lower(builder, call, platform, usages.get(&call).copied().unwrap_or_default())
            },
        )
    }
}

impl Rule {
    pub fn lower<'c>(
        &self,
        builder: &Builder<'c>,
        call: Call<'c>,
        platform: Platform,
        usage: Usage,
    ) -> Lowered<'c> {
        let Self { signature, result, .. } = self;
        let source = SourceCall::new(call, signature, result, platform.target)
            .ok_or_else(|| format!("the signature {} does not fit that name", call.called_type()))?;
        let has_floats = signature
            .parameters
            .iter()
            .chain([result])
            .any(|ty| ty.as_numeric().is_some_and(|ty| ty.scalar.is_float()));
        if has_floats && platform.is_x86() && builder.has_feature("x87") && !builder.has_feature("sse2") {
            return Err("the x87 unit does not round as OpenCL demands; compile with -msse2".to_owned());
        }
        builder.forbid_reordering();
        let values = source.arguments(builder).into_iter().zip(&signature.parameters);
        let arguments: Vec<_> = values.map(|(value, ty)| Argument::new(builder, value, ty)).collect();
        let is_scalar =
            signature.parameters.iter().filter_map(SourceType::as_numeric).all(|ty| !ty.is_vector());
        let site =
            Site { builder, call, platform, signature, result, arguments: &arguments, usage, is_scalar };
        let value = match self.lowering {
            Lowering::Number(lower) => Some(site.constant(site.result_type(), lower(site)).value),
            Lowering::Opaque(lower) => Some(lower(site)),
            Lowering::Effect(lower) => {
                lower(site);
                None
            }
        };
        Ok(source.deliver(builder, value.map(|value| builder.adopt(value))))
    }
}

#[cfg(test)]
mod tests {
    use super::super::PORTABLE;
    use super::*;

    const BUILTINS: [&str; 6] = [
        "_Z23convert_uchar16_sat_rteDv16_f",
        "_Z17vstorea_half4_rtnDv4_dmPU3AS1Dh",
        "_Z6vload3jPKs",
        "_Z28dot_acc_sat_4x8packed_us_intjji",
        "_Z8shuffle2Dv4_fS_Dv8_j",
        "_Z25atomic_fetch_xor_explicitPVU7_Atomicii12memory_order12memory_scope",
    ];

    #[test]
    fn a_name_with_anything_added_is_no_builtin() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..5000 {
            let mut signature = Signature::demangle(random.choice(BUILTINS).unwrap()).unwrap();
            assert!(PORTABLE.find(&signature).is_some(), "{signature}");
            if random.bool() {
                let extra = random.choice(["0", "+", "_", "é", "_sat", "_rtz", "16"]).unwrap();
                signature.name.insert_str(random.usize(..=signature.name.len()), extra);
            } else {
                let extra = random.choice(&signature.parameters).unwrap().clone();
                signature.parameters.insert(random.usize(..=signature.parameters.len()), extra);
            }
            assert!(PORTABLE.find(&signature).is_none(), "{signature}");
        }
    }
}
