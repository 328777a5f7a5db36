//! One call to a builtin, as a lowering sees it. Its types have been checked against the table.

use std::cell::Cell;

use crate::emit::expr::ir_typed::IrExpr;
use crate::llvm::{Builder, Call, Effects, Function, ModuleExt, Type, Value};
use crate::pass_api::Run;
use crate::signature::display_symbol;

/// The value that a lowering emitted, or what is wrong with the call.
pub type Emitted<'c> = Result<Value<'c>, String>;

pub struct Site<'a, 'c> {
    pub run: &'a Run<'a, 'c>,
    /// Inserts before the call.
    pub builder: &'a Builder<'c>,
    pub call: Call<'c>,
    pub operands: Vec<Value<'c>>,
    pub portable: bool,
    /// The intrinsic that the last call with this callee and type became. Looking an intrinsic up by
    /// name costs more than the rest of a lowering.
    pub cached_intrinsic: &'a Cell<Option<Function<'c>>>,
}

impl<'a, 'c> Site<'a, 'c> {
    /// Wraps `value` for arithmetic. CM-CL has vectors of one lane, which only [`IrExpr`] can hold.
    pub fn expr(&self, value: Value<'c>) -> IrExpr<'a, 'c> {
        IrExpr::new(self.builder, value)
    }

    pub fn operand(&self, index: usize) -> IrExpr<'a, 'c> {
        self.expr(self.operands[index])
    }

    /// The value of an integer operand that the table marks as constant.
    pub fn constant(&self, index: usize) -> i32 {
        self.operands[index].as_const_int().expect("the table marks this operand as constant") as i32
    }

    pub fn warn(&self, cause: &str) {
        let builtin = display_symbol(&self.call.callee().name());
        let caller = display_symbol(&self.call.caller().name());
        self.run.warn(&format!("{builtin}, called by {caller}: {cause}"), Some(self.call.value()));
    }

    /// Calls LLVM's intrinsic `name`, overloaded on the builtin's result type unless that is void.
    /// The declaration is cached, so a lowering may call only one intrinsic in this way.
    pub fn call_llvm(&self, name: &str, arguments: &[Value<'c>]) -> Value<'c> {
        if let Some(intrinsic) = self.cached_intrinsic.get() {
            return self.builder.call(intrinsic, arguments).value();
        }
        let overloads: &[Type] = if self.call.ty().is_void() { &[] } else { &[self.call.ty()] };
        let result = self.builder.intrinsic(name, overloads, arguments);
        self.cached_intrinsic.set(result.as_call().and_then(Call::target));
        result
    }

    /// The type that has as many lanes as `model`, each an integer of `bits` bits.
    pub fn int_lanes_like(&self, model: Type<'c>, bits: u32) -> Type<'c> {
        model.with_element(self.builder.int_type(bits))
    }

    /// Turns a mask operand, which has a byte for each lane, into `i1` lanes. Only bit 0 of a byte counts.
    pub fn mask(&self, index: usize) -> IrExpr<'a, 'c> {
        let bytes = self.operand(index);
        if bytes.value.is_constant() {
            self.warn_about_even_lanes(bytes.value);
        }
        bytes.zext_or_trunc(self.int_lanes_like(bytes.ty(), 1))
    }

    /// A constant such as 2 is true in C, but false in a mask.
    fn warn_about_even_lanes(&self, mask: Value<'c>) {
        for lane in 0..mask.ty().lanes().unwrap_or(0) {
            // The builder folds this, and inserts nothing.
            let byte = self.builder.extract_lane(mask, self.builder.i32(lane));
            if byte.as_const_int().is_some_and(|byte| byte != 0 && byte % 2 == 0) {
                self.warn(&format!(
                    "lane {lane} of the mask is not zero, but counts as false because it is even"
                ));
                return;
            }
        }
    }

    /// Stores the second result of a builtin, through the pointer that is its first operand.
    pub fn store_second_result(&self, value: Value<'c>) {
        self.builder.store(value, self.operands[0], self.run.target.alignment_of(value.ty()));
    }

    /// Stores `i1` lanes as the second result, a byte for each lane.
    pub fn store_flags(&self, flags: IrExpr<'_, 'c>) {
        let bytes = flags.zext_or_trunc(self.int_lanes_like(flags.ty(), 8));
        self.store_second_result(bytes.value);
    }

    /// The function `name` that takes `arguments`: the module's own, or else a new declaration with
    /// `effects`.
    pub fn get_or_declare(
        &self,
        name: &str,
        result: Type<'c>,
        arguments: &[Value<'c>],
        effects: Effects,
    ) -> Result<Function<'c>, String> {
        let wanted = result.function_of(arguments);
        let symbol = self.run.module.symbol_or_declare(name, wanted, |new| effects.give_to(new));
        let found = symbol.value_type();
        match symbol.as_function() {
            Some(function) if found == wanted => Ok(function),
            _ => {
                Err(format!("it needs {name} to be a function of type {wanted}, but the module has {found}"))
            }
        }
    }
}
