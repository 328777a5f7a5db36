// RUN: %spir %s | %opt -passes='function(mem2reg),replace-opencl-builtin<mode=clspv>' -S | FileCheck %s

// CHECK-LABEL: @comparisons(
void comparisons(float a, float b, double2 v) {
  // CHECK:      [[HOLDS:%.*]] = fcmp oeq float %a, %b
  // CHECK-NEXT: select i1 [[HOLDS]], i32 1, i32 0
  (void)isequal(a, b);
  // CHECK:      [[HOLDS:%.*]] = fcmp une float %a, %b
  // CHECK-NEXT: select i1 [[HOLDS]], i32 1, i32 0
  (void)isnotequal(a, b);
  // CHECK:      [[HOLDS:%.*]] = fcmp ogt float %a, %b
  // CHECK-NEXT: select i1 [[HOLDS]], i32 1, i32 0
  (void)isgreater(a, b);
  // CHECK:      [[HOLDS:%.*]] = fcmp oge float %a, %b
  // CHECK-NEXT: select i1 [[HOLDS]], i32 1, i32 0
  (void)isgreaterequal(a, b);
  // CHECK:      [[HOLDS:%.*]] = fcmp olt float %a, %b
  // CHECK-NEXT: select i1 [[HOLDS]], i32 1, i32 0
  (void)isless(a, b);
  // CHECK:      [[HOLDS:%.*]] = fcmp ole float %a, %b
  // CHECK-NEXT: select i1 [[HOLDS]], i32 1, i32 0
  (void)islessequal(a, b);
  // CHECK-NEXT: [[HOLDS:%.*]] = fcmp olt <2 x double> %v, %v
  // CHECK-NEXT: select <2 x i1> [[HOLDS]], <2 x i64> {{.*}}i64 -1{{.}}, <2 x i64> zeroinitializer
  (void)isless(v, v);
  // CHECK-NEXT: [[HOLDS:%.*]] = call i1 @__spirv_isinff(float %a)
  // CHECK-NEXT: select i1 [[HOLDS]], i32 1, i32 0
  (void)isinf(a);
  // CHECK-NEXT: [[HOLDS:%.*]] = call <2 x i1> @__spirv_isnanDv2_d(<2 x double> %v)
  // CHECK-NEXT: select <2 x i1> [[HOLDS]], <2 x i64> {{.*}}i64 -1{{.}}, <2 x i64> zeroinitializer
  (void)isnan(v);
}

// CHECK-LABEL: @signs(
void signs(int i, short s, char8 c, long2 l, float f, float4 v) {
  // CHECK: lshr i32 %i, 31
  (void)any(i);
  // CHECK-NEXT: [[SET:%.*]] = icmp slt i16 %s, 0
  // CHECK-NEXT: select i1 [[SET]], i32 1, i32 0
  (void)all(s);
  // CHECK-NEXT: [[SET:%.*]] = icmp slt <8 x i8> %c, zeroinitializer
  // CHECK-NEXT: [[HOLDS:%.*]] = call i1 @__spirv_allDv8_c(<8 x i1> [[SET]])
  // CHECK-NEXT: select i1 [[HOLDS]], i32 1, i32 0
  (void)all(c);
  // CHECK: call i1 @__spirv_anyDv2_l(<2 x i1>
  (void)any(l);
  // CHECK:      [[BITS:%.*]] = bitcast float %f to i32
  // CHECK-NEXT: lshr i32 [[BITS]], 31
  (void)signbit(f);
  // CHECK-NEXT: [[BITS:%.*]] = bitcast <4 x float> %v to <4 x i32>
  // CHECK-NEXT: ashr <4 x i32> [[BITS]], {{.*}}i32 31
  (void)signbit(v);
}

// CHECK-LABEL: @choices(
void choices(int a, int b, int c, float2 u, float2 v, uint2 mask) {
  // CHECK:      [[SET:%.*]] = icmp ne i32 %c, 0
  // CHECK-NEXT: select i1 [[SET]], i32 %b, i32 %a
  (void)select(a, b, c);
  // CHECK-NEXT: [[SET:%.*]] = icmp slt <2 x i32> %mask, zeroinitializer
  // CHECK-NEXT: select <2 x i1> [[SET]], <2 x float> %v, <2 x float> %u
  (void)select(u, v, mask);
  // CHECK-NEXT: [[CLEAR:%.*]] = xor i32 %c, -1
  // CHECK-NEXT: [[FIRST:%.*]] = and i32 [[CLEAR]], %a
  // CHECK-NEXT: [[SECOND:%.*]] = and i32 %c, %b
  // CHECK-NEXT: or i32 [[FIRST]], [[SECOND]]
  (void)bitselect(a, b, c);
}
