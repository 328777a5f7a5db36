// A sine and a cosine of one angle share their reduction.
// RUN: OCL_PASSES_WORKGROUPS=1 %clang --target=x86_64-linux-gnu -march=haswell -O1 -S -emit-llvm %s -o %t.ll \
// RUN:   -Rpass=replace-opencl-builtin -fno-caret-diagnostics 2>&1 | FileCheck %s --implicit-check-not='{{ (sin|cos)\(}}'
// CHECK: sincos(

kernel void circle(global float2 *out, global const float *angles) {
  int i = get_global_id(0);
  out[i] = (float2)(cos(angles[i]), sin(angles[i]));
}
