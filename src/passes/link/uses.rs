//! Where a program uses its declarations, for error messages.

use std::collections::HashMap;

use inkwell::module::Module;
use once_cell::unsync::OnceCell;

use crate::llvm::{Function, ModuleExt, Symbol, Value};
use crate::pass_api::Error;

/// Walks the program once, and only if there is an error to describe.
pub struct Uses<'m, 'c> {
    program: &'m Module<'c>,
    users: OnceCell<HashMap<Symbol<'c>, Vec<Symbol<'c>>>>,
    first_calls: OnceCell<HashMap<Value<'c>, Value<'c>>>,
}

impl<'m, 'c> Uses<'m, 'c> {
    pub fn new(program: &'m Module<'c>) -> Self {
        Self { program, users: OnceCell::new(), first_calls: OnceCell::new() }
    }

    /// The symbols that mention `declaration`, in module order.
    pub fn users(&self, declaration: Option<Symbol<'c>>) -> &[Symbol<'c>] {
        let users = self.users.get_or_init(|| {
            let mut users = HashMap::<_, Vec<_>>::new();
            for user in self.program.symbols() {
                user.references().into_iter().for_each(|used| users.entry(used).or_default().push(user));
            }
            users
        });
        declaration.and_then(|declaration| users.get(&declaration)).map_or(&[], Vec::as_slice)
    }

    /// An error at the program's first call to `declaration`, if there is one.
    pub fn error(&self, declaration: Option<Symbol<'c>>, message: String) -> Error {
        let first_calls = self.first_calls.get_or_init(|| {
            let calls: Vec<_> = self.program.functions().flat_map(Function::calls_made).collect();
            calls.into_iter().rev().map(|call| (call.callee(), call.value())).collect()
        });
        match declaration.and_then(|declaration| first_calls.get(&declaration.value())) {
            Some(&call) => Error::at(call, message),
            None => message.into(),
        }
    }
}
