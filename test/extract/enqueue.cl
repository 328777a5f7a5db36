// An enqueued kernel stays with the kernel that enqueues it, and stays a kernel.
// RUN: for target in spir64 amdgcn-amd-amdhsa; do \
// RUN:   clang --target=$target -nogpulib -cl-std=CL2.0 -O1 -c -emit-llvm %s -o %t.bc && \
// RUN:   %opt -passes='pocl-split-globals<out=%t.globals.ll;move-functions>,pocl-extract-kernel<name=parent>' -S %t.bc | \
// RUN:     FileCheck %s --implicit-check-not=other && not grep handle %t.globals.ll || exit 1; \
// RUN: done
// CHECK: define {{.*}}_kernel void @__parent_block_invoke_kernel(

kernel void parent(global int *p) { enqueue_kernel(get_default_queue(), 0, ndrange_1D(4), ^{ *p = 1; }); }
kernel void other(global int *p) { enqueue_kernel(get_default_queue(), 0, ndrange_1D(4), ^{ *p = 2; }); }
