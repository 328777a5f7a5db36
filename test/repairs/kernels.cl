// Kernels compile for back ends that reject `spir_kernel`, and are still known to be kernels.
// RUN: %clang --target=aarch64-linux-gnu -O0 -c %s -o /dev/null
// RUN: %clang --target=riscv64-linux-gnu -O2 -c %s -o /dev/null
// RUN: %lower aarch64-linux-gnu | %opt -passes='pocl-extract-kernel<name=inner>' -S | FileCheck %s
// CHECK: define {{(dso_local )?}}void @inner(
// CHECK-NOT: @outer

// RUN: %lower x86_64-linux-gnu | FileCheck %s --check-prefix=X86 --implicit-check-not=spir_kernel
// X86: !opencl.kernels = !{!{{[0-9]+}}, !{{[0-9]+}}}

kernel void inner(global int *p) { *p = abs(*p); }
kernel void outer(global int *p) { inner(p); }
