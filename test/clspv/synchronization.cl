// RUN: %spir %s | %opt -passes='function(mem2reg),replace-opencl-builtin<mode=clspv>' -S | FileCheck %s

// CHECK-LABEL: @barriers(
void barriers(cl_mem_fence_flags flags) {
  // CHECK-NEXT: entry:
  // CHECK-NEXT: call void @__spirv_control_barrier(i32 2, i32 2, i32 0)
  barrier(0);
  // CHECK-NEXT: call void @__spirv_control_barrier(i32 2, i32 2, i32 264)
  barrier(CLK_LOCAL_MEM_FENCE);
  // CHECK-NEXT: call void @__spirv_control_barrier(i32 2, i32 2, i32 72)
  barrier(CLK_GLOBAL_MEM_FENCE);
  // CHECK-NEXT: call void @__spirv_control_barrier(i32 2, i32 2, i32 2376)
  barrier(7);
  // CHECK-NEXT: call void @__spirv_memory_barrier(i32 2, i32 328)
  mem_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  // CHECK-NEXT: call void @__spirv_memory_barrier(i32 2, i32 66)
  read_mem_fence(CLK_GLOBAL_MEM_FENCE);
  // CHECK-NEXT: call void @__spirv_memory_barrier(i32 2, i32 260)
  write_mem_fence(CLK_LOCAL_MEM_FENCE);
  // CHECK-NEXT: and i32 %flags, 1
  // CHECK:      [[SEMANTICS:%.*]] = select
  // CHECK-NEXT: call void @__spirv_control_barrier(i32 2, i32 2, i32 [[SEMANTICS]])
  barrier(flags);
}

#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable

// CHECK-LABEL: @atomics(
void atomics(global int *g, local uint *l, global long *wide, global float *f) {
  // CHECK-NEXT: entry:
  // CHECK-NEXT: call i32 @spirv.atomic_inc(ptr addrspace(1) %g, i32 1, i32 80)
  atomic_inc(g);
  // CHECK-NEXT: call i32 @spirv.atomic_dec(ptr addrspace(1) %g, i32 1, i32 80)
  atom_dec(g);
  // CHECK-NEXT: call i32 @spirv.atomic_compare_exchange(ptr addrspace(1) %g, i32 1, i32 80, i32 80, i32 7, i32 5)
  atomic_cmpxchg(g, 5, 7);
  // CHECK-NEXT: call i32 @spirv.atomic_inc.local(ptr addrspace(3) %l, i32 2, i32 272)
  atomic_inc(l);
  // CHECK-NEXT: call i64 @spirv.atomic_compare_exchange.i64(ptr addrspace(1) %wide, i32 1, i32 80, i32 80, i64 7, i64 5)
  atom_cmpxchg(wide, 5L, 7L);
  // CHECK-NEXT: atomicrmw xchg ptr addrspace(1) %f, float 1.000000e+00 seq_cst
  atomic_xchg(f, 1.0f);
  // CHECK-NEXT: atomicrmw add ptr addrspace(1) %g, i32 3 seq_cst
  atomic_add(g, 3);
  // CHECK-NEXT: atomicrmw sub ptr addrspace(1) %g, i32 3 seq_cst
  atomic_sub(g, 3);
  // CHECK-NEXT: atomicrmw and ptr addrspace(1) %g, i32 3 seq_cst
  atomic_and(g, 3);
  // CHECK-NEXT: atomicrmw or ptr addrspace(1) %g, i32 3 seq_cst
  atomic_or(g, 3);
  // CHECK-NEXT: atomicrmw xor ptr addrspace(1) %g, i32 3 seq_cst
  atomic_xor(g, 3);
  // CHECK-NEXT: atomicrmw min ptr addrspace(1) %g, i32 3 seq_cst
  atomic_min(g, 3);
  // CHECK-NEXT: atomicrmw max ptr addrspace(1) %g, i32 3 seq_cst
  atomic_max(g, 3);
  // CHECK-NEXT: atomicrmw umin ptr addrspace(3) %l, i32 3 seq_cst
  atom_min(l, 3u);
  // CHECK-NEXT: atomicrmw umax ptr addrspace(3) %l, i32 3 seq_cst
  atom_max(l, 3u);
}

// CHECK-DAG: declare void @__spirv_control_barrier(i32, i32, i32) [[CONVERGENT:#[0-9]+]]
// CHECK-DAG: declare void @__spirv_memory_barrier(i32, i32) [[CONVERGENT]]
// CHECK-DAG: attributes [[CONVERGENT]] = { convergent nounwind }
