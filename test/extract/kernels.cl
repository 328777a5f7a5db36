// RUN: clang -cl-std=CL2.0 -O0 -g -S -emit-llvm %s -o %t.ll
// RUN: %opt -passes='pocl-extract-kernel<name=wanted;aux=kept>' -S < %t.ll > %t.one.ll
// RUN: FileCheck %s --implicit-check-not=other --implicit-check-not=spir_kernel < %t.one.ll
// RUN: llc -filetype=obj %t.one.ll -o %t.o && llvm-dwarfdump --verify --quiet %t.o
// RUN: %opt -passes='pocl-extract-kernel<name=wanted;aux=kept>' -S < %t.one.ll | diff %t.one.ll -

// CHECK-DAG: @shared = {{.*}}global i32 3, {{.*}}!dbg
// CHECK-DAG: define {{.*}}spir_kernel void @wanted({{.*}}!dbg {{.*}}!kernel_arg_addr_space
// CHECK-DAG: define internal void @{{(__clang_ocl_kern_imp_)?}}called(
// CHECK-DAG: define internal i32 @recursive(
// CHECK-DAG: define dso_local i32 @kept(
// CHECK-DAG: @llvm{{.*}}.used = appending global [1 x ptr] [ptr @helper]
// CHECK-DAG: !DIGlobalVariable(name: "shared"

// Even -O0 input is flat afterwards, but for the recursion.
// RUN: %opt -passes='pocl-extract-kernel<name=wanted;force-inline>,always-inline' -S %t.ll | llvm-extract -func=wanted -S | FileCheck %s --check-prefix=FLAT --implicit-check-not='call {{(i32|void)}} @{{[^l]}}'
// FLAT: call i32 @recursive(

// RUN: for target in nvptx64 amdgcn-amd-amdhsa spir64; do \
// RUN:   clang --target=$target -nogpulib -cl-std=CL2.0 -O0 -S -emit-llvm %s -o %t.gpu.ll && \
// RUN:   %opt -passes='pocl-extract-kernel<name=wanted>' -S %t.gpu.ll | FileCheck %s --check-prefix=GPU --implicit-check-not=other --implicit-check-not='!{ptr @called' || exit 1; \
// RUN: done
// GPU: define {{.*}}_kernel void @wanted(

// On AArch64 the default pipeline leaves only metadata to mark the kernels.
// RUN: %clang --target=aarch64-linux-gnu -cl-std=CL2.0 -O0 -S -emit-llvm %s -o %t.arm.ll
// RUN: %opt -passes='pocl-extract-kernel<name=wanted>' -S %t.arm.ll | FileCheck %s --check-prefix=ARM --implicit-check-not=other --implicit-check-not='!{ptr @called'
// ARM: !{ptr @wanted}

// RUN: not %opt -passes='pocl-extract-kernel<name=helper>' -disable-output %t.ll 2>&1 | FileCheck %s --check-prefix=UNKNOWN
// UNKNOWN: error: pocl-extract-kernel: there is no kernel named helper; the module has called, wanted, other_kernel
// RUN: not %opt -passes='pocl-extract-kernel<name=wanted;aux=nothing>' -disable-output %t.ll 2>&1 | FileCheck %s --check-prefix=AUX
// AUX: error: pocl-extract-kernel: the module has no aux symbol nothing

global int shared = 3, other_variable;
int kept(void) { return 1; }
int recursive(int n) { return n ? recursive(n - 1) + 1 : 0; }
__attribute__((used)) int helper(int x) { return recursive(x) + shared; }
__attribute__((used)) int other_helper(void) { return other_variable; }
kernel void called(global int *p) { *p = helper(*p); }
kernel void wanted(global int *p) { called(p); }
kernel void other_kernel(global int *p) {
  enum other_enum { other_value } x = other_value;
  local int other_local;
  other_local = other_helper() + x;
  *p = helper(other_local);
}
