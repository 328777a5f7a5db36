// ROCm's libraries supply images beside the other builtins. Debian's are for code object version 4.
// REQUIRES: llvm-19
// RUN: libraries=
// RUN: for name in opencl ocml ockl oclc_isa_version_1030 oclc_abi_version_400 oclc_wavefrontsize64_off \
// RUN:   oclc_daz_opt_off oclc_finite_only_off oclc_unsafe_math_off oclc_correctly_rounded_sqrt_off; do \
// RUN:   libraries+="lib=$ROCM/$name.bc;"; done
// RUN: OCL_PASSES="replace-opencl-builtin,pocl-link<${libraries%%;}>" %clang --target=amdgcn-amd-amdhsa \
// RUN:   -mcpu=gfx1030 -mcode-object-version=4 -nogpulib -cl-std=CL2.0 -O2 -c %s -o %t.o
// RUN: ld.lld -shared -z defs %t.o -o %t.hsaco
// RUN: llvm-objdump -d %t.hsaco | FileCheck %s

// CHECK: image_sample
// CHECK: image_store
kernel void k(read_only image2d_t in, write_only image2d_t out) {
  const sampler_t sampler = CLK_FILTER_LINEAR | CLK_ADDRESS_CLAMP;
  int2 at = (int2)(get_global_id(0), get_global_id(1));
  float4 colour = tanh(read_imagef(in, sampler, convert_float2(at)));
  printf("%d\n", get_image_width(in));
  write_imagef(out, at, colour + work_group_reduce_add(colour.x));
}
