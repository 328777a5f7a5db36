//! Two faults in what clang emits for OpenCL on a CPU. Each repair returns whether the module changed.

use crate::llvm::{Convention, Family, ModuleExt, Symbol, add_to_list, keep_from_optimiser};
use crate::passes::Run;
use crate::passes::kernels::{SPIR_KERNELS, is_work_group_variable};

pub fn repair(run: &Run) -> bool {
    run.target.family == Family::Cpu && keep_locals_shared(run) | make_kernels_callable(run)
}

/// `local` variables are plain internal globals. The optimiser moves one that a single function uses
/// onto that function's stack, where each work-item has its own.
fn keep_locals_shared(run: &Run) -> bool {
    let exposed: Vec<_> =
        run.module.symbols().filter(|&symbol| is_work_group_variable(symbol) && is_exposed(symbol)).collect();
    if !exposed.is_empty() {
        keep_from_optimiser(run.module, &exposed);
    }
    !exposed.is_empty()
}

fn is_exposed(symbol: Symbol) -> bool {
    symbol.is_used() && !symbol.final_users().any(|user| user.as_symbol().is_some_and(Symbol::is_reserved))
}

/// The back ends for Arm and RISC-V stop at the `spir_kernel` convention, which others take to mean
/// C's. There `!opencl.kernels` marks the kernels instead.
fn make_kernels_callable(run: &Run) -> bool {
    if !["aarch64", "arm", "thumb", "riscv"].iter().any(|start| run.target.architecture.starts_with(start)) {
        return false;
    }
    let kernels: Vec<_> =
        run.module.functions().filter(|function| function.convention() == Convention::SPIR_KERNEL).collect();
    for kernel in &kernels {
        kernel.set_convention(Convention::C);
        kernel.calls().for_each(|call| call.set_convention(Convention::C));
        if !kernel.is_declaration() {
            add_to_list(run.module, SPIR_KERNELS, kernel.symbol());
        }
    }
    !kernels.is_empty()
}
