//! Collects the functions that nothing defines, and writes an error for each.

use std::collections::HashMap;

use super::library::Library;
use super::pocl_names::source_name;
use super::suggestions::similar_functions;
use super::uses::Uses;
use crate::builtins::catalogue;
use crate::device::kernels::describe;
use crate::llvm::Function;
use crate::pass_api::{Error, Result};
use crate::signature::display_symbol;

const MAX_USERS_SHOWN: usize = 3;
/// Each search for suggestions reads every name in the libraries, so only the first errors get one.
const MAX_FUNCTIONS_WITH_SUGGESTIONS: usize = 50;

#[derive(Default)]
pub struct UndefinedFunctions<'c> {
    /// In the order in which they were first needed.
    functions: Vec<UndefinedFunction<'c>>,
    /// Each symbol's position in `functions`.
    positions: HashMap<String, usize>,
}

struct UndefinedFunction<'c> {
    symbol: String,
    /// The program's declaration, if the program itself uses the function.
    declaration: Option<Function<'c>>,
    /// Descriptions of the users outside the program.
    other_users: Vec<String>,
}

impl<'c> UndefinedFunctions<'c> {
    /// Records that `user`, which is outside the program, needs `symbol`.
    pub fn add(&mut self, symbol: &str, user: String) {
        self.find_or_insert(symbol).other_users.push(user);
    }

    pub fn add_from_program(&mut self, declaration: Function<'c>) {
        self.find_or_insert(&declaration.name()).declaration = Some(declaration);
    }

    fn find_or_insert(&mut self, symbol: &str) -> &mut UndefinedFunction<'c> {
        let end = self.functions.len();
        let position = *self.positions.entry(symbol.to_owned()).or_insert(end);
        if position == end {
            let symbol = symbol.to_owned();
            self.functions.push(UndefinedFunction { symbol, declaration: None, other_users: Vec::new() });
        }
        &mut self.functions[position]
    }

    /// One error for each function. The report itself fails only if a library cannot be read.
    pub fn report(&self, libraries: &mut [Library], uses: &Uses<'_, 'c>) -> Result<Vec<Error>> {
        // Listing a library's exports bypasses the cache, so a link that succeeds must not do it.
        if self.functions.is_empty() {
            return Ok(Vec::new());
        }
        let mut exports = Vec::new();
        for library in libraries {
            exports.extend(library.exports()?);
        }

        let mut errors = Vec::new();
        for (position, function) in self.functions.iter().enumerate() {
            let mut message = format!("undefined function {}", function.display_name());
            message += &format!(", needed by {}", function.list_users(uses));
            if position < MAX_FUNCTIONS_WITH_SUGGESTIONS {
                let suggestions = similar_functions(&function.symbol, &exports);
                if !suggestions.is_empty() {
                    message += &format!("; the libraries have {}", suggestions.join(", "));
                }
            }
            if let Some(advice) = function.advice() {
                message += &format!("; {advice}");
            }
            errors.push(match function.declaration {
                Some(declaration) => uses.error_at_first_call(declaration.symbol(), message),
                None => Error::from(message),
            });
        }
        Ok(errors)
    }
}

impl<'c> UndefinedFunction<'c> {
    /// The source name, followed by the symbol if that differs: `f(int) [_Z1fi]`.
    fn display_name(&self) -> String {
        let demangled = match self.declaration {
            Some(declaration) => describe(declaration.symbol()),
            None => display_symbol(&self.symbol),
        };
        if demangled == self.symbol { demangled } else { format!("{demangled} [{}]", self.symbol) }
    }

    fn list_users(&self, uses: &Uses<'_, 'c>) -> String {
        let mut users = Vec::new();
        if let Some(declaration) = self.declaration {
            for &user in uses.users(declaration.symbol()) {
                users.push(describe(user));
            }
        }
        users.extend_from_slice(&self.other_users);
        // A kernel and its body have the same description.
        users.dedup();
        if users.len() <= MAX_USERS_SHOWN {
            return users.join(", ");
        }
        format!("{} and {} more", users[..MAX_USERS_SHOWN].join(", "), users.len() - MAX_USERS_SHOWN)
    }

    /// What to do about a likely cause.
    fn advice(&self) -> Option<&'static str> {
        if is_microsoft_mangled_builtin(&self.symbol) {
            Some("Microsoft's mangling is not read, so for Windows use a triple that ends in -windows-gnu")
        } else if self.declaration.is_some_and(may_be_omitted_inline_function) {
            Some("if it is defined `inline`, clang leaves it out at -O0 unless given -fgnu89-inline")
        } else {
            None
        }
    }
}

/// Microsoft's mangling starts with `?NAME@`.
fn is_microsoft_mangled_builtin(symbol: &str) -> bool {
    let Some(mangled) = symbol.strip_prefix('?') else { return false };
    mangled.split('@').next().is_some_and(catalogue::is_builtin)
}

/// At -O0, clang emits only a declaration for a C99 `inline` function. The IR does not record `inline`, so
/// this accepts any C function of the user's whose caller was compiled at -O0, which `noinline` shows.
fn may_be_omitted_inline_function(declaration: Function) -> bool {
    let symbol = declaration.name();
    let is_builtin = catalogue::is_builtin(source_name(&symbol));
    let is_in_cpp_scope = symbol.starts_with("_ZN");
    !is_builtin && !is_in_cpp_scope && declaration.calls().any(|call| call.caller().has_flag("noinline"))
}
