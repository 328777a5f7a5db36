//! Which names OpenCL C reserves, and who provides each. A pattern may hold one `*`.

/// Work-item functions, barriers, collectives, images, pipes, enqueue, `to_global` and its kin,
/// `printf` and CM-CL's hooks.
const RUNTIME: Names = Names(
    "get_work_dim get_global_size get_global_id get_global_offset get_global_linear_id get_local_size
     get_enqueued_local_size get_local_id get_local_linear_id get_num_groups get_group_id
     barrier work_group_* sub_group_* get_sub_group_* get_max_sub_group_size get_num_sub_groups
     get_enqueued_num_sub_groups intel_sub_group_* clock_read_*
     read_image* write_image* get_image_* __translate_sampler_initializer
     __read_pipe_* __write_pipe_* __reserve_*_pipe __commit_*_pipe __work_group_*_pipe __sub_group_*_pipe
     __get_pipe_* is_valid_reserve_id
     __enqueue_kernel_* __get_kernel_*_impl enqueue_marker get_default_queue ndrange_1D ndrange_2D ndrange_3D
     retain_event release_event create_user_event is_valid_event set_user_event_status
     capture_event_profiling_info __to_global __to_local __to_private printf __cmcl_*",
);

/// The builtins that are functions of C's math library too.
const LIBM: Names = Names(
    "acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh erf erfc exp exp10 exp2 expm1 fabs fdim
     floor fma fmax fmin fmod frexp hypot ilogb ldexp lgamma lgamma_r log log10 log1p log2 logb modf nan
     nextafter pow remainder remquo rint round sin sincos sinh sqrt tan tanh tgamma trunc",
);

/// The other builtins that compute.
const COMPUTING: Names = Names(
    "acospi asinpi atan2pi atanpi cospi fract mad maxmag minmag pown powr rootn rsqrt sinpi tanpi half_* native_*
     abs abs_diff add_sat clamp clz ctz hadd mad24 mad_hi mad_sat max min mul24 mul_hi popcount rhadd rotate
     sub_sat upsample bitfield_* bit_reverse dot_4x8packed_* dot_acc_sat*
     degrees mix radians sign smoothstep step cross distance dot length normalize
     fast_distance fast_length fast_normalize
     all any bitselect select signbit isequal isfinite isgreater isgreaterequal isinf isless islessequal
     islessgreater isnan isnormal isnotequal isordered isunordered
     convert_* vload* vstore* shuffle shuffle2 atom_* atomic_* mem_fence read_mem_fence write_mem_fence get_fence
     async_work_group_* wait_group_events prefetch
     amd_bitalign amd_bytealign amd_lerp amd_pack amd_unpack* amd_*sad amd_sad* amd_bfe amd_bfm amd_min3 amd_max3
     amd_median3",
);

/// The builtins after which a work-item may see the writes of others. The atomics of OpenCL C 1.x order
/// nothing, but they share their prefix with those that do.
const SYNCHRONIZING: Names = Names(
    "barrier work_group_* sub_group_* intel_sub_group_* *mem_fence atomic_* async_work_group_* wait_group_events
     __*_pipe __*_pipe_2 __*_pipe_4 __enqueue_kernel_* enqueue_marker set_user_event_status __cmcl_*",
);

pub fn may_synchronize(name: &str) -> bool {
    SYNCHRONIZING.contains(name)
}

/// What clang's instrumentation and its lowering of C and C++ call, from libraries that its driver links.
const COMPILER_RUNTIMES: Names = Names(
    "__ubsan_* __asan_* __hwasan_* __msan_* __tsan_* __lsan_* __dfsan_* __nsan_* __rtsan_* __tysan_* __memprof_*
     __sanitizer_* __cfi_* __safestack_* __stack_chk_* __llvm_profile_* __llvm_gcov_* llvm_gcda_* llvm_gcov_*
     __gcov_* __xray_* __cyg_profile_func_* mcount _mcount __fentry__ __cxa_* __atomic_* __sync_* __cpu_indicator_init
     __mul*c3 __div*c3",
);

pub fn belongs_to_compiler(symbol: &str) -> bool {
    COMPILER_RUNTIMES.contains(symbol)
}

pub fn belongs_to_runtime(name: &str) -> bool {
    RUNTIME.contains(name)
}

pub fn is_builtin(name: &str) -> bool {
    LIBM.contains(name) || COMPUTING.contains(name) || RUNTIME.contains(name)
}

/// Whether `symbol` is the `double`, `float` or `_Float64` form of a function of C's math library.
pub fn is_libm(symbol: &str) -> bool {
    LIBM.contains(symbol)
        || symbol.strip_suffix('f').is_some_and(|name| LIBM.contains(name))
        || symbol == "lgammaf_r"
        || LIBM.contains(&symbol.replacen("f64", "", 1))
}

struct Names(&'static str);

impl Names {
    fn contains(&self, name: &str) -> bool {
        self.0.split_ascii_whitespace().any(|pattern| match pattern.split_once('*') {
            Some((start, end)) => name.strip_prefix(start).is_some_and(|rest| rest.ends_with(end)),
            None => pattern == name,
        })
    }
}
