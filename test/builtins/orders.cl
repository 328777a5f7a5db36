// Memory orders and scopes, as each target spells them.
// RUN: %lower x86_64 -cl-std=CL2.0 | FileCheck %s --check-prefixes=CHECK,IR -DGROUP= -DDEVICE=
// RUN: %lower amdgcn -cl-std=CL2.0 | FileCheck %s --check-prefixes=CHECK,IR -DGROUP='syncscope("workgroup") ' -DDEVICE='syncscope("agent") '
// RUN: %lower nvptx64 -cl-std=CL2.0 | FileCheck %s --check-prefixes=CHECK,PTX
// RUN: %lower spir64 -cl-std=CL2.0 | FileCheck %s --check-prefixes=CHECK,SPIRV
// RUN: %lower spirv64 -cl-std=CL2.0 | FileCheck %s --check-prefixes=CHECK,SPIRV

// CHECK-LABEL: @old(
// IR: atomicrmw umin {{.*}} [[DEVICE]]monotonic
// PTX-NOT: membar
// PTX: atomicrmw umin {{.*}} monotonic
uint old(global uint *p) { return atomic_min(p, 1u); }

// CHECK-LABEL: @implicit(
// IR: load atomic i32, {{.*}} [[DEVICE]]seq_cst, align 4
// PTX: membar.gl
// PTX-NEXT: load atomic i32, {{.*}} monotonic
// PTX-NEXT: membar.gl
// SPIRV: @__spirv_MemoryBarrier(i32 1, i32 2832)
// SPIRV-NEXT: atomicrmw or {{.*}}, i32 0 syncscope("device") monotonic
// SPIRV-NEXT: @__spirv_MemoryBarrier(i32 1, i32 2832)
float implicit(atomic_float *p) { return atomic_load(p); }

// CHECK-LABEL: @publish(
// IR: store atomic i32 1, {{.*}} [[GROUP]]release, align 4
// PTX: membar.cta
// PTX-NEXT: store atomic i32 1, {{.*}} syncscope("block") monotonic
// PTX-NEXT: ret
// SPIRV: @__spirv_MemoryBarrier(i32 2, i32 2820)
// SPIRV-NEXT: atomicrmw xchg {{.*}} syncscope("workgroup") monotonic
// SPIRV-NEXT: ret
void publish(atomic_int *p) { atomic_store_explicit(p, 1, memory_order_release, memory_scope_work_group); }

// CHECK-LABEL: @at_run_time(
// IR: atomicrmw add {{.*}}, i32 1 seq_cst
// PTX: membar.sys
// SPIRV: @__spirv_MemoryBarrier(i32 0, i32 2832)
int at_run_time(atomic_int *p, memory_order order, memory_scope scope) {
  return atomic_fetch_add_explicit(p, 1, order, scope);
}

// `*expected` is written only after a failure.
// CHECK-LABEL: @swap(
// IR: cmpxchg {{.*}} [[DEVICE]]acq_rel acquire
// PTX: membar.gl
// PTX-NEXT: cmpxchg {{.*}} monotonic monotonic
// PTX: membar.gl
// SPIRV: cmpxchg {{.*}} monotonic monotonic
// CHECK-NOT: store
// CHECK: br i1
// CHECK: store i32
bool swap(atomic_int *p, int *expected) {
  return atomic_compare_exchange_strong_explicit(p, expected, 1, memory_order_acq_rel, memory_order_acquire);
}

// An order that the operation cannot have still gives valid IR.
// CHECK-LABEL: @misuse(
// IR: load atomic {{.*}} monotonic
// IR: store atomic {{.*}} release
void misuse(atomic_int *p) {
  atomic_store_explicit(p, atomic_load_explicit(p, memory_order_release), memory_order_acq_rel);
}

// CHECK-LABEL: @fences(
// IR: fence [[GROUP]]seq_cst
// IR-NEXT: fence [[GROUP]]acquire
// IR-NEXT: fence [[GROUP]]release
// IR-NEXT: fence [[DEVICE]]seq_cst
// PTX-COUNT-3: membar.cta
// PTX-NEXT: membar.gl
// SPIRV: @__spirv_MemoryBarrier(i32 2, i32 2832)
// SPIRV-NEXT: @__spirv_MemoryBarrier(i32 2, i32 2818)
// SPIRV-NEXT: @__spirv_MemoryBarrier(i32 2, i32 2820)
// SPIRV-NEXT: @__spirv_MemoryBarrier(i32 1, i32 2832)
// CHECK-NEXT: ret i32 3
uint fences() {
  mem_fence(CLK_LOCAL_MEM_FENCE);
  read_mem_fence(CLK_GLOBAL_MEM_FENCE);
  write_mem_fence(CLK_GLOBAL_MEM_FENCE);
  atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_seq_cst, memory_scope_device);
  atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_relaxed, memory_scope_device);
  return get_fence((void *)0);
}
