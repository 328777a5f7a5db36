// LLVM 19's back end for AArch64 would hang on a saturating conversion of three lanes.
// RUN: %lower aarch64-linux-gnu | FileCheck %s
// CHECK: @llvm.fptosi.sat.v4i64.v4f32(
long3 saturate(float3 a) { return convert_long3_sat(a); }
