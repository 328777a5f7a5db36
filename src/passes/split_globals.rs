//! `pocl-split-globals` moves a program's variables to a module of their own, which kernels that are
//! compiled apart can then share.
//!
//!     opt -passes='pocl-split-globals<out=globals.bc>'
//!
//! The new module needs nothing from the program but its kernels: the functions that initializers and
//! constructors point to move with the variables, and what cannot move is copied.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use inkwell::module::{Linkage, Module};

use crate::device::kernels::{is_kernel_body, is_work_group_variable, kernels};
use crate::emit::output_file;
use crate::emit::subset::{self, Dependencies, ListEntry, STRUCTOR_LISTS};
use crate::llvm::{self, Family, ModuleExt, Symbol, SymbolKind};
use crate::pass_api::{OptionKind, Pass, PassInfo, Result, Run};

pub const INFO: PassInfo = PassInfo {
    name: c"pocl-split-globals",
    options: &[
        ("out", OptionKind::Path),
        ("local-as", OptionKind::Number),
        ("move-functions", OptionKind::Flag),
    ],
    build: |options| {
        Ok(Box::new(Split {
            out: options.paths("out").first().ok_or("it needs the option out=PATH")?.clone(),
            local_space: options.number("local-as"),
            move_functions: options.flag("move-functions"),
        }))
    },
};

struct Split {
    out: PathBuf,
    /// The address space of `local` variables, if the user names it.
    local_space: Option<u32>,
    move_functions: bool,
}

/// What goes into the new module.
struct Selection<'c> {
    /// The definitions that leave the program, in module order.
    moved: Vec<Symbol<'c>>,
    /// Every symbol of the new module: those that move, and those that they need, which are copied.
    symbols: HashSet<Symbol<'c>>,
    /// The program's kernels, which the new module only declares.
    kernels: HashSet<Symbol<'c>>,
    /// The entries of `llvm.used`, `llvm.global_ctors` and the like.
    list_entries: Vec<ListEntry<'c>>,
}

impl Pass for Split {
    fn run(&self, run: &Run) -> Result<bool> {
        let selection = self.select(run.module);
        for &symbol in &selection.moved {
            make_name_linkable(symbol, run.target.family);
        }
        let globals = build_globals_module(run.module, &selection);
        write_module(&globals, &self.out)?;
        remove_moved_definitions(run.module, &selection.moved);
        Ok(!selection.moved.is_empty())
    }
}

impl Split {
    fn select<'c>(&self, module: &Module<'c>) -> Selection<'c> {
        let dependencies = Dependencies::of(module);
        let (structors, mut list_entries): (Vec<_>, Vec<_>) =
            subset::list_entries(module).into_iter().partition(ListEntry::is_structor);
        let structor_symbols: HashSet<_> = subset::symbols_in(&structors).collect();

        // In C++ for OpenCL, constructors are kernels. Unlike other kernels, they go with the variables.
        let mut kernels: HashSet<_> = kernels(module).iter().map(|kernel| kernel.symbol()).collect();
        kernels.retain(|kernel| !structor_symbols.contains(kernel));
        let is_kernel = |symbol: Symbol<'c>| kernels.contains(&symbol.resolved());
        let can_move = |symbol: Symbol<'c>| {
            symbol.is_defined_here()
                && !is_kernel(symbol)
                && !dependencies.has_associated_function(symbol)
                && !self.must_stay(symbol.resolved())
        };

        // The roots are the constructors and destructors, the variables, and on request the functions.
        let mut roots: Vec<_> = structor_symbols.into_iter().collect();
        for symbol in module.symbols() {
            let is_variable = symbol.resolved().kind() == SymbolKind::Variable;
            if (is_variable || self.move_functions) && can_move(symbol) {
                roots.push(symbol);
            }
        }
        let reached = dependencies.closure_stopping_at(roots, is_kernel);
        // An alias moves if its target does.
        let moved: Vec<_> = module
            .symbols()
            .filter(|&symbol| reached.contains(&symbol.resolved()) && can_move(symbol))
            .collect();

        let moved_set: HashSet<_> = moved.iter().copied().collect();
        list_entries.retain(|entry| entry.is_about(&moved_set));
        list_entries.extend(structors);
        let needed = moved.iter().copied().chain(subset::symbols_in(&list_entries));
        let symbols = dependencies.closure_stopping_at(needed, is_kernel);
        Selection { moved, symbols, kernels, list_entries }
    }

    /// Whether a function or variable must be compiled together with the kernels that use it.
    fn must_stay(&self, object: Symbol) -> bool {
        if let Some(function) = object.as_function() {
            return is_kernel_body(function)
                || function.references().into_iter().any(|used| self.is_local_variable(used));
        }
        // A back end may need a literal's text, as for `printf`.
        let is_literal = object.global().get_linkage() == Linkage::Private && object.global().is_constant();
        // A `blockaddress` cannot refer to a function in another module.
        let has_block_address = object.constants().iter().any(|constant| constant.is_block_address());
        object.is_reserved() || is_literal || has_block_address || self.is_local_variable(object)
    }

    /// Whether `symbol` is a variable in OpenCL's `local` memory.
    fn is_local_variable(&self, symbol: Symbol) -> bool {
        match self.local_space {
            // Address space 0 holds other variables too, so it cannot tell.
            None | Some(0) => is_work_group_variable(symbol),
            Some(space) => {
                symbol.kind() == SymbolKind::Variable && symbol.ty().address_space() == Some(space)
            }
        }
    }
}

/// A symbol with local linkage may have no name, or one with dots, which PTX forbids in an external name.
fn make_name_linkable(symbol: Symbol, family: Family) {
    let name = symbol.name();
    if name.is_empty() {
        symbol.set_name("__unnamed_global");
    } else if family == Family::Nvptx && symbol.is_local() {
        symbol.set_name(name.replace('.', "_$_"));
    }
}

/// The new module exports what moves, and keeps its copies of other definitions internal.
fn build_globals_module<'c>(program: &Module<'c>, selection: &Selection<'c>) -> Module<'c> {
    let moved: HashSet<_> = selection.moved.iter().copied().collect();
    let needs_definition = |symbol: Symbol<'c>| !selection.kernels.contains(&symbol.resolved());
    let set_linkage = |original: Symbol<'c>, copy: Symbol<'c>| {
        if moved.contains(&original) {
            copy.export();
        } else {
            copy.internalize();
        }
    };
    subset::copy(program, &selection.symbols, needs_definition, &selection.list_entries, set_linkage)
}

/// Turns the moved definitions into declarations, and erases those of functions that the program never calls.
fn remove_moved_definitions<'c>(program: &Module<'c>, moved: &[Symbol<'c>]) {
    for name in STRUCTOR_LISTS {
        if let Some(list) = program.symbol(name) {
            list.erase();
        }
    }
    // All bodies must be gone before it is known which functions are still used.
    let declarations: Vec<_> = moved.iter().map(|symbol| symbol.undefine()).collect();
    for declaration in declarations {
        if declaration.kind() == SymbolKind::Function && !declaration.is_used() {
            declaration.erase();
        }
    }
}

/// Writes text if `path` ends in `.ll`, and bitcode otherwise.
fn write_module(module: &Module, path: &Path) -> Result<()> {
    let is_text = path.extension().is_some_and(|extension| extension == "ll");
    let contents =
        if is_text { module.print_to_string().to_bytes().to_vec() } else { llvm::write_bitcode(module) };
    Ok(output_file::write(path, &contents)?)
}
