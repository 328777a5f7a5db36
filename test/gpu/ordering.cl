// The model runs one work-item at a time, so what orders memory is checked here, in the machine's code.
// RUN: amd() { %clang -cl-std=CL2.0 -O2 --target=amdgcn-amd-amdhsa -nogpulib -Xclang -cl-ext=+all -S %s -o - "$@"; }
// RUN: amd -mcpu=gfx1030 | FileCheck %s --check-prefix=GFX10
// RUN: amd -mcpu=gfx1030 -emit-llvm | FileCheck %s --check-prefix=AMD
// RUN: %clang -cl-std=CL2.0 -O2 --target=nvptx64--nvidiacl -march=sm_70 -Xclang -target-feature -Xclang +ptx63 \
// RUN:   -Xclang -cl-ext=+all -S %s -o - | FileCheck %s --check-prefix=PTX

// A work-group's waves may be on two compute units, each with a cache of its own.
// GFX10-LABEL: {{^}}group:
// GFX10:       global_store
// GFX10:       s_waitcnt_vscnt
// GFX10:       s_barrier
// GFX10:       buffer_gl0_inv
// GFX10:       global_load
// AMD-LABEL: @group(
// AMD:       fence syncscope("workgroup") release
// AMD-NEXT:  @llvm.amdgcn.s.barrier
// AMD-NEXT:  fence syncscope("workgroup") acquire
// PTX-LABEL: .func group(
// PTX-NOT:   membar
// PTX:       bar.sync
// PTX-NOT:   membar
void group(global int *o) {
  o[get_local_id(0)] = 1;
  barrier(CLK_GLOBAL_MEM_FENCE);
  o[999] = o[get_local_id(1)];
}

// AMD-LABEL: @device(
// AMD:       fence syncscope("agent") release
// AMD-NEXT:  @llvm.amdgcn.s.barrier
// AMD-NEXT:  fence syncscope("agent") acquire
// PTX-LABEL: .func device(
// PTX:       membar.gl
// PTX-NEXT:  bar.sync
// PTX-NEXT:  membar.gl
void device(void) { work_group_barrier(CLK_GLOBAL_MEM_FENCE, memory_scope_device); }

// AMD-LABEL: @no_memory(
// AMD-NEXT:  @llvm.amdgcn.s.barrier
// AMD-NEXT:  ret void
void no_memory(void) { barrier(0); }

// PTX-LABEL: .func scopes(
// PTX:       atom.sys.{{.*}}add
// PTX:       atom.sys.{{.*}}cas.b32
// PTX-NOT:   .sys
// PTX:       ret;
void scopes(global atomic_int *a, global atomic_uint *b) {
  atomic_fetch_add_explicit(a, 1, memory_order_relaxed, memory_scope_all_svm_devices);
  atomic_fetch_max_explicit(b, 1, memory_order_relaxed, memory_scope_all_svm_devices);
  atomic_fetch_add_explicit(a, 1, memory_order_relaxed, memory_scope_device);
}
