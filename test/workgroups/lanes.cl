// What the vectoriser makes of each kind of access and branch, and what it tells the user.
// RUN: export OCL_PASSES_WORKGROUPS=1
// RUN: compile() { %clang --target=x86_64-linux-gnu -cl-std=CL2.0 %s -S -emit-llvm "$@"; }
// RUN: compile -O2 -march=haswell -o - | FileCheck %s --check-prefixes=CHECK,AVX2
// RUN: compile -O1 -march=skylake-avx512 -o - | FileCheck %s --check-prefixes=CHECK,AVX512
// RUN: compile -O2 -march=haswell -o %t -Rpass=ocl-workgroups -Rpass-missed=ocl-workgroups \
// RUN:   -fno-caret-diagnostics 2>&1 | FileCheck %s --check-prefix=REMARK --implicit-check-not=scatter
// RUN: compile -O0 -march=haswell -o - | FileCheck %s --check-prefix=SCALAR
// RUN: printf '[ocl-workgroups]\nlanes = 1\n' > %t.toml
// RUN: OCL_PASSES_CONFIG=%t.toml compile -O2 -march=haswell -fno-slp-vectorize -o - | FileCheck %s --check-prefix=SCALAR

// SCALAR-NOT: <{{8|16|32|64}} x float>

// A batch within the guard runs with no mask. Only the one at the edge has one.
// CHECK-LABEL: define {{.*}} @guarded_workgroups(
// AVX2-DAG: store <32 x float>
// AVX2-DAG: @llvm.masked.load.v8f32
// AVX512-DAG: store <64 x float>
// AVX512-DAG: @llvm.masked.store.v16f32
// REMARK: this part of kernel guarded runs in 32 lanes
kernel void guarded(global float *out, global const float *in, int n) {
  int i = get_global_id(0);
  if (i < n)
    out[i] = in[i] * 2;
}

// The loop and its load of `a` are uniform, and stay scalar.
// CHECK-LABEL: define {{.*}} @product_workgroups(
// CHECK-DAG: load float
// CHECK-DAG: @llvm.fmuladd.v{{32|64}}f32
kernel void product(global float *c, global const float *a, global const float *b, int n) {
  int x = get_global_id(0), y = get_global_id(1);
  float sum = 0;
  for (int k = 0; k < n; k++)
    sum += a[y * n + k] * b[k * n + x];
  c[y * n + x] = sum;
}

// Math is expanded for up to 16 lanes at once, and one call on a float4 is four such expansions.
// CHECK-LABEL: define {{.*}} @waves_workgroups(
// CHECK: @llvm.{{fma|fmuladd}}.v16f32
kernel void waves(global float4 *x) { x[get_global_id(0)] = exp(x[get_global_id(0)]); }

// The lanes' arrays are interleaved, so a uniform index needs no gather or scatter. A varying one does.
// CHECK-LABEL: define {{.*}} @arrays_workgroups(
// AVX512: @llvm.masked.gather
kernel void arrays(global float *x, int n) {
  float history[100];
  int i = get_global_id(0);
  for (int k = 0; k < n; k++)
    history[k] = x[i] = sqrt(x[i] * x[i] + k);
  // REMARK: lanes.cl:[[@LINE+1]]:{{[0-9]+}}: remark: this load is a gather
  x[i] = history[(int)x[i]];
}

// One thread runs a group, so the update of local memory is not atomic. It runs lane by lane.
// CHECK-LABEL: define {{.*}} @counts_workgroups(
// CHECK-NOT: atomicrmw
kernel void counts(global int *out, global const float *x, local int *bins) {
  // REMARK: lanes.cl:[[@LINE+1]]:{{[0-9]+}}: remark: this atomic operation runs lane by lane
  atomic_inc(&bins[(int)(exp(x[get_global_id(0)]) * 10)]);
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = bins[get_local_id(0)];
}

// A batch adds to one counter once.
// CHECK-LABEL: define {{.*}} @sums_workgroups(
// CHECK: @llvm.vector.reduce.add
kernel void sums(global int *total, global const int *x) { atomic_add(total, x[get_global_id(0)]); }

// Its array runs along y, and so do its lanes. No remark reports a scatter.
// REMARK: this part of kernel columns runs in 16 lanes
kernel void columns(global float *a, int n) { a[get_global_id(0) * n + get_global_id(1)] += 1; }

// Only one work-item stores, so this is no race.
// REMARK: this part of kernel leaders runs in
kernel void leaders(global float *out, global const float *x) {
  float own = exp(x[get_global_id(0)]);
  out[get_global_id(0) + 1] = own;
  if (get_global_id(0) == 0)
    out[0] = own;
}

// CHECK-LABEL: define {{.*}} @locks_workgroups(
// REMARK: this part of kernel locks stays scalar, because a loop may wait for another work-item
kernel void locks(global int *lock, global int *total) {
  while (atomic_cmpxchg(lock, 0, 1) != 0)
    ;
  atomic_add(total, 1);
  atomic_xchg(lock, 0);
}

// REMARK: this part of kernel chases stays scalar, because vector code would be slower
kernel void chases(global int *out, global const int *next) {
  out[next[next[get_global_id(0)]]] = next[next[next[next[get_global_id(0)]]]];
}
