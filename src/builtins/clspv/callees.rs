//! Calls to what clspv's back end provides: pseudo-intrinsics, and the builtins that it knows.

use crate::builtins::site::{Platform, Site};
use crate::emit::expr::Expr;
use crate::llvm::{Architecture, Effects, Family, Type, Value};
use crate::signature::{Numeric, Signature, SourceType};

pub const CPU_ABI: &str = "it would need a call that passes vectors by this CPU's ABI";

/// The reason to leave a call whose lowering calls another builtin. That call has the source's types, but a
/// CPU's ABI passes vectors as other types.
pub fn needs_cpu_abi(signature: &Signature, platform: Platform) -> Option<&'static str> {
    let has_abi =
        platform.target.family == Family::Cpu && platform.target.architecture != Architecture::Unknown;
    let has_vectors = signature.parameters.iter().filter_map(SourceType::as_numeric).any(Numeric::is_vector);
    (has_abi && has_vectors).then_some(CPU_ABI)
}

impl<'a> Site<'a> {
    /// Calls a pseudo-intrinsic: a function that clspv's back end replaces with a SPIR-V instruction.
    /// Unlike a builtin, it has the C convention unless the module says otherwise.
    pub(super) fn call_pseudo(
        self,
        name: &str,
        result: Type<'a>,
        arguments: &[Value<'a>],
        effects: Effects,
    ) -> Value<'a> {
        let call =
            self.builder.call_external(name, result, arguments, |declaration| effects.give_to(declaration));
        call.ensure_debug_location();
        call.value()
    }

    /// Calls a pseudo-intrinsic that has no effects.
    pub(super) fn call_pure_pseudo(self, name: &str, result: Numeric, operand: Expr<'a>) -> Expr<'a> {
        let value =
            self.call_pseudo(name, result.ir_type(self.builder.context()), &[operand.value], Effects::PURE);
        Expr::new(self.builder, value, result)
    }

    /// Calls the overload of `name` for `operands`, whose result has the type of the first.
    pub(super) fn call_builtin(self, name: &str, operands: &[Expr<'a>]) -> Expr<'a> {
        let parameters = operands.iter().map(|operand| SourceType::Numeric(operand.ty)).collect();
        let symbol = Signature { name: name.to_owned(), parameters }.mangle();
        let arguments: Vec<_> = operands.iter().map(|operand| operand.value).collect();
        operands[0].with(self.call_runtime(&symbol, arguments[0].ty(), &arguments, Effects::PURE))
    }
}
