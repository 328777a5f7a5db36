// A function decodes each image and sampler once, before its loops.
// RUN: clang -O2 -Xclang -disable-llvm-passes -target x86_64-linux-gnu -msse4.1 -S -emit-llvm %s -o %t.ll
// RUN: %opt -passes='replace-opencl-builtin<images=software>' -S %t.ll -o %t.lowered.ll
// RUN: llvm-extract -func=passed -S %t.lowered.ll -o - | FileCheck %s --check-prefix=PASSED
// RUN: llvm-extract -func=constant_sampler -S %t.lowered.ll -o - | FileCheck %s --check-prefix=CONSTANT

// PASSED:      define {{.*}} @passed(ptr %[[IMAGE:.*]], ptr %[[SAMPLER:.*]], i32
// PASSED-DAG:  getelementptr inbounds i8, ptr %[[IMAGE]], i32 56
// PASSED-DAG:  getelementptr inbounds i8, ptr %[[IMAGE]], i32 60
// PASSED-DAG:  ptr @ocl.image.formats
// PASSED-DAG:  ptrtoint ptr %[[SAMPLER]]
// PASSED-NOT:  {{@ocl.image.formats|ptrtoint}}
// PASSED:      br label
// PASSED-NOT:  {{@ocl.image.formats|ptrtoint|invariant.load|icmp eq|fdiv|alloca}}
// PASSED:      load <4 x float>, ptr %{{[0-9]+}}, align 1
// PASSED-NOT:  {{@ocl.image.formats|ptrtoint|invariant.load|icmp eq|fdiv|alloca}}
// PASSED:      ret <4 x float>
float4 passed(read_only image2d_t image, sampler_t sampler, int count) {
  float4 sum = 0;
  for (int x = 0; x < count; x++)
    sum += read_imagef(image, sampler, (float2)(x, 0)) + read_imagef(image, sampler, (float2)(x, 1));
  return sum;
}

// There is no code for a border, for tiling or for blending, and one load for a texel.
// CONSTANT:     define {{.*}} @constant_sampler(
// CONSTANT-NOT: {{inttoptr|ptrtoint|icmp ugt|llvm.rint|fsub}}
// CONSTANT:     load <4 x float>
// CONSTANT-NOT: {{inttoptr|ptrtoint|icmp ugt|llvm.rint|fsub|load <4 x float>}}
// CONSTANT:     ret <4 x float>
float4 constant_sampler(read_only image2d_t image, float x, float y) {
  const sampler_t sampler = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
  return read_imagef(image, sampler, (float2)(x, y));
}
