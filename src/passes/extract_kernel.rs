//! `pocl-extract-kernel` keeps one kernel and what it reaches, so that it can be compiled alone.
//!
//!     opt -passes='pocl-extract-kernel<name=blur;force-inline>,always-inline'
//!
//! The functions that stay with it become internal, so kernels extracted from one program can be
//! linked together again.

use std::collections::HashSet;

use inkwell::module::Module;

use crate::device::kernels::{KERNEL_LISTS, kernels};
use crate::emit::subset::{self, Entry, Needs};
use crate::llvm::{Convention, Family, Function, MODULE_FLAGS, ModuleExt, Mover, Symbol, SymbolKind};
use crate::pass_api::{OptionKind, Pass, PassInfo, Result, Run};

pub const INFO: PassInfo = PassInfo {
    name: c"pocl-extract-kernel",
    options: &[("name", OptionKind::Text), ("aux", OptionKind::Texts), ("force-inline", OptionKind::Flag)],
    build: |options| {
        Ok(Box::new(Extract {
            name: options.text("name").ok_or("it needs the option name=KERNEL")?.to_owned(),
            aux: options.texts("aux").to_vec(),
            force_inline: options.flag("force-inline"),
        }))
    },
};

struct Extract {
    name: String,
    aux: Vec<String>,
    force_inline: bool,
}

impl Pass for Extract {
    fn run(&self, run: &Run) -> Result<bool> {
        let mut changed = keep_only_reached(run.module, &self.roots(run.module)?)?;
        // The symbols may be new ones by now.
        let roots = self.roots(run.module)?;
        changed |= make_helpers_internal(run, &roots);
        if self.force_inline {
            let others = run
                .module
                .functions()
                .filter(|function| !function.is_declaration() && function.symbol() != roots[0]);
            others.for_each(|function| changed |= force_inline(function));
        }
        Ok(changed)
    }
}

impl Extract {
    /// The kernel, then the `aux` symbols.
    fn roots<'c>(&self, module: &Module<'c>) -> Result<Vec<Symbol<'c>>> {
        let kernels = kernels(module);
        let kernel = kernels.iter().find(|kernel| kernel.name() == self.name).ok_or_else(|| {
            let names: Vec<_> = kernels.iter().map(|kernel| kernel.name()).collect();
            let known = if names.is_empty() { "none".to_owned() } else { names.join(", ") };
            format!("there is no kernel named {}; the module has {known}", self.name)
        })?;
        let aux = self.aux.iter().map(|name| {
            module.symbol(name).ok_or_else(|| format!("the module has no aux symbol {name}").into())
        });
        [Ok(kernel.symbol())].into_iter().chain(aux).collect()
    }
}

/// Goes by way of a copy, which leaves behind the debug info of all that is dropped.
fn keep_only_reached<'c>(module: &Module<'c>, roots: &[Symbol<'c>]) -> Result<bool> {
    let needs = Needs::of(module);
    let reached = needs.reach(roots.iter().copied(), |_| true);
    let mut entries = subset::list_entries(module);
    entries.retain(|entry| {
        if entry.is_structor() { prepares_any(&needs, entry, &reached) } else { entry.is_about(&reached) }
    });
    let kept = needs
        .reach(reached.into_iter().chain(entries.iter().flat_map(|entry| entry.symbols.clone())), |_| true);
    let is_list = |symbol: Symbol| symbol.is_reserved() && !symbol.is_declaration();
    if module.symbols().all(|symbol| kept.contains(&symbol) || is_list(symbol)) {
        return Ok(false);
    }

    let copy = subset::copy(module, &kept, |_| true, &entries, |_, _| {});
    copy.set_named_metadata(MODULE_FLAGS, &[]);
    for name in module.named_metadata_names().iter().filter(|&name| name != MODULE_FLAGS) {
        module.set_named_metadata(name, &[]);
    }
    module.erase_all_symbols();
    Mover::new(module).absorb(copy)?;
    Ok(true)
}

/// Whether a constructor or destructor touches a variable that is kept.
fn prepares_any<'c>(needs: &Needs<'c>, structor: &Entry<'c>, kept: &HashSet<Symbol<'c>>) -> bool {
    let is_state = |symbol: &Symbol| {
        symbol.kind() == SymbolKind::Variable && !symbol.is_declaration() && !symbol.global().is_constant()
    };
    needs.reach(structor.symbols.clone(), |_| true).intersection(kept).any(is_state)
}

fn make_helpers_internal<'c>(run: &Run<'_, 'c>, roots: &[Symbol<'c>]) -> bool {
    // A kernel whose address is taken, or that has a handle, is one that the device enqueues.
    let (enqueued, called): (Vec<_>, Vec<_>) = kernels(run.module)
        .into_iter()
        .filter(|kernel| !roots.contains(&kernel.symbol()))
        .partition(|kernel| kernel.is_address_taken() || kernel.attachment("associated").is_some());
    let visible: HashSet<_> =
        roots.iter().copied().chain(enqueued.iter().map(|kernel| kernel.symbol())).collect();
    let is_helper = |symbol: &Symbol<'c>| {
        symbol.value_type().is_function() && symbol.is_defined_here() && !visible.contains(symbol)
    };
    let helpers: Vec<_> =
        run.module.symbols().filter(|symbol| is_helper(symbol) && !symbol.is_local()).collect();
    helpers.iter().for_each(|helper| helper.internalize());
    turn_into_functions(run, &called);
    !helpers.is_empty() || !called.is_empty()
}

/// A back end makes an entry point of every kernel, internal or not.
fn turn_into_functions<'c>(run: &Run<'_, 'c>, kernels: &[Function<'c>]) {
    let convention = if run.target.family == Family::Spir { Convention::SPIR_FUNC } else { Convention::C };
    for kernel in kernels {
        kernel.set_convention(convention);
        kernel.calls().for_each(|call| call.set_convention(convention));
    }
    let kernels: HashSet<_> = kernels.iter().map(|kernel| kernel.symbol()).collect();
    for name in KERNEL_LISTS {
        let mut nodes = run.module.named_metadata(name);
        nodes.retain(|&node| !subset::subjects(node).any(|subject| kernels.contains(&subject)));
        run.module.set_named_metadata(name, &nodes);
    }
}

/// `-O0` marks every function `noinline` and `optnone`, which may not stand beside `alwaysinline`.
fn force_inline(function: Function) -> bool {
    function.remove_flag("noinline");
    function.remove_flag("optnone");
    function
        .calls()
        .fold(function.add_flag("alwaysinline"), |changed, call| changed | call.remove_flag("noinline"))
}
