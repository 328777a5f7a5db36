//! The stack slot through which a function's new landing pads reach its old `llvm.eh.*` calls.

use std::collections::HashMap;

use crate::llvm::{Builder, Function, Value, legacy};

const ALIGNMENT: u32 = 4;

#[derive(Clone, Copy)]
pub struct ExceptionSlot<'c> {
    /// Points to the `{ ptr, i32 }` of the last `landingpad` that ran, or to zeros before the first.
    pub address: Value<'c>,
    /// Whether the function may use `resume`. It may not if a pad without a selector was made to catch
    /// everything, because an exception that has been caught can only be thrown anew.
    pub can_resume: bool,
}

/// The slot of each function that uses old exception handling.
pub type ExceptionSlots<'c> = HashMap<Function<'c>, ExceptionSlot<'c>>;

impl<'c> ExceptionSlot<'c> {
    /// Allocates a slot, and fills it with zeros at the builder's position.
    pub fn allocate(builder: &Builder<'c>, can_resume: bool) -> Self {
        let ty = legacy::landing_type(builder.context());
        let address = builder.alloca(ty);
        builder.store(ty.zero(), address, ALIGNMENT);
        Self { address, can_resume }
    }

    pub fn load_exception(self, builder: &Builder<'c>) -> Value<'c> {
        builder.extract_field(self.load(builder), 0)
    }

    pub fn load_selector(self, builder: &Builder<'c>) -> Value<'c> {
        builder.extract_field(self.load(builder), 1)
    }

    fn load(self, builder: &Builder<'c>) -> Value<'c> {
        builder.load(legacy::landing_type(builder.context()), self.address, ALIGNMENT)
    }
}
