// What running cannot show on a CPU, or on every LLVM.
// RUN: for target in spir64 spirv64; do \
// RUN:   %clang -O2 --target=$target -S -emit-llvm %s -o - \
// RUN:     | FileCheck %s --implicit-check-not=llvm.fsh --implicit-check-not=llvm.is.fpclass \
// RUN:       --implicit-check-not='{{ i[24]( |$)}}' --implicit-check-not='{{<[15] x }}' || exit; \
// RUN: done

// x86 ignores the high bits of a count, so there a shift by the full width goes unnoticed.
// CHECK-LABEL: @rotation(
// CHECK: call {{.*}} @_Z6rotatejj(
uint rotation(uint x, uint count) { return rotate(x, count); }

// CHECK-LABEL: @rest(
// CHECK: @llvm.fma
float rest(float x, float y) { return fmod(x, y); }

// CHECK-LABEL: @rests(
// CHECK: @llvm.fma
float4 rests(float4 x, float4 y) { return fmod(x, y); }

// CHECK-LABEL: @some(
// CHECK: icmp
int some(int4 a, int4 b) { return any(a > b); }

// CHECK-LABEL: @either(
// CHECK: icmp
int either(int2 a, int2 b) { return any(a > b); }

// CHECK-LABEL: @mantissa(
// CHECK: store i32
float mantissa(float x, global int *exponent) { return frexp(x, exponent); }

// CHECK-LABEL: @five(
// CHECK: load <8 x i32>
int8 five(global int *from) { return vload8(0, from).s01234444; }

// CHECK-LABEL: @estimate(
// CHECK: call {{.*}} @_Z12native_rsqrtf(
float estimate(float x) { return native_rsqrt(x); }

// The lane would be read through a `<64 x i8>`.
// CHECK-LABEL: @narrowed(
// CHECK: call {{.*}} @_Z19convert_uchar16_satDv16_j(
uchar2 narrowed(uint16 v) { return (uchar2)(convert_uchar16_sat(v).s1); }
