//! The math builtins that a later pass expands. They are widened by calling another overload.

use std::collections::HashMap;

use crate::builtins::catalogue::MATH;
use crate::llvm::{Builder, Call, Effects, Function, ModuleExt, Type, Value};
use crate::pass_api::Run;
use crate::signature::abi::SourceCall;
use crate::signature::{Numeric, Pointer, Signature, SourceType, Space};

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
        if result.function_of(arguments) != ty {
            return None;
        }
        self.call_builtin(builder, &symbol, result, arguments, |new| Effects::PURE.give_to(new))
    }

    /// Calls `symbol` with this call's flags. None if the module defines it, or declares it with another type.
    fn call_builtin(
        &self,
        builder: &Builder<'c>,
        symbol: &str,
        result: Type<'c>,
        arguments: &[Value<'c>],
        describe: impl FnOnce(Function<'c>),
    ) -> Option<Call<'c>> {
        let ty = result.function_of(arguments);
        if builder.module().symbol(symbol).is_some_and(|it| it.value_type() != ty || !it.is_declaration()) {
            return None;
        }
        builder.set_fast_math(self.call.fast_math());
        let call = builder.call_external(symbol, result, arguments, describe);
        builder.set_fast_math(Default::default());
        Some(call)
    }

    /// `earlier` gives the cosine if this call `is_sine`, and the sine if not.
    fn pair_with(&self, earlier: Call<'c>, is_sine: bool, run: &Run) -> Option<()> {
        let (builder, angle) = (Builder::before(earlier.value()), earlier.arguments()[0]);
        let ty = self.result.ir_type(builder.context());
        let number = SourceType::Numeric(self.result);
        let pointer =
            Pointer { space: Space::Private, is_const: false, is_volatile: false, pointee: number.clone() };
        let parameters = vec![number, SourceType::Pointer(Box::new(pointer))];
        let symbol = Signature { name: "sincos".into(), parameters }.mangle();
        if angle.ty() != ty || earlier.ty() != ty {
            return None;
        }

        let slot = builder.alloca(ty);
        let both = self.call_builtin(&builder, &symbol, ty, &[angle, slot], |_| {})?;
        if !run.is_replaced_later(both.target()?) {
            both.erase();
            return None;
        }
        if earlier.has_flag("cold") {
            both.add_flag("cold");
        }
        let [sine, cosine] = if is_sine { [self.call, earlier] } else { [earlier, self.call] };
        cosine.replace_all_uses_with(builder.read(slot));
        sine.replace_all_uses_with(both.value());
        sine.erase();
        cosine.erase();
        Some(())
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

/// Replaces each `sin` and `cos` of one value in one block with a `sincos`, which gives the same results in about
/// half the time. The expansions have a branch for large operands, so LLVM would not merge them.
pub fn pair_sines_and_cosines(run: &Run, function: Function) {
    let mut unpaired = HashMap::new();
    let calls = Vec::from_iter(function.calls_made().filter_map(|call| MathCall::of(call, run)));
    for math in calls.into_iter().filter(|math| matches!(&*math.signature.name, "sin" | "cos")) {
        let (call, is_sine) = (math.call, math.signature.name == "sin");
        let place = (call.block(), call.arguments()[0], call.fast_math());
        match unpaired.remove(&(place, !is_sine)) {
            Some(earlier) => _ = math.pair_with(earlier, is_sine, run),
            None => _ = unpaired.entry((place, is_sine)).or_insert(call),
        }
    }
}
