// libclc for NVPTX calls CUDA's library, has no half functions, and has native_ ones that do not compile.
// REQUIRES: llvm-22
// RUN: %clang -O2 -S --target=nvptx64--nvidiacl -nogpulib -Xclang -cl-ext=+all %s -o - \
// RUN:   | FileCheck %s --implicit-check-not=.extern --implicit-check-not=__nv_
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

// CHECK-LABEL: .entry full(
// CHECK-DAG: sqrt.rn.f32
// CHECK-DAG: sqrt.rn.f64
kernel void full(global float *x, global double2 *y, global half *z) {
  *x = log(x[1]) + pow(x[2], x[3]) + sqrt(x[4]) + sinpi(x[5]) + asinh(x[6]) + half_rsqrt(x[7]) + tgamma(x[8]);
  *y = log(y[1]) + pow(y[2], y[3]) + sqrt(y[4]) + sinpi(y[5]) + acos(y[6]) + hypot(y[7], y[8]) + lgamma(y[9]);
  *z = sin(z[1]) + erf(z[2]);
}
