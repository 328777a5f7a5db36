//! `ocl-workgroups` turns each kernel into C functions that run whole work-groups on a CPU.
//!
//!     opt -passes='replace-opencl-builtin,ocl-workgroups<header=kernels.h>'
//!
//! ```c
//! kernel void k(...) {         // becomes:  void k_workgroups(args, range, first, count, scratch) {
//!   A;                         //             for each group {
//!   barrier(...);              //               for each batch of work-items: A;
//!   B;                         //               for each batch of work-items: B;
//! }                            //           } }
//! ```
//!
//! | Step | Modules |
//! |---|---|
//! | Inline each kernel's helpers, and lower its work-item functions and images | [`check`], [`flatten`] |
//! | Move its memory to scratch | [`kernel`], [`prepare`], [`phis`], [`local_memory`], [`private_memory`], [`small_arrays`], [`scratch`] |
//! | Cut it into regions between barriers | [`barriers`], [`regions`], [`live_values`], [`coalescing`] |
//! | Put the work-items of a batch in SIMD lanes | [`divergence`], [`lanes`] |
//! | Build the loops around the regions | [`entry_points`], [`interface`], [`launcher`], [`rows`], [`outlining`] |

mod address_casts;
mod barriers;
mod check;
mod coalescing;
mod debugging;
mod divergence;
mod entry_names;
mod entry_points;
mod flatten;
mod header;
mod interface;
mod interleaving;
mod kernel;
mod lanes;
mod launcher;
mod layout;
mod live_values;
mod local_memory;
mod outlining;
mod phis;
mod prepare;
mod private_memory;
mod region_copy;
mod regions;
mod rows;
mod scratch;
mod small_arrays;

use std::path::PathBuf;

use crate::builtins::{cpu, images};
use crate::device::kernels::{SPIR_KERNELS, kernels};
use crate::emit::{output_file, visibility};
use crate::llvm::{Function, ModuleExt, Symbol, remove_from_used_lists};
use crate::pass_api::{OptionKind, Options, Pass, PassInfo, Result, Role, Run};
use crate::{import, repairs};
use flatten::Flattener;
use kernel::Kernel;
use lanes::choice;

pub const INFO: PassInfo = PassInfo {
    name: c"ocl-workgroups",
    options: &[("header", OptionKind::Path), ("lanes", OptionKind::Number), ("aux", OptionKind::Texts)],
    build,
};

fn build(options: &Options) -> Result<Box<dyn Pass>> {
    let lanes = options.number("lanes");
    if let Some(lanes) = lanes.filter(|&lanes| !choice::is_supported(lanes.into())) {
        return Err(
            format!("option 'lanes' takes a power of two up to {}, not {lanes}", choice::MAX_LANES).into()
        );
    }
    let header = options.paths("header").first().cloned();
    Ok(Box::new(WorkGroups { header, lanes, aux: options.texts("aux").to_vec() }))
}

struct WorkGroups {
    header: Option<PathBuf>,
    lanes: Option<u32>,
    aux: Vec<String>,
}

impl Pass for WorkGroups {
    fn prepare(&self, run: &Run) -> Result<bool> {
        import::apply(run, run.plan.leaves_to_library)
    }

    fn run(&self, run: &Run) -> Result<bool> {
        let sources = source_kernels(run);
        // A build needs the header of a file of helpers too, but a second run must not replace the first's.
        let is_entry_point = |function: Function| function.name().ends_with("_workgroups");
        if sources.is_empty() && run.module.definitions().any(is_entry_point) {
            return Ok(false);
        }
        check::check_target(run, &sources)?;
        check::check_kernels(run, &sources)?;
        // In a linker, the host code that would include the header has already been compiled.
        let header = self
            .header
            .as_ref()
            .filter(|_| !run.plan.is_in_linker)
            .map(|path| (path, header::text(run, &sources)));
        if !sources.is_empty() {
            self.replace_kernels(run, &sources)?;
        }
        if let Some((path, text)) = header {
            output_file::write(path, text.as_bytes())?;
        }
        Ok(!sources.is_empty())
    }

    fn check_target(&self, run: &Run) -> Result<()> {
        check::check_target(run, &source_kernels(run))
    }

    fn check_source(&self, run: &Run) -> Result<()> {
        check::check_kernels(run, &source_kernels(run))
    }

    fn role(&self) -> Role {
        Role { is_middle: true, is_runtime: true, exports: self.aux.clone(), ..Role::default() }
    }
}

impl WorkGroups {
    fn replace_kernels<'c>(&self, run: &Run<'_, 'c>, sources: &[Function<'c>]) -> Result<()> {
        let module = run.module;
        repairs::make_kernels_callable(module);
        cpu::expand_copies(run)?;
        let flattener = Flattener::new(module);
        let exports = exported_symbols(run, &flattener);
        let mut names = Vec::new();
        for &source in sources {
            let name = |suffix| entry_names::choose(run, source, suffix, &exports);
            names.push([name("scratch_size")?, name("workgroups")?]);
        }
        run.analyses.forget(module);
        let kernels = self.make_work_items(run, sources, &flattener, &exports)?;
        let group_variables = local_memory::group_variables(module).into_iter().collect();
        let mut functions = Vec::new();
        for (kernel, names) in kernels.iter().zip(names) {
            let compiled = entry_points::define(run, kernel, kernel.prepare(run, &group_variables)?)?;
            functions.extend([compiled.scratch_size, compiled.workgroups].into_iter().zip(names));
        }

        let mut roots = Vec::from_iter(functions.iter().map(|(function, _)| function.symbol()));
        roots.extend(exports);
        visibility::keep_only(module, &roots, &[]);
        for (function, name) in functions {
            entry_names::publish(function, &name);
        }
        // An image is constant for one launch. Under LTO, LLVM would see the host change it between two.
        for instruction in module.definitions().flat_map(Function::instructions) {
            instruction.remove_metadata("invariant.load");
        }
        Ok(())
    }

    /// Afterwards, only the work-item functions need a work-item, and the kernels are empty.
    fn make_work_items<'c>(
        &self,
        run: &Run<'_, 'c>,
        sources: &[Function<'c>],
        flattener: &Flattener<'c>,
        exports: &[Symbol<'c>],
    ) -> Result<Vec<Kernel<'c>>> {
        let module = run.module;
        let mut kernels = Vec::new();
        for &source in sources {
            let demanded_lanes = choice::demanded_lanes(source, self.lanes)?;
            let work_item = flattener.flatten(run, source, demanded_lanes != Some(1))?;
            if demanded_lanes == Some(1) && debugging::is_debuggable(source) {
                debugging::keep_variables_in_memory(work_item);
            }
            run.analyses.run_passes(work_item, "sroa");
            kernels.push(Kernel { source, work_item, demanded_lanes });
        }

        let work_items = Vec::from_iter(kernels.iter().map(|kernel| kernel.work_item));
        module.set_named_metadata(SPIR_KERNELS, &[]);
        remove_from_used_lists(module, &local_memory::group_variables(module));
        flattener.discard_originals(run, &work_items, exports)?;
        images::lower(run)?;
        cpu::supply(run)?;
        for kernel in &kernels {
            check::check_lowered(kernel.work_item, kernel.source)?;
            if kernel.demanded_lanes != Some(1) {
                lanes::math::scalarize_calls(run, kernel.work_item);
            }
            // The lowerings may have made slots, to undo the ABI's coercions.
            run.analyses.run_passes(kernel.work_item, "sroa");
        }
        Ok(kernels)
    }
}

/// C++ for OpenCL runs its global constructors in an internal kernel, which is not among them. Nor is one that
/// ThinLTO has imported.
fn source_kernels<'c>(run: &Run<'_, 'c>) -> Vec<Function<'c>> {
    kernels(run.module).into_iter().filter(|kernel| !kernel.is_local() && kernel.is_defined_here()).collect()
}

/// The `aux` symbols. In a linker, the module also holds host code, which stays as visible as the linker has left it.
fn exported_symbols<'c>(run: &Run<'_, 'c>, flattener: &Flattener<'c>) -> Vec<Symbol<'c>> {
    let mut exports = Vec::from_iter(run.plan.exports.iter().filter_map(|name| run.module.symbol(name)));
    if run.plan.is_in_linker {
        let needs_work_item = |symbol: Symbol<'c>| {
            symbol.resolved().as_function().is_some_and(|it| flattener.needs_work_item(it))
        };
        let is_visible =
            |symbol: &Symbol| symbol.is_defined_here() && !symbol.is_local() && !symbol.is_reserved();
        exports.extend(run.module.symbols().filter(is_visible).filter(|&symbol| !needs_work_item(symbol)));
    }
    exports
}
