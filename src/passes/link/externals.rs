//! The functions that may stay undefined after a link, because something else defines them later.

use super::options::LinkOptions;
use super::pocl_names::source_name;
use crate::builtins::catalogue;
use crate::device::producer::Producer;
use crate::llvm::{Family, Function};
use crate::pass_api::Run;

/// What clang's instrumentation and its lowering of C and C++ call, from libraries that its driver links.
/// A pattern may hold one `*`.
const COMPILER_RUNTIME_PATTERNS: &str =
    "__ubsan_* __asan_* __hwasan_* __msan_* __tsan_* __lsan_* __dfsan_* __nsan_* __rtsan_* __tysan_* __memprof_*
     __sanitizer_* __cfi_* __safestack_* __stack_chk_* __llvm_profile_* __llvm_gcov_* llvm_gcda_* llvm_gcov_*
     __gcov_* __xray_* __cyg_profile_func_* mcount _mcount __fentry__ __cxa_* __atomic_* __sync_* __cpu_indicator_init
     __mul*c3 __div*c3";

/// What the toolchains of CUDA, HIP, SYCL and OpenMP link into device code after it has been optimised.
const OFFLOAD_RUNTIME_PATTERNS: &str =
    "__kmpc_* omp_* ompx_* __llvm_omp_* __nv_* __nvvm_* cuda* __cuda* __ockl_* __ocml_* __devicelib_* __chipspv_*
     __assertfail __assert_fail __cxa_* malloc free";

/// The functions that SPIR-V's producers translate into instructions start with these.
const SPIRV_PREFIXES: [&str; 4] = ["__spirv_", "__vc_", "spirv.", "clspv."];

pub fn may_stay_undefined(function: Function, options: &LinkOptions, run: &Run) -> bool {
    let symbol = function.name();
    let name = source_name(&symbol);
    run.plan.is_in_linker
        || is_provided_by_target(&symbol, run.target.family)
        || catalogue::belongs_to_runtime(name)
        || symbol == "pocl.barrier"
        || options.allow_undefined.iter().any(|pattern| pattern.matches(&symbol) || pattern.matches(name))
        || run.is_replaced_later(function)
        || matches_any(&symbol, OFFLOAD_RUNTIME_PATTERNS) && Producer::of(run.module) == Producer::OtherDevice
}

/// Whether the target's back end or its system libraries define `symbol`.
fn is_provided_by_target(symbol: &str, family: Family) -> bool {
    match family {
        Family::Cpu => {
            // PoCL's `printf` formats floats with `snprintf`.
            let is_in_libc = matches!(symbol, "snprintf" | "memcpy" | "memmove" | "memset");
            is_in_libc || catalogue::is_libm(symbol) || matches_any(symbol, COMPILER_RUNTIME_PATTERNS)
        }
        Family::Spir => {
            let name = source_name(symbol);
            catalogue::is_builtin(name) || SPIRV_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
        }
        Family::Nvptx => matches!(symbol, "vprintf" | "__nvvm_reflect"),
        Family::Amdgpu => false,
    }
}

fn matches_any(symbol: &str, patterns: &str) -> bool {
    patterns.split_ascii_whitespace().any(|pattern| match pattern.split_once('*') {
        Some((prefix, suffix)) => symbol.strip_prefix(prefix).is_some_and(|rest| rest.ends_with(suffix)),
        None => pattern == symbol,
    })
}
