; Decorations on LLVM's own casts, and a sampled image with a constant sampler, which OpenCL C cannot spell.
; RUN: for level in -O0 -O2; do %S/Inputs/run.sh %plugin %t $level %s || exit; done
; REQUIRES: llvm-17

target triple = "spir64"

define spir_kernel void @test(ptr addrspace(1) %memory, ptr addrspace(1) %failed_line,
    target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 2) %bytes, target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 2) %other) {
  %up = fptosi float 1.25 to i32, !spirv.Decorations !{!{i32 39, i32 2}}
  %saturated = fptoui float 300.0 to i8, !spirv.Decorations !{!{i32 28}}
  %down = uitofp i32 -1 to float, !spirv.Decorations !{!{i32 39, i32 1}}
  %is_up = icmp eq i32 %up, 2
  %is_saturated = icmp eq i8 %saturated, 255
  %is_down = fcmp oeq float %down, 4294967040.0

  ; The sampler is normalised and repeats, so (1.875, -0.25) is the texel (2, 1).
  call spir_func void @_Z18__spirv_ImageWritePU3AS133__spirv_Image__void_1_0_0_0_0_0_2Dv2_iDv4_ji(
    target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 2) %bytes, <2 x i32> <i32 2, i32 1>, <4 x i32> <i32 -1, i32 0, i32 0, i32 0>, i32 8192)
  %sampler = call spir_func target("spirv.Sampler") @__spirv_ConstantSampler(i32 3, i32 1, i32 0)
  %slot = alloca target("spirv.SampledImage", void, 1, 0, 0, 0, 0, 0, 2)
  %pair = call spir_func target("spirv.SampledImage", void, 1, 0, 0, 0, 0, 0, 2) @_Z20__spirv_SampledImageI14ocl_image2d_rwPvET0_T_11ocl_sampler(
    target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 2) %bytes, target("spirv.Sampler") %sampler)
  store target("spirv.SampledImage", void, 1, 0, 0, 0, 0, 0, 2) %pair, ptr %slot
  %again = load target("spirv.SampledImage", void, 1, 0, 0, 0, 0, 0, 2), ptr %slot
  %red = call spir_func i32 @__spirv_ImageSampleExplicitLod(
    target("spirv.SampledImage", void, 1, 0, 0, 0, 0, 0, 2) %again, <2 x float> <float 1.875, float -0.25>, i32 2, float 0.0)
  %is_red = icmp eq i32 %red, 255

  %first = and i1 %is_up, %is_saturated
  %second = and i1 %is_down, %is_red
  %line = select i1 %first, i32 0, i32 9
  %last_line = select i1 %second, i32 %line, i32 11
  store i32 %last_line, ptr addrspace(1) %failed_line
  ret void
}

declare spir_func void @_Z18__spirv_ImageWritePU3AS133__spirv_Image__void_1_0_0_0_0_0_2Dv2_iDv4_ji(
  target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 2), <2 x i32>, <4 x i32>, i32)
declare spir_func target("spirv.Sampler") @__spirv_ConstantSampler(i32, i32, i32)
declare spir_func target("spirv.SampledImage", void, 1, 0, 0, 0, 0, 0, 2) @_Z20__spirv_SampledImageI14ocl_image2d_rwPvET0_T_11ocl_sampler(
  target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 2), target("spirv.Sampler"))
declare spir_func i32 @__spirv_ImageSampleExplicitLod(target("spirv.SampledImage", void, 1, 0, 0, 0, 0, 0, 2), <2 x float>, i32, float)
