//! Functions that nothing defines: which are fine, and the report on the others.

use std::collections::HashMap;

use super::library::Library;
use super::uses::Uses;
use super::{Link, POCL_PREFIX};
use crate::builtins::catalogue;
use crate::device::kernels::describe;
use crate::llvm::{Family, Function};
use crate::pass_api::{Error, Result, Run};
use crate::signature::{display_symbol, split_symbol};

/// How many users, and how many suggestions, are shown for a function.
const SHOWN: usize = 3;
/// Each search for suggestions goes through every name in the libraries.
const MAX_FUNCTIONS_WITH_SUGGESTIONS: usize = 50;

/// What clang's instrumentation and its lowering of C and C++ call, from libraries that its driver links.
/// A pattern may hold one `*`.
const COMPILER_RUNTIMES: &str =
    "__ubsan_* __asan_* __hwasan_* __msan_* __tsan_* __lsan_* __dfsan_* __nsan_* __rtsan_* __tysan_* __memprof_*
     __sanitizer_* __cfi_* __safestack_* __stack_chk_* __llvm_profile_* __llvm_gcov_* llvm_gcda_* llvm_gcov_*
     __gcov_* __xray_* __cyg_profile_func_* mcount _mcount __fentry__ __cxa_* __atomic_* __sync_* __cpu_indicator_init
     __mul*c3 __div*c3";

fn belongs_to_compiler(symbol: &str) -> bool {
    COMPILER_RUNTIMES.split_ascii_whitespace().any(|pattern| match pattern.split_once('*') {
        Some((start, end)) => symbol.strip_prefix(start).is_some_and(|rest| rest.ends_with(end)),
        None => pattern == symbol,
    })
}

/// A symbol's source name, as the program would spell it.
fn plain_name(symbol: &str) -> &str {
    let name = split_symbol(symbol).0;
    name.strip_prefix(POCL_PREFIX).unwrap_or(name)
}

pub fn may_stay_undefined(function: Function, link: &Link, run: &Run) -> bool {
    let symbol = function.name();
    let name = plain_name(&symbol);
    let target_provides = match run.target.family {
        // PoCL's `printf` formats floats with `snprintf`.
        Family::Cpu => {
            catalogue::is_libm(&symbol)
                || belongs_to_compiler(&symbol)
                || matches!(&*symbol, "snprintf" | "memcpy" | "memmove" | "memset")
        }
        Family::Spir => {
            catalogue::is_builtin(name)
                || ["__spirv_", "__vc_", "spirv.", "clspv."].iter().any(|start| name.starts_with(start))
        }
        Family::Nvptx => matches!(&*symbol, "vprintf" | "__nvvm_reflect"),
        Family::Amdgpu => false,
    };
    target_provides
        || catalogue::belongs_to_runtime(name)
        || symbol == "pocl.barrier"
        || link.allow_undefined.iter().any(|glob| glob.matches(&symbol) || glob.matches(name))
        || run.is_replaced_later(function)
}

struct Entry<'c> {
    symbol: String,
    in_program: Option<Function<'c>>,
    other_users: Vec<String>,
}

/// The missing functions, in the order in which they were first needed.
#[derive(Default)]
pub struct Missing<'c> {
    entries: Vec<Entry<'c>>,
    positions: HashMap<String, usize>,
}

impl<'c> Missing<'c> {
    pub fn add(&mut self, symbol: &str, user: String) {
        self.entry(symbol).other_users.push(user);
    }

    pub fn add_from_program(&mut self, function: Function<'c>) {
        self.entry(&function.name()).in_program = Some(function);
    }

    fn entry(&mut self, symbol: &str) -> &mut Entry<'c> {
        let position = *self.positions.entry(symbol.to_owned()).or_insert_with(|| {
            self.entries.push(Entry { symbol: symbol.to_owned(), in_program: None, other_users: Vec::new() });
            self.entries.len() - 1
        });
        &mut self.entries[position]
    }

    pub fn report(&self, libraries: &mut [Library], uses: &Uses<'_, 'c>) -> Result<Vec<Error>> {
        if self.entries.is_empty() {
            return Ok(Vec::new());
        }
        let exports = libraries.iter_mut().map(Library::exports).collect::<Result<Vec<_>>>()?.concat();
        let explain = |(position, entry): (usize, &Entry<'c>)| {
            let declaration = entry.in_program.map(Function::symbol);
            let program_users = uses.users(declaration).iter().map(|&user| describe(user));
            let mut users: Vec<_> = program_users.chain(entry.other_users.iter().cloned()).collect();
            // A kernel and its body have one name.
            users.dedup();
            let readable = declaration.map_or_else(|| display_symbol(&entry.symbol), describe);
            let mut message = format!("undefined function {readable}");
            if readable != entry.symbol {
                message += &format!(" [{}]", entry.symbol);
            }
            message += &format!(", needed by {}", users[..users.len().min(SHOWN)].join(", "));
            if users.len() > SHOWN {
                message += &format!(" and {} more", users.len() - SHOWN);
            }
            let nearest = if position < MAX_FUNCTIONS_WITH_SUGGESTIONS {
                nearest(&entry.symbol, &exports)
            } else {
                Vec::new()
            };
            if !nearest.is_empty() {
                message += &format!("; the libraries have {}", nearest.join(", "));
            }
            if is_microsoft_builtin(&entry.symbol) {
                message += "; Microsoft's mangling is not read, so for Windows use a triple that ends in -windows-gnu";
            } else if entry.in_program.is_some_and(may_be_inline) {
                message +=
                    "; if it is defined `inline`, clang leaves it out at -O0 unless given -fgnu89-inline";
            }
            uses.error(declaration, message)
        };
        Ok(self.entries.iter().enumerate().map(explain).collect())
    }
}

fn is_microsoft_builtin(symbol: &str) -> bool {
    symbol.strip_prefix('?').and_then(|mangled| mangled.split('@').next()).is_some_and(catalogue::is_builtin)
}

/// Nothing in the IR says that a declaration was `inline`. Clang marks every function `noinline` at -O0.
fn may_be_inline(declaration: Function) -> bool {
    !catalogue::is_builtin(plain_name(&declaration.name()))
        && !declaration.name().starts_with("_ZN")
        && declaration.calls().any(|call| call.caller().has_flag("noinline"))
}

/// Overloads of `symbol` or, if it has none, functions with almost its name.
fn nearest(symbol: &str, exports: &[String]) -> Vec<String> {
    let name = plain_name(symbol);
    let typos = |other: &String| {
        let other = plain_name(other);
        let allowed = (name.len() / 4).min(2);
        (name.len().abs_diff(other.len()) <= allowed)
            .then(|| strsim::osa_distance(name, other))
            .filter(|&typos| typos <= allowed)
    };
    let candidates: Vec<_> = exports.iter().filter_map(|export| Some((typos(export)?, export))).collect();
    let fewest = candidates.iter().map(|candidate| candidate.0).min();
    let spell = |symbol: &str| display_symbol(symbol).trim_start_matches(POCL_PREFIX).to_owned();
    let mut nearest: Vec<_> = candidates
        .iter()
        .filter(|candidate| Some(candidate.0) == fewest)
        .map(|candidate| spell(candidate.1))
        .collect();
    let wanted = spell(symbol);
    nearest.sort_by_cached_key(|other| (strsim::levenshtein(&wanted, other), other.clone()));
    nearest.dedup();
    nearest.truncate(SHOWN);
    nearest
}
