//! The builtins that have no lowering, because only a runtime can supply them.

use super::table::Builtin;

/// After these, a work-item may see the writes of others.
pub const SYNCHRONIZING: &[Builtin] = &[
    // The extensions of the collective functions.
    Builtin::declared("work_group_* sub_group_* intel_sub_group_*"),
    // Pipes, under the names that clang gives them.
    Builtin::declared(
        "__read_pipe_* __write_pipe_* __reserve_read_pipe __reserve_write_pipe __commit_read_pipe
         __commit_write_pipe __work_group_* __sub_group_*",
    ),
    Builtin::declared("__enqueue_kernel_* enqueue_marker set_user_event_status"),
    // The hooks of `cmcl-translate`.
    Builtin::declared("__cmcl_*"),
];

pub const UNSYNCHRONIZED: &[Builtin] = &[
    Builtin::declared("clock_read_*"),
    Builtin::declared("get_image_num_mip_levels get_image_num_samples"),
    Builtin::declared("__get_pipe_* is_valid_reserve_id"),
    Builtin::declared(
        "__get_kernel_* get_default_queue ndrange_1D ndrange_2D ndrange_3D retain_event release_event
         create_user_event is_valid_event capture_event_profiling_info",
    ),
    Builtin::declared("__to_global __to_local __to_private printf"),
];
