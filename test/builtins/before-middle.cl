// Before a middle stage, the lowerings give plain, element-wise IR, which can be widened across work-items.
// RUN: for cpu in x86-64 haswell skylake-avx512; do \
// RUN:   env OCL_PASSES_CONFIG=%S/../Inputs/middle.toml %clang --target=x86_64-linux-gnu -march=$cpu -w -O1 \
// RUN:     -Xclang -cl-ext=+all -S -emit-llvm %s -o %t.$cpu.ll || exit; \
// RUN:   not grep -E 'llvm\.x86|alloca| br |@ocl\.|@_Z' %t.$cpu.ll || exit; \
// RUN: done
// RUN: FileCheck %s < %t.haswell.ll

#pragma OPENCL EXTENSION cl_khr_fp16 : enable

// CHECK-LABEL: @to_byte(
// CHECK-NEXT: fcmp
// CHECK-NEXT: select
// CHECK-NEXT: fcmp
// CHECK-NEXT: select
// CHECK-NEXT: fptoui float
// CHECK-NEXT: ret
uchar to_byte(float a) { return convert_uchar_sat(a); }

// CHECK-LABEL: @nearest(
// CHECK-NEXT: @llvm.rint.v4f32
// CHECK-NEXT: fptosi
// CHECK-NEXT: freeze
// CHECK-NEXT: ret
int4 nearest(float4 a) { return convert_int4_rte(a); }

// CHECK-LABEL: @whole(
// CHECK-NEXT: @llvm.rint.f32
// CHECK-NEXT: ret
float whole(float a) { return rint(a); }

// CHECK-LABEL: @shorts(
// CHECK: @llvm.ctlz.v2i16
void shorts(global short2 *a) { *a = clz(*a); }

// CHECK-LABEL: @chosen(
// CHECK-NOT: bitcast
// CHECK: store <4 x i8>
void chosen(global uchar4 *a) { a[0] = bitselect(a[0], a[1], a[2]); }

// CHECK-LABEL: @looked_up(
// CHECK-COUNT-3: select <4 x i1>
float4 looked_up(float4 a, uint4 mask) { return shuffle(a, mask); }

uchar16 bytes(uchar16 a, uchar16 mask) { return shuffle2(a, a + a, mask); }
int4 saturated(float4 a) { return convert_int4_sat(a); }
void truncated(float4 a, global half *p) { vstore_half4_rtz(a, 0, p); }
void rounded_up(float4 a, global half4 *p) { *p = convert_half4_rtp(a); }
float4 unit(float4 a) { return fast_normalize(a); }

// So many calls would otherwise share one function.
float4 scaled(float4 a, int4 n) { return ldexp(ldexp(ldexp(a, n), n + 1), n + 2); }
