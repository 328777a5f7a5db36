// RUN: %spir %s | %opt -passes='function(mem2reg),replace-opencl-builtin<mode=clspv>' -S -o %t.ll
// RUN: FileCheck %s < %t.ll

// A second run changes nothing.
// RUN: opt -S < %t.ll > %t.once.ll
// RUN: %opt -passes='replace-opencl-builtin<mode=clspv>' -S < %t.ll | diff - %t.once.ll

// RUN: %spir -cl-fast-relaxed-math -g %s | %opt -passes='replace-opencl-builtin<mode=clspv>' -S \
// RUN:   | FileCheck %s --check-prefix=FAST

// CHECK-LABEL: @magnitude(
// CHECK:       ret <2 x i8> %x
uchar2 magnitude(uchar2 x) { return abs(x); }

// CHECK-LABEL: @arithmetic(
void arithmetic(float a, float b, float c, int i, int j) {
  // CHECK: fdiv float 1.000000e+00, %a
  // FAST:  fdiv {{fast|reassoc.*afn}} float 1.000000e+00, {{.*}}, !dbg
  (void)half_recip(a);
  // CHECK-NEXT: fdiv float %a, %b
  (void)native_divide(a, b);
  // CHECK-NEXT: [[PRODUCT:%.*]] = fmul float %a, %b
  // CHECK-NEXT: fadd float [[PRODUCT]], %c
  (void)mad(a, b, c);
  // CHECK-NEXT: mul i32 %i, %j
  (void)mul24(i, j);
  // CHECK-NEXT: [[PRODUCT:%.*]] = mul i32 %i, %j
  // CHECK-NEXT: add i32 [[PRODUCT]], 5
  (void)mad24(i, j, 5);
}

// CHECK-LABEL: @tens(
void tens(float x, float2 v) {
  // CHECK:      [[SCALED:%.*]] = fmul float 0x40026BB1C0000000, %x
  // CHECK-NEXT: call spir_func float @_Z10native_expf(float [[SCALED]])
  // FAST:       call {{fast|reassoc.*afn}} spir_func float @_Z10native_expf({{.*}}, !dbg
  (void)native_exp10(x);
  // CHECK-NEXT: [[LOG:%.*]] = call spir_func float @_Z8half_logf(float %x)
  // CHECK-NEXT: fmul float 0x3FDBCB7B20000000, [[LOG]]
  (void)half_log10(x);
  // CHECK-NEXT: call spir_func <2 x float> @_Z3logDv2_f(<2 x float> %v)
  (void)log10(v);
  // CHECK: call spir_func <2 x float> @_Z3expDv2_f(
  (void)exp10(v);
}

// CHECK-LABEL: @fractions(
void fractions(float x, float2 v, float *whole, global float2 *wholes) {
  // CHECK:      [[FLOOR:%.*]] = call spir_func float @_Z5floorf(float %x)
  // CHECK-NEXT: store float [[FLOOR]], ptr %whole
  // CHECK-NEXT: [[REST:%.*]] = call spir_func float @clspv.fract.f(float %x)
  // CHECK-NEXT: call spir_func float @_Z4fminff(float [[REST]], float 0x3FEFFFFFE0000000)
  (void)fract(x, whole);
  // CHECK:      call spir_func <2 x float> @_Z5floorDv2_f(<2 x float> %v)
  // CHECK-NEXT: store <2 x float> {{.*}}, ptr addrspace(1) %wholes, align 8
  // CHECK-NEXT: call spir_func <2 x float> @clspv.fract.v2f(<2 x float> %v)
  // CHECK-NEXT: call spir_func <2 x float> @_Z4fminDv2_fS_(
  (void)fract(v, wholes);
}

// CHECK-LABEL: @vectors(
void vectors(float low, float high, float4 u, float4 v) {
  // CHECK:      insertelement <4 x float> poison, float %low
  // CHECK-NEXT: [[EDGE:%.*]] = shufflevector {{.*}} zeroinitializer
  // CHECK-NEXT: call spir_func <4 x float> @_Z4stepDv4_fS_(<4 x float> [[EDGE]], <4 x float> %v)
  (void)step(low, v);
  // CHECK-NEXT: float %low
  // CHECK-NEXT: [[LOW:%.*]] = shufflevector
  // CHECK-NEXT: float %high
  // CHECK-NEXT: [[HIGH:%.*]] = shufflevector
  // CHECK-NEXT: call spir_func <4 x float> @_Z10smoothstepDv4_fS_S_(<4 x float> [[LOW]], <4 x float> [[HIGH]], <4 x float> %v)
  (void)smoothstep(low, high, v);
  // CHECK-NEXT: [[U:%.*]] = shufflevector <4 x float> %u, {{.*}} <i32 0, i32 1, i32 2>
  // CHECK-NEXT: [[V:%.*]] = shufflevector <4 x float> %v, {{.*}} <i32 0, i32 1, i32 2>
  // CHECK-NEXT: [[CROSS:%.*]] = call spir_func <3 x float> @_Z5crossDv3_fS_(<3 x float> [[U]], <3 x float> [[V]])
  // CHECK-NEXT: shufflevector <3 x float> [[CROSS]], <3 x float> zeroinitializer, <4 x i32> <i32 0, i32 1, i32 2, i32 3>
  (void)cross(u, v);
}

// CHECK-LABEL: @images(
void images(read_only image2d_t flat, read_only image3d_t deep, sampler_t sampler, int2 xy, int4 xyz) {
  // CHECK:      [[AT:%.*]] = sitofp <2 x i32> %xy to <2 x float>
  // CHECK-NEXT: call spir_func <4 x float> @_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_f({{.*}} %flat, {{.*}} %sampler, <2 x float> [[AT]])
  (void)read_imagef(flat, sampler, xy);
  // CHECK-NEXT: sitofp <4 x i32> %xyz
  // CHECK-NEXT: call spir_func <4 x i32> @_Z12read_imageui14ocl_image3d_ro11ocl_samplerDv4_f(
  (void)read_imageui(deep, sampler, xyz);
  // CHECK-NEXT: @_Z11read_imagef14ocl_image2d_roDv2_i(
  (void)read_imagef(flat, xy);
}
