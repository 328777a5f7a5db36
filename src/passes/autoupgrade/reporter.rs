//! Gives the diagnostics of an upgrade their location.
//!
//! In the host's module that is the debug location of a call. In a module that was read from a file,
//! it is the line of the file that has the function.

use super::origin::Origin;
use crate::llvm::{Call, Function};
use crate::pass_api::{Error, Run};

pub struct Reporter<'a, 'c> {
    pub run: &'a Run<'a, 'c>,
    /// None for the host's module.
    pub origin: Option<&'a Origin>,
}

impl<'c> Reporter<'_, 'c> {
    /// An error about `function`, which shows at `call`.
    pub fn error(&self, function: Function<'c>, call: Option<Call<'c>>, message: &str) -> Error {
        match (self.origin, call) {
            (Some(origin), _) => origin.at_symbol(function.symbol(), message).into(),
            (None, Some(call)) => Error::at(call.value(), message.to_owned()),
            (None, None) => message.to_owned().into(),
        }
    }

    /// Emits a warning about `function`, which shows at `call`.
    pub fn warn(&self, function: Function<'c>, call: Option<Call<'c>>, message: &str) {
        let instruction = call.map(Call::value);
        match self.origin {
            Some(origin) => self.run.warn(&origin.at_symbol(function.symbol(), message), instruction),
            None => self.run.warn(message, instruction),
        }
    }
}
