; The functions of CUDA's library that libclc calls, run on the CPU.
; RUN: %opt -passes=replace-opencl-builtin %s | lli | FileCheck %s
; CHECK: float 2.30259 0.5 -0.707107 3 1
; CHECK: double 2.30258509299405 0.5 -0.70710678118654{{[78]}} 3 0

@float_format = constant [22 x i8] c"float %g %g %g %g %d\0A\00"
@double_format = constant [29 x i8] c"double %.15g %g %.15g %g %d\0A\00"

define i32 @main() {
  %log = call float @__nv_logf(float 10.0)
  %rsqrt = call float @__nv_rsqrtf(float 4.0)
  %sinpi = call float @__nv_sinpif(float 1.25)
  %sqrt = call float @__nv_sqrtf(float 9.0)
  %isinf = call i32 @__nv_isinff(float 0xFFF0000000000000)
  %a = fpext float %log to double
  %b = fpext float %rsqrt to double
  %c = fpext float %sinpi to double
  %d = fpext float %sqrt to double
  call i32 (ptr, ...) @printf(ptr @float_format, double %a, double %b, double %c, double %d, i32 %isinf)

  %e = call double @__nv_log(double 10.0)
  %f = call double @__nv_rsqrt(double 4.0)
  %g = call double @__nv_sinpi(double 1.25)
  %h = call double @__nv_sqrt(double 9.0)
  %i = call i32 @__nv_isinfd(double 1.0e308)
  call i32 (ptr, ...) @printf(ptr @double_format, double %e, double %f, double %g, double %h, i32 %i)
  ret i32 0
}

declare i32 @printf(ptr, ...)
declare float @__nv_logf(float)
declare float @__nv_rsqrtf(float)
declare float @__nv_sinpif(float)
declare float @__nv_sqrtf(float)
declare i32 @__nv_isinff(float)
declare double @__nv_log(double)
declare double @__nv_rsqrt(double)
declare double @__nv_sinpi(double)
declare double @__nv_sqrt(double)
declare i32 @__nv_isinfd(double)
