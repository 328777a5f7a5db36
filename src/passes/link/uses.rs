//! Where the program uses its declarations, for error messages.

use std::collections::HashMap;

use inkwell::module::Module;
use once_cell::unsync::OnceCell;

use crate::llvm::{Call, ModuleExt, Symbol, Value};
use crate::pass_api::Error;

/// Each index is built on first use, so a link without errors never walks the program for it. Use lists
/// would need no walk, but their order depends on how the module was read.
pub struct Uses<'m, 'c> {
    program: &'m Module<'c>,
    users: OnceCell<HashMap<Symbol<'c>, Vec<Symbol<'c>>>>,
    /// The first call to each callee.
    first_calls: OnceCell<HashMap<Value<'c>, Call<'c>>>,
}

impl<'m, 'c> Uses<'m, 'c> {
    pub fn new(program: &'m Module<'c>) -> Self {
        Self { program, users: OnceCell::new(), first_calls: OnceCell::new() }
    }

    /// The symbols whose body or initializer refers to `declaration`, in module order.
    pub fn users(&self, declaration: Symbol<'c>) -> &[Symbol<'c>] {
        let users = self.users.get_or_init(|| index_users(self.program));
        users.get(&declaration).map_or(&[], Vec::as_slice)
    }

    /// An error at the program's first call to `declaration`, or without a location if there is no call.
    pub fn error_at_first_call(&self, declaration: Symbol<'c>, message: String) -> Error {
        let first_calls = self.first_calls.get_or_init(|| index_first_calls(self.program));
        match first_calls.get(&declaration.value()) {
            Some(call) => Error::at(call.value(), message),
            None => Error::from(message),
        }
    }
}

fn index_users<'c>(program: &Module<'c>) -> HashMap<Symbol<'c>, Vec<Symbol<'c>>> {
    let mut users: HashMap<_, Vec<_>> = HashMap::new();
    for user in program.symbols() {
        for used in user.references() {
            users.entry(used).or_default().push(user);
        }
    }
    users
}

fn index_first_calls<'c>(program: &Module<'c>) -> HashMap<Value<'c>, Call<'c>> {
    let mut first_calls = HashMap::new();
    for function in program.functions() {
        for call in function.calls_made() {
            first_calls.entry(call.callee()).or_insert(call);
        }
    }
    first_calls
}
