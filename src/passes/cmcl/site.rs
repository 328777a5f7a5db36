//! A call whose types are checked, as the lowerings see it.

use std::cell::Cell;

use crate::llvm::{Builder, Call, Effects, Function, ModuleExt, Type, Value};
use crate::pass_api::Run;
use crate::signature::display_symbol;

pub struct Site<'a, 'c> {
    pub run: &'a Run<'a, 'c>,
    pub builder: &'a Builder<'c>,
    pub call: Call<'c>,
    pub operands: Vec<Value<'c>>,
    pub portable: bool,
    /// The intrinsic that the last such call became. Finding it by name costs more than all the rest.
    pub replacement: &'a Cell<Option<Function<'c>>>,
}

impl<'c> Site<'_, 'c> {
    /// An `i32` operand that the table marks as constant.
    pub fn constant(&self, index: usize) -> i32 {
        self.operands[index].as_const_int().expect("the table marks this operand as constant") as i32
    }

    pub fn warn(&self, cause: &str) {
        let [builtin, caller] =
            [self.call.callee(), self.call.caller().value()].map(|symbol| display_symbol(&symbol.name()));
        self.run.warn(&format!("{builtin}, called by {caller}: {cause}"), Some(self.call.value()));
    }

    /// Calls the LLVM intrinsic, overloaded on its result if it has one, that stands for the builtin.
    pub fn call_llvm(&self, name: &str, arguments: &[Value<'c>]) -> Value<'c> {
        if let Some(known) = self.replacement.get() {
            return self.builder.call(known, arguments).value();
        }
        let overload = Some(self.call.ty()).filter(|ty| !ty.is_void());
        let result = self.builder.intrinsic(name, overload.as_slice(), arguments);
        self.replacement.set(result.as_call().and_then(Call::target));
        result
    }

    /// As many lanes of `bits` bits as `value` has.
    pub fn int_lanes(&self, value: Value<'c>, bits: u32) -> Type<'c> {
        value.ty().with_element(self.builder.int_type(bits))
    }

    /// Bit 0 of each lane of a mask operand.
    pub fn mask(&self, index: usize) -> Value<'c> {
        let mask = self.operands[index];
        let lanes = if mask.is_constant() { mask.ty().lanes().unwrap_or(0) } else { 0 };
        let even_lane = (0..lanes).find(|&lane| {
            let value = self.builder.extract_lane(mask, self.builder.i32(lane)).as_const_int();
            value.is_some_and(|value| value != 0 && value % 2 == 0)
        });
        if let Some(lane) = even_lane {
            self.warn(&format!(
                "lane {lane} of the mask is not zero, but counts as false because it is even"
            ));
        }
        self.builder.resize(mask, self.int_lanes(mask, 1), false)
    }

    /// Stores the second result of a builtin through its first operand.
    pub fn store_output(&self, value: Value<'c>) {
        self.builder.store(value, self.operands[0], self.run.target.alignment_of(value.ty()));
    }

    /// The same for flags, which take a byte each.
    pub fn store_flags(&self, flags: Value<'c>) {
        self.store_output(self.builder.resize(flags, self.int_lanes(flags, 8), false));
    }

    /// The function `name` that takes `arguments`: the module's own, or else a new declaration with `effects`.
    pub fn declare(
        &self,
        name: &str,
        result: Type<'c>,
        arguments: &[Value<'c>],
        effects: Effects,
    ) -> Result<Function<'c>, String> {
        let ty = result.function_of(arguments);
        let symbol = self.run.module.symbol_or_declare(name, ty, |new| effects.give_to(new));
        let found = symbol.value_type();
        let function = symbol.as_function().filter(|_| found == ty);
        function.ok_or_else(|| {
            format!("it needs {name} to be a function of type {ty}, but the module has {found}")
        })
    }
}
