// The instructions that make these quick, and loops of scalar builtins that stay vectorisable.
// RUN: %clang --target=x86_64-linux-gnu -march=haswell -O2 -S %s -o - | FileCheck %s --implicit-check-not=call
// Without F16C and SSE4.1, halves and rounding still need no calls.
// RUN: %clang --target=x86_64-linux-gnu -O2 -Wno-psabi -S %s -o - | not grep call

// CHECK-LABEL: nearest:
// CHECK: vcvtps2dq
int4 nearest(float4 a) { return convert_int4_sat_rte(a); }

// CHECK-LABEL: bytes:
// CHECK: vpshufb
uchar16 bytes(uchar16 a, uchar16 mask) { return shuffle(a, mask); }

// CHECK-LABEL: fixed:
// CHECK-NEXT: cfi_startproc
// CHECK-NEXT: bb.0
// CHECK-NEXT: {{vshufps|vpermilps}} $27
// CHECK-NEXT: ret
float4 fixed(float4 a) { return shuffle(a, (uint4)(3, 2, 1, 0)); }

// CHECK-LABEL: truncated:
// CHECK: vcvtps2ph $3
void truncated(float8 a, global half *p) { vstore_half8_rtz(a, 0, p); }

// CHECK-LABEL: loop:
// CHECK: vcvtph2ps
// CHECK: vroundps
void loop(global short *restrict out, global half *restrict in) {
  for (int i = 0; i < 1024; i++)
    out[i] = convert_short_sat_rtn(vload_half(i, in) * 1.1f);
}

// CHECK-LABEL: zeros:
// CHECK: vmaxpd
long4 zeros(long4 a) { return clz(a); }

// Given `vpermilps`, LLVM 22 would crash when it joins the two shuffles.
// CHECK-LABEL: joined:
// CHECK-COUNT-2: {{vpermps|vpermd}}
ulong4 joined(ulong2 a, ulong2 b, ulong2 first, ulong2 second) {
  return (ulong4)(shuffle(a, first), shuffle(b, second));
}

// CHECK-LABEL: joined_words:
// CHECK-COUNT-2: {{vpermps|vpermd}}
float8 joined_words(float4 a, float4 b, uint4 first, uint4 second) {
  return (float8)(shuffle(a, first + 1), shuffle(b, second + 1));
}
