// Indices that keep their stride, so that no access is a gather or a scatter. The random kernels check the results.
// RUN: export OCL_PASSES_WORKGROUPS=1
// RUN: %clang --target=x86_64-linux-gnu -march=haswell -O2 %s -S -emit-llvm -o %t -fno-caret-diagnostics \
// RUN:   -Rpass-missed=ocl-workgroups 2>&1 | count 0
// RUN: FileCheck %s < %t

// LLVM computes `i + n` in both arms.
kernel void after_join(global float *out, global const float *in, int n) {
  int i = get_global_id(0);
  if (in[i] > 0)
    out[i + n] = 1;
  out[i] = in[i + n];
}

kernel void quotients(global float *out, global const float *in, int width, int pitch) {
  int i = get_global_id(0), y = i / width, x = i % width;
  out[y * pitch + x] = exp(in[(y + 1) * pitch + x]);
}

// The pointer is not saved at the barriers, nor is the sum copied between them.
// CHECK-LABEL: define {{.*}} @advancing_workgroups(
// CHECK-NOT: store <{{[0-9]+}} x {{ptr|i64}}>
kernel void advancing(global float *out, global const float *in, local float *tile, int n) {
  int me = get_local_id(0);
  float sum = 0;
  in += get_global_id(0);
  for (int k = 0; k < n; k++, in += n) {
    tile[me] = *in;
    barrier(CLK_LOCAL_MEM_FENCE);
    sum += tile[me + 1];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  out[get_global_id(0)] = sum;
}

// CHECK-LABEL: define {{.*}} @grid_stride_workgroups(
// CHECK: @llvm.prefetch
kernel void grid_stride(global float *x, int n) {
  for (int i = get_global_id(0); i < n; i += get_global_size(0))
    x[i] *= 2;
}

// The two stores become one, which has no gaps.
// CHECK-LABEL: define {{.*}} @pairs_workgroups(
// CHECK: store <64 x float>
kernel void pairs(global float *out, global const float *in) {
  int i = get_global_id(0);
  float x = in[i];
  out[2 * i] = x * x;
  out[2 * i + 1] = x + 1;
}

// Its vectors stay in the order of memory.
// CHECK-LABEL: define {{.*}} @packed_workgroups(
// CHECK: fmul <{{64|128}} x float>
kernel void packed(global float4 *out, global const float4 *in) {
  int i = get_global_id(0);
  out[i] = in[i] * in[i + 1];
}

kernel void volatile_tree(global float *out, volatile local float *sums) {
  int me = get_local_id(0);
  sums[me] += sums[me + 32];
  out[get_global_id(0)] = sums[me];
}
