//! `pocl-split-globals` moves a program's variables to a module of their own, which kernels that are
//! compiled apart can then share.
//!
//!     opt -passes='pocl-split-globals<out=globals.bc>'
//!
//! The new module needs nothing from the program but its kernels: the functions that initializers and
//! constructors point to move with the variables, and what cannot move is copied.

use std::collections::HashSet;
use std::fs::{self, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use inkwell::module::{Linkage, Module};

use crate::device::kernels::{is_kernel_body, is_work_group_variable, kernels};
use crate::emit::subset::{self, Needs, STRUCTOR_LISTS};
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
    local_space: Option<u32>,
    move_functions: bool,
}

impl Pass for Split {
    fn run<'c>(&self, run: &Run<'_, 'c>) -> Result<bool> {
        let (module, needs) = (run.module, Needs::of(run.module));
        let (structors, mut entries): (Vec<_>, Vec<_>) =
            subset::list_entries(module).into_iter().partition(|entry| entry.is_structor());
        let structor_symbols: HashSet<_> = structors.iter().flat_map(|entry| entry.symbols.clone()).collect();
        // C++ for OpenCL's constructors are kernels.
        let kernels: HashSet<_> = kernels(module)
            .iter()
            .map(|kernel| kernel.symbol())
            .filter(|kernel| !structor_symbols.contains(kernel))
            .collect();
        let is_copied = |symbol: Symbol<'c>| !kernels.contains(&symbol.resolved());
        let can_move = |symbol: Symbol<'c>| {
            symbol.is_defined_here()
                && is_copied(symbol)
                && !needs.has_companion(symbol)
                && !self.must_stay(symbol.resolved())
        };

        let is_wanted =
            |symbol: Symbol| self.move_functions || symbol.resolved().kind() == SymbolKind::Variable;
        let wanted = module.symbols().filter(|&symbol| can_move(symbol) && is_wanted(symbol));
        let reached = needs.reach(wanted.chain(structor_symbols.iter().copied()), is_copied);
        // An alias goes where its target goes.
        let moved: Vec<_> = module
            .symbols()
            .filter(|&symbol| can_move(symbol) && reached.contains(&symbol.resolved()))
            .collect();
        let is_moved: HashSet<_> = moved.iter().copied().collect();
        entries.retain(|entry| entry.is_about(&is_moved));
        entries.extend(structors);
        let present = needs.reach(
            moved.iter().copied().chain(entries.iter().flat_map(|entry| entry.symbols.clone())),
            is_copied,
        );

        moved.iter().for_each(|&symbol| make_name_linkable(symbol, run.target.family));
        let adjust = |original, copy: Symbol| {
            if is_moved.contains(&original) { copy.export() } else { copy.internalize() }
        };
        let globals = subset::copy(module, &present, is_copied, &entries, adjust);
        write(&globals, &self.out)
            .map_err(|cause| format!("cannot write {}: {cause}", self.out.display()))?;

        STRUCTOR_LISTS.iter().filter_map(|list| module.symbol(list)).for_each(Symbol::erase);
        let declarations: Vec<_> = moved.iter().map(|symbol| symbol.undefine()).collect();
        declarations
            .into_iter()
            .filter(|symbol| symbol.kind() == SymbolKind::Function && !symbol.is_used())
            .for_each(Symbol::erase);
        Ok(!moved.is_empty())
    }
}

impl Split {
    fn must_stay(&self, object: Symbol) -> bool {
        if let Some(function) = object.as_function() {
            return is_kernel_body(function)
                || function.references().into_iter().any(|used| self.is_kernel_local(used));
        }
        let is_literal = object.global().get_linkage() == Linkage::Private && object.global().is_constant();
        let holds_labels = object.constants().iter().any(|constant| constant.is_block_address());
        object.is_reserved() || is_literal || holds_labels || self.is_kernel_local(object)
    }

    fn is_kernel_local(&self, symbol: Symbol) -> bool {
        let by_option =
            |space| symbol.kind() == SymbolKind::Variable && symbol.ty().address_space() == Some(space);
        self.local_space.filter(|&space| space != 0).map_or_else(|| is_work_group_variable(symbol), by_option)
    }
}

/// A private symbol may lack a name, or have one that PTX allows only for private symbols.
fn make_name_linkable(symbol: Symbol, family: Family) {
    if symbol.raw_name().is_empty() {
        symbol.set_name("__unnamed_global");
    } else if family == Family::Nvptx && symbol.is_local() {
        symbol.set_name(symbol.name().replace('.', "_$_"));
    }
}

/// Writes a temporary file first, so that `path` is never half-written.
fn write(module: &Module, path: &Path) -> io::Result<()> {
    let is_text = path.extension().is_some_and(|extension| extension == "ll");
    let contents =
        if is_text { module.print_to_string().to_bytes().to_vec() } else { llvm::write_bitcode(module) };
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    if fs::metadata(&path).is_ok_and(|existing| !existing.is_file()) {
        return Err(io::Error::other("it is not a regular file"));
    }
    let folder = path.parent().unwrap_or(&path);
    let mut file = tempfile::Builder::new()
        .permissions(Permissions::from_mode(0o666))
        .tempfile_in(folder)
        .map_err(|cause| cause.kind())?;
    file.as_file_mut().write_all(&contents)?;
    file.persist(&path)?;
    Ok(())
}
