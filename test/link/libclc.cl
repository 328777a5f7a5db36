// With no library named, GPUs get the installed libclc, which only its own LLVM reads.
// REQUIRES: llvm-22
// RUN: clang --target=nvptx64--nvidiacl -O1 -S -emit-llvm %s -o %t.ll
// RUN: %link '' %t.ll | FileCheck %s --implicit-check-not='declare {{.*}}@_Z'
// RUN: clang --target=amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib -O1 -S -emit-llvm %s -o %t.ll
// RUN: %link '' %t.ll | FileCheck %s --implicit-check-not='declare {{.*}}@_Z'
// RUN: %clang --target=nvptx64-nvidia-cuda -nogpulib -O2 -S %s -o - | FileCheck %s --check-prefix=PTX --implicit-check-not=.extern
// RUN: %clang --target=amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib -O2 -c %s -o %t.o
// RUN: llvm-nm --undefined-only %t.o | count 0

// CHECK-DAG: define internal {{.*}}@_Z4tanhDv4_f(
// CHECK-DAG: call {{.*}}@llvm.{{nvvm.read.ptx.sreg.tid|amdgcn.workitem.id}}.x()
// PTX: .entry k(
kernel void k(global float4 *x) { x[get_global_id(0)] = tanh(x[0]); }
