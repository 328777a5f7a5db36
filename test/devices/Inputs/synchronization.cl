/*!
# What piglit's programs leave out: C11 atomics, fences and asynchronous copies.
[config]
name: synchronization
clc_version_min: 20

[test]
name: atomics
kernel_name: atomics
global_size: 64
local_size: 8
arg_in: 0 buffer int[6] 0 100 0 0 0 5
arg_out: 0 buffer int[6] 2016 -3 64 7 320 5

[test]
name: fences
kernel_name: fences
global_size: 4
local_size: 4
arg_out: 0 buffer int[4] 6 6 6 6

[test]
name: copies
kernel_name: copies
global_size: 4
local_size: 4
arg_out: 0 buffer int[6] 2 4 6 8 10 12
arg_in: 1 buffer int[12] 1 0 2 0 3 0 4 0 5 0 6 0
!*/

kernel void atomics(global atomic_int *cells) {
  int id = get_global_id(0);
  atomic_fetch_add(cells, id);
  atomic_fetch_min_explicit(cells + 1, id - 3, memory_order_acq_rel, memory_scope_device);
  int seen = atomic_load_explicit(cells + 2, memory_order_relaxed);
  while (!atomic_compare_exchange_weak(cells + 2, &seen, seen + 1)) {
  }
  atomic_store_explicit(cells + 3, 7, memory_order_release);
  atomic_fetch_add_explicit(cells + 4, atomic_load(cells + 5), memory_order_relaxed, memory_scope_all_svm_devices);
}

kernel void fences(global int *out) {
  local atomic_int sum;
  int id = get_local_id(0);
  if (id == 0) atomic_store_explicit(&sum, 0, memory_order_release, memory_scope_work_group);
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_fetch_add_explicit(&sum, id, memory_order_acq_rel, memory_scope_work_group);
  mem_fence(CLK_LOCAL_MEM_FENCE);
  atomic_work_item_fence(CLK_LOCAL_MEM_FENCE, memory_order_seq_cst, memory_scope_work_group);
  barrier(CLK_LOCAL_MEM_FENCE);
  out[id] = atomic_load_explicit(&sum, memory_order_acquire, memory_scope_work_group);
}

kernel void copies(global int *out, global const int *in) {
  local int staged[6];
  event_t event = async_work_group_strided_copy(staged, in, 6, 2, 0);
  wait_group_events(1, &event);
  for (size_t i = get_local_id(0); i < 6; i += 4)
    staged[i] *= 2;
  barrier(CLK_LOCAL_MEM_FENCE);
  event = async_work_group_copy(out, staged, 6, 0);
  wait_group_events(1, &event);
}
