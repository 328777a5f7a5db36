//! `pocl-extract-kernel` keeps one kernel and what it reaches, so that it can be compiled alone.
//!
//!     opt -passes='pocl-extract-kernel<name=blur;force-inline>,always-inline'
//!
//! The functions that stay with it become internal, so kernels extracted from one program can be
//! linked together again.

use std::collections::HashSet;

use inkwell::module::Module;

use crate::device::kernels::{KERNEL_LISTS, kernels};
use crate::emit::subset::{self, Dependencies, ListEntry};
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
        let mut changed = remove_unreachable_symbols(run.module, &self.roots(run.module)?)?;
        // That may have replaced every symbol with a copy, so the roots are looked up again.
        let roots = self.roots(run.module)?;
        changed |= internalize_helpers(run, &roots);
        if self.force_inline {
            let kernel = roots[0];
            for function in run.module.definitions() {
                if function.symbol() != kernel {
                    changed |= mark_always_inline(function);
                }
            }
        }
        Ok(changed)
    }
}

impl Extract {
    /// The kernel, followed by the `aux` symbols.
    fn roots<'c>(&self, module: &Module<'c>) -> Result<Vec<Symbol<'c>>> {
        let mut roots = vec![find_kernel(module, &self.name)?.symbol()];
        for name in &self.aux {
            let Some(symbol) = module.symbol(name) else {
                return Err(format!("the module has no aux symbol {name}").into());
            };
            roots.push(symbol);
        }
        Ok(roots)
    }
}

fn find_kernel<'c>(module: &Module<'c>, name: &str) -> Result<Function<'c>> {
    let mut other_names = Vec::new();
    for kernel in kernels(module) {
        let kernel_name = kernel.name();
        if kernel_name == name {
            return Ok(kernel);
        }
        other_names.push(kernel_name);
    }
    let known = if other_names.is_empty() { "none".to_owned() } else { other_names.join(", ") };
    Err(format!("there is no kernel named {name}; the module has {known}").into())
}

/// Copies what `roots` reach to a new module, empties `module`, and moves the copy back. Merely erasing the
/// other symbols would leave their debug info behind. Returns whether the module changed.
fn remove_unreachable_symbols<'c>(module: &Module<'c>, roots: &[Symbol<'c>]) -> Result<bool> {
    let dependencies = Dependencies::of(module);
    let reached = dependencies.closure(roots.iter().copied());

    // Entries of `llvm.used`, `llvm.global_ctors` and the like stay if they concern what is reached.
    let mut entries = subset::list_entries(module);
    entries.retain(|entry| {
        if entry.is_structor() {
            uses_reached_variable(&dependencies, entry, &reached)
        } else {
            entry.is_about(&reached)
        }
    });
    let kept = dependencies.closure(reached.into_iter().chain(subset::symbols_in(&entries)));
    if module.symbols().all(|symbol| kept.contains(&symbol) || subset::is_list(symbol)) {
        return Ok(false);
    }

    let copy = subset::copy(module, &kept, |_| true, &entries, |_, _| {});
    // The module keeps its own flags, and takes all other named metadata from the copy.
    copy.set_named_metadata(MODULE_FLAGS, &[]);
    for name in module.named_metadata_names() {
        if name != MODULE_FLAGS {
            module.set_named_metadata(&name, &[]);
        }
    }
    module.erase_all_symbols();
    Mover::new(module).absorb(copy)?;
    Ok(true)
}

/// Whether a constructor or destructor uses, at any depth, a mutable variable that is in `reached`.
fn uses_reached_variable<'c>(
    dependencies: &Dependencies<'c>,
    structor: &ListEntry<'c>,
    reached: &HashSet<Symbol<'c>>,
) -> bool {
    let used_by_structor = dependencies.closure(structor.symbols.iter().copied());
    used_by_structor.intersection(reached).any(|&symbol| is_mutable_variable(symbol))
}

fn is_mutable_variable(symbol: Symbol) -> bool {
    symbol.kind() == SymbolKind::Variable && !symbol.is_declaration() && !symbol.global().is_constant()
}

/// Gives internal linkage to every function but the roots and the kernels that the device enqueues. The
/// kernels that are only called also become plain functions. Returns whether the module changed.
fn internalize_helpers<'c>(run: &Run<'_, 'c>, roots: &[Symbol<'c>]) -> bool {
    let mut exported: HashSet<_> = roots.iter().copied().collect();
    let mut called_kernels = Vec::new();
    for kernel in kernels(run.module) {
        if roots.contains(&kernel.symbol()) {
            continue;
        }
        // `enqueue_kernel` is given the kernel's address or, on AMDGPU, a handle that is `!associated` with it.
        let is_enqueued = kernel.is_address_taken() || kernel.attachment("associated").is_some();
        if is_enqueued {
            exported.insert(kernel.symbol());
        } else {
            called_kernels.push(kernel);
        }
    }

    let mut changed = !called_kernels.is_empty();
    for symbol in run.module.symbols() {
        // This includes aliases of functions.
        let is_defined_function = symbol.value_type().is_function() && symbol.is_defined_here();
        if is_defined_function && !symbol.is_local() && !exported.contains(&symbol) {
            symbol.internalize();
            changed = true;
        }
    }
    demote_to_plain_functions(run, &called_kernels);
    changed
}

/// Removes the calling convention and the metadata that mark `kernels`. A back end would otherwise make an
/// entry point of each, even with internal linkage.
fn demote_to_plain_functions<'c>(run: &Run<'_, 'c>, kernels: &[Function<'c>]) {
    let convention = if run.target.family == Family::Spir { Convention::SPIR_FUNC } else { Convention::C };
    for kernel in kernels {
        kernel.set_convention(convention);
        for call in kernel.calls() {
            call.set_convention(convention);
        }
    }
    let demoted: HashSet<_> = kernels.iter().map(|kernel| kernel.symbol()).collect();
    for name in KERNEL_LISTS {
        let mut nodes = run.module.named_metadata(name);
        nodes.retain(|&node| !subset::symbol_operands(node).any(|symbol| demoted.contains(&symbol)));
        run.module.set_named_metadata(name, &nodes);
    }
}

/// Returns whether the function or one of its calls changed.
fn mark_always_inline(function: Function) -> bool {
    // At -O0 clang adds these two, and the verifier rejects them beside `alwaysinline`.
    function.remove_flag("noinline");
    function.remove_flag("optnone");
    let mut changed = function.add_flag("alwaysinline");
    for call in function.calls() {
        changed |= call.remove_flag("noinline");
    }
    changed
}
