// `noalias` stays where it is true, on every target.
// RUN: for target in x86_64 nvptx64 amdgcn spir64; do \
// RUN:   %lower $target -cl-std=CL2.0 | grep '^define' | grep -v '@__clang' | sed -E 's/ (noundef|addrspace\(.\)|align [0-9]+)//g' \
// RUN:     | FileCheck %s || exit; \
// RUN: done

// CHECK: @alone(ptr noalias %{{[a-z0-9]+}}, ptr noalias %
kernel void alone(global float *restrict out, global int *restrict count) {
  out[get_global_id(0)] = sin((float)atomic_inc(count));
  printf("done\n");
}

float first(const global float *values) { return vload4(0, values).x; }

// CHECK: @tiled(ptr %{{[a-z0-9]+}}, ptr noalias %{{[a-z0-9]+}}, ptr noalias %{{[a-z0-9]+}}, ptr %
kernel void tiled(global float *restrict out, const global float *restrict in, global float *restrict only_read,
                  local float *restrict tile) {
  async_work_group_copy(tile, in, 64, 0);
  barrier(CLK_LOCAL_MEM_FENCE);
  out[0] = tile[1] + first(only_read + 4);
}

// CHECK: @cast_away(ptr %
kernel void cast_away(const global int *restrict p) {
  *(global int *)p = 1;
  mem_fence(CLK_GLOBAL_MEM_FENCE);
}

// Its caller writes the buffer.
// RUN: %lower x86_64 -cl-std=CL2.0 | grep '^define.*called(' | tail -1 | FileCheck %s --check-prefix=CALLED
// CALLED: called(ptr noundef
kernel void called(const global int *restrict in, global int *out) {
  barrier(CLK_GLOBAL_MEM_FENCE);
  *out = in[1];
}

kernel void caller(global int *p, global int *out) {
  p[get_local_id(0)] = 1;
  called(p, out);
}
