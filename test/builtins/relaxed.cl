// Fast-math flags reach formulas, and stay off sequences that must be exact.
// RUN: %lower spir64 -cl-fast-relaxed-math | FileCheck %s

// CHECK-LABEL: @formula(
// CHECK: fsub {{fast|reassoc}}
// CHECK: call {{fast|reassoc}}{{.*}} @llvm.fmuladd
float formula(float a, float b, float c) { return mix(a, b, c); }

// CHECK-LABEL: @exact(
// CHECK-NOT: {{ (fast|nnan|reassoc) }}
// CHECK: ret
float exact(double a) { return convert_float_rtp(a); }
