// The default pipeline in clspv mode, and what it leaves.
// RUN: printf '[replace-opencl-builtin]\nmode = "clspv"\n' > %t.toml
// RUN: env OCL_PASSES_CONFIG=%t.toml %clang --target=spir -Rpass-missed=replace-opencl-builtin -O0 -S -emit-llvm %s -o - \
// RUN:   2> %t.remarks | FileCheck %s
// RUN: FileCheck %s --check-prefix=REMARK < %t.remarks

// RUN: env OCL_PASSES='replace-opencl-builtin<mode=clspv>' %clang --target=x86_64 -Rpass-missed=replace-opencl-builtin \
// RUN:   -O0 -S -emit-llvm %s -o %t.ll 2>&1 | FileCheck %s --check-prefix=X86

// A definition, of a builtin or of something that only shares a name.
__attribute__((overloadable)) float mad(float a, float b, float c) { return a; }
__attribute__((overloadable)) int select(int a, int b) { return a; }

// CHECK-LABEL: define {{.*}}@user(
float2 user(float x, float2 v, int i) {
  // CHECK: @_Z3madfff(
  x = mad(x, x, x);
  // CHECK: @_Z6selectii(
  i = select(i, i);
  // CHECK:  @_Z3absi(
  // REMARK: left abs(int): it is for clspv's back end
  i = abs(i);
  // CHECK:  @_Z3sinf(
  // REMARK: left sin(float): it is for clspv's back end
  x = sin(x);
  // CHECK: @__spirv_isnanf(
  i = isnan(x);
  // CHECK: @_Z3logDv2_f(
  // X86:   left log10(float2): it would need a call that passes vectors by this CPU's ABI
  return log10(v);
}
