//! Tables of builtins: finding the row for a declaration, and lowering its calls.

use std::collections::HashMap;

use super::overload::Overloads;
use super::site::{Argument, Platform, Site};
use super::usage::{self, Usage};
use crate::device::features::Feature;
use crate::emit::calls::{Action, Lowered, replace_calls};
use crate::emit::expr::Expr;
use crate::llvm::{Builder, Call, Function, ModuleExt, Value};
use crate::pass_api::{Result, Run};
use crate::signature::abi::SourceCall;
use crate::signature::{Signature, SourceType};

/// Why the calls to an overload must stay, if they must. It completes "left sin(float): ...".
pub type ReasonToLeave = fn(&Signature, Platform) -> Option<&'static str>;

/// A row of a table.
pub struct Builtin {
    /// Separated by spaces. One that ends in `*` is a prefix.
    names: &'static str,
    overloads: Overloads,
    reason_to_leave: ReasonToLeave,
    lowering: Lowering,
    is_in_libm: bool,
}

/// A function that emits a builtin's code, by the kind of result that it gives.
#[derive(Clone, Copy)]
enum Lowering {
    Number(fn(Site) -> Expr),
    Effect(fn(Site)),
    Opaque(fn(Site) -> Value),
}

impl Builtin {
    const fn with_lowering(names: &'static str, overloads: Overloads, lowering: Lowering) -> Self {
        Self { names, overloads, reason_to_leave: |_, _| None, lowering, is_in_libm: false }
    }

    /// A builtin that returns a number.
    pub const fn new(names: &'static str, overloads: Overloads, lower: fn(Site) -> Expr) -> Self {
        Self::with_lowering(names, overloads, Lowering::Number(lower))
    }

    /// The same, where the first name is also that of a function of C's math library.
    pub const fn libm(names: &'static str, overloads: Overloads, lower: fn(Site) -> Expr) -> Self {
        Self { is_in_libm: true, ..Self::new(names, overloads, lower) }
    }

    /// A builtin that returns nothing.
    pub const fn effect(names: &'static str, overloads: Overloads, lower: fn(Site)) -> Self {
        Self::with_lowering(names, overloads, Lowering::Effect(lower))
    }

    /// A builtin that returns a pointer or a handle.
    pub const fn opaque(names: &'static str, overloads: Overloads, lower: fn(Site) -> Value) -> Self {
        Self::with_lowering(names, overloads, Lowering::Opaque(lower))
    }

    /// Names that OpenCL C reserves. The row accepts no overload, so it is never lowered.
    pub const fn declared(names: &'static str) -> Self {
        Self::effect(names, |_| None, |_| {})
    }

    /// The name that the C library has too, if any.
    fn libm_name(&self) -> Option<&'static str> {
        if self.is_in_libm { self.names.split_ascii_whitespace().next() } else { None }
    }

    /// Leaves the calls for which `reason_to_leave` gives a reason.
    pub const fn unless(self, reason_to_leave: ReasonToLeave) -> Self {
        Self { reason_to_leave, ..self }
    }

    /// The same for each of `rows`.
    pub const fn all_unless<const COUNT: usize>(
        reason_to_leave: ReasonToLeave,
        mut rows: [Self; COUNT],
    ) -> [Self; COUNT] {
        let mut index = 0;
        while index < COUNT {
            rows[index].reason_to_leave = reason_to_leave;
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
}

/// A row, applied to one overload.
pub struct Rule {
    lowering: Lowering,
    signature: Signature,
    result: SourceType,
}

impl Table {
    pub fn new(families: impl IntoIterator<Item = &'static [Builtin]>) -> Self {
        let mut table = Self::default();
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

    fn rows_for(&self, name: &str) -> impl Iterator<Item = &'static Builtin> {
        let named = self.by_name.get(name).into_iter().flatten().copied();
        let prefixed = self.by_prefix.iter().filter(move |(prefix, _)| name.starts_with(prefix));
        named.chain(prefixed.map(|&(_, builtin)| builtin))
    }

    pub fn has_name(&self, name: &str) -> bool {
        self.rows_for(name).next().is_some()
    }

    pub fn is_in_libm(&self, name: &str) -> bool {
        self.rows_for(name).any(|row| row.libm_name() == Some(name))
    }

    /// The row that has this overload, and the overload's result type.
    pub fn find(&self, signature: &Signature) -> Option<(&'static Builtin, SourceType)> {
        for builtin in self.rows_for(&signature.name) {
            if let Some(result) = (builtin.overloads)(signature) {
                return Some((builtin, result));
            }
        }
        None
    }

    pub fn action_for(&self, signature: Signature, platform: Platform) -> Action<Rule> {
        let Some((builtin, result)) = self.find(&signature) else { return Action::Ignore };
        match (builtin.reason_to_leave)(&signature, platform) {
            Some(reason) => Action::Leave(reason),
            None => Action::Replace(Rule { lowering: builtin.lowering, signature, result }),
        }
    }

    pub fn recognise(&self, declaration: Function, platform: Platform) -> Action<Rule> {
        match Signature::demangle(&declaration.name()) {
            Some(signature) => self.action_for(signature, platform),
            None => Action::Ignore,
        }
    }
}

/// Lowers the calls that `recognise` has a rule for. Returns whether the module changed.
pub fn lower_calls(
    run: &Run,
    platform: Platform,
    recognise: impl Fn(Function, Platform) -> Action<Rule>,
) -> Result<bool> {
    // The survey analyses every function's loops, which a module without builtins is spared.
    let mut declarations = run.module.functions().filter(|function| function.is_declaration());
    let has_work = declarations.any(|declaration| recognise(declaration, platform).replaces());
    let usages = if has_work { usage::survey(run.module) } else { HashMap::new() };
    replace_calls(
        run,
        |declaration| recognise(declaration, platform),
        |rule, builder, call| {
            let usage = usages.get(&call).copied().unwrap_or_default();
            rule.lower(builder, call, platform, usage)
        },
    )
}

impl Rule {
    /// Recovers the source's arguments from `call`, emits the lowering, and returns its result as the ABI does.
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
        if platform.is_x86() && self.has_floats() && computes_on_x87(builder) {
            return Err("the x87 unit does not round as OpenCL demands; compile with -msse2".to_owned());
        }
        builder.forbid_reordering();
        let mut arguments = Vec::new();
        for (value, ty) in source.arguments(builder).into_iter().zip(&signature.parameters) {
            arguments.push(Argument::new(builder, value, ty));
        }
        let is_scalar = self.takes_only_scalars();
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

    fn has_floats(&self) -> bool {
        let types = self.signature.parameters.iter().chain([&self.result]);
        types.filter_map(SourceType::as_numeric).any(|ty| ty.scalar.is_float())
    }

    fn takes_only_scalars(&self) -> bool {
        self.signature.parameters.iter().filter_map(SourceType::as_numeric).all(|ty| !ty.is_vector())
    }
}

fn computes_on_x87(builder: &Builder) -> bool {
    builder.has_feature(Feature::X87) && !builder.has_feature(Feature::Sse2)
}
