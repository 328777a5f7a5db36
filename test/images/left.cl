// Images are the runtime's unless the option asks, and on SPIR. Mipmaps and multiple samples always are.
// RUN: flags="-O1 -cl-std=CL2.0 -Xclang -cl-ext=+all -S -emit-llvm -o -"
// RUN: OCL_PASSES=replace-opencl-builtin %clang $flags %s | FileCheck %s --check-prefixes=CHECK,RUNTIME
// RUN: export OCL_PASSES='replace-opencl-builtin<images=software>'
// RUN: %clang $flags -target spir64 %s | FileCheck %s --check-prefixes=CHECK,RUNTIME
// RUN: %clang $flags %s | FileCheck %s --implicit-check-not='declare {{.*}}@_'

// RUNTIME-DAG: declare {{.*}} @__translate_sampler_initializer(
// RUNTIME-DAG: declare {{.*}} @_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_f(
// RUNTIME-DAG: declare {{.*}} @_Z15get_image_width14ocl_image2d_ro(
// CHECK-DAG:   declare {{.*}} @_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_ff(
// CHECK-DAG:   declare {{.*}} @_Z24get_image_num_mip_levels14ocl_image2d_ro(
// CHECK-DAG:   declare {{.*}} @_Z11read_imagef19ocl_image2d_msaa_roDv2_ii(
// CHECK-DAG:   declare {{.*}} @_Z15get_image_width19ocl_image2d_msaa_ro(
#pragma OPENCL EXTENSION cl_khr_gl_msaa_sharing : enable
kernel void k(read_only image2d_t image, read_only image2d_msaa_t samples, global float4 *out) {
  const sampler_t sampler = CLK_FILTER_LINEAR;
  out[0] = read_imagef(image, sampler, out[0].xy) + get_image_width(image);
  out[1] = read_imagef(image, sampler, out[1].xy, 1.0f) + get_image_num_mip_levels(image);
  out[2] = read_imagef(samples, (int2)0, 1) + get_image_width(samples);
}
