// The array stays in registers, so the last store is no scatter. That needs the phi of addresses that newer
// LLVMs leave. The random kernels check the results on all.
// REQUIRES: llvm-19
// RUN: OCL_PASSES_WORKGROUPS=1 %clang --target=x86_64-linux-gnu -march=haswell -O2 %s -S -emit-llvm -o %t \
// RUN:   -Rpass-missed=ocl-workgroups 2>&1 | count 0

kernel void insertion(global float *out, global const float *in, int n) {
  float best[4] = {INFINITY, INFINITY, INFINITY, INFINITY};
  for (int j = 0; j < n; j++) {
    float x = in[j * n + get_global_id(0)];
    int k = 3;
    for (; k > 0 && best[k - 1] > x; k--)
      best[k] = best[k - 1];
    best[k] = x;
  }
  out[get_global_id(0)] = best[3];
}
