//! The math builtins that a later pass expands. They are widened by calling another overload.

use crate::builtins::catalogue::MATH;
use crate::llvm::{Builder, Call, Effects, Function, ModuleExt, Value};
use crate::pass_api::Run;
use crate::signature::abi::SourceCall;
use crate::signature::{Numeric, Signature, SourceType};

/// A call of a builtin that takes and gives only numbers, and works lane by lane.
pub struct MathCall<'c> {
    call: Call<'c>,
    signature: Signature,
    pub result: Numeric,
}

impl<'c> MathCall<'c> {
    pub fn of(call: Call<'c>, run: &Run) -> Option<Self> {
        let callee = call.target().filter(|callee| callee.is_declaration())?;
        let signature = Signature::demangle(&callee.name())?;
        let result = MATH.find(&signature)?.1.as_numeric()?;
        let is_like_result =
            |parameter: &SourceType| parameter.as_numeric().is_some_and(|ty| ty.lanes == result.lanes);
        let is_math = signature.parameters.iter().all(is_like_result);
        (is_math && run.is_replaced_later(callee)).then_some(Self { call, signature, result })
    }

    /// Calls the overload for the lanes of `arguments`. None if the module declares that with another ABI.
    pub fn call_overload(&self, builder: &Builder<'c>, arguments: &[Value<'c>]) -> Option<Call<'c>> {
        let lanes = arguments[0].ty().lanes().unwrap_or(1);
        let numbers = self.signature.parameters.iter().filter_map(SourceType::as_numeric);
        let types = Vec::from_iter(numbers.map(|ty| ty.scalar.with_lanes(lanes)));
        let parameters = types.iter().copied().map(SourceType::Numeric).collect();
        let symbol = Signature { name: self.signature.name.clone(), parameters }.mangle();

        let ir_type = |ty: Numeric| ty.ir_type(builder.context());
        let result = ir_type(self.result.scalar.with_lanes(lanes));
        let ty = result.function(&Vec::from_iter(types.into_iter().map(ir_type)));
        let is_declared_otherwise = builder
            .module()
            .symbol(&symbol)
            .is_some_and(|existing| existing.value_type() != ty || !existing.is_declaration());
        if is_declared_otherwise || result.function_of(arguments) != ty {
            return None;
        }
        builder.set_fast_math(self.call.fast_math());
        let call = builder.call_external(&symbol, result, arguments, |new| Effects::PURE.give_to(new));
        builder.set_fast_math(Default::default());
        Some(call)
    }

    /// Replaces a call on vectors with one for each element.
    fn scalarize(&self, run: &Run) -> Option<()> {
        let (call, result) = (self.call, SourceType::Numeric(self.result));
        let source = SourceCall::new(call, &self.signature, &result, run.target)?;
        let builder = Builder::before(call.value());
        let arguments = source.arguments(&builder);
        let mut elements = Vec::new();
        for index in 0..self.result.lanes {
            let scalars = arguments.iter().map(|&vector| builder.extract_lane(vector, builder.i32(index)));
            elements.push(self.call_overload(&builder, &Vec::from_iter(scalars))?.value());
        }
        if let Some(value) = source.deliver(&builder, Some(builder.gather(&elements))) {
            call.replace_all_uses_with(value);
        }
        call.erase();
        Some(())
    }
}

/// Leaves only scalar calls, since the ABI may pass a work-item's vector as a `double`, or in memory.
pub fn scalarize_calls(run: &Run, work_item: Function) {
    let calls = Vec::from_iter(work_item.calls_made().filter_map(|call| MathCall::of(call, run)));
    for call in calls.iter().filter(|call| call.result.is_vector()) {
        call.scalarize(run);
    }
}
