// Loads and stores touch only their own elements, and assume only the alignment that is promised.
// RUN: %lower spir64 | FileCheck %s --implicit-check-not=' half'

// CHECK-LABEL: @three(
// CHECK: mul i64 %{{.*}}, 3
// CHECK: load <3 x float>, ptr addrspace(2) %{{.*}}, align 4
// CHECK: store <3 x float> %{{.*}}, ptr addrspace(1) %{{.*}}, align 4
void three(constant float *from, global float *to, size_t i) { vstore3(vload3(i, from), i, to); }

// CHECK-LABEL: @halves(
// CHECK: load <4 x i16>, ptr addrspace(1) %{{.*}}, align 2
// CHECK: store <4 x i16> %{{.*}}, ptr addrspace(1) %{{.*}}, align 2
void halves(global half *p, size_t i) { vstore_half4_rtp(vload_half4(i, p), i, p); }

// CHECK-LABEL: @aligned_halves(
// CHECK: mul i64 %{{.*}}, 4
// CHECK: load <3 x i16>, ptr addrspace(1) %{{.*}}, align 8
// CHECK: store <3 x i16> %{{.*}}, ptr addrspace(1) %{{.*}}, align 8
void aligned_halves(global half *p, size_t i) { vstorea_half3(vloada_half3(i, p), i, p); }
