// The program's own definitions win, then those of a library that the user named. The plugin supplies the rest.
// RUN: compile() { clang --target=nvptx64--nvidiacl -cl-std=CL1.2 -O1 -c -emit-llvm %s "$@"; }
// RUN: compile -DLIBRARY -o %t.lib.bc && compile -Xclang -disable-llvm-passes -o %t.bc
// RUN: link='pocl-link<lib=%t.lib.bc>'
// RUN: for passes in "$link" "replace-opencl-builtin,$link" "$link,replace-opencl-builtin"; do \
// RUN:   %opt -passes="$passes" -S %t.bc | FileCheck %s --implicit-check-not='declare {{.*}}@_Z' || exit; done

#ifdef LIBRARY
__attribute__((overloadable)) size_t get_global_id(uint axis) { return 42; }
int printf(constant const char *format, ...) { return 43; }
#else
__attribute__((overloadable)) size_t get_group_id(uint axis) { return 44; }

// CHECK-LABEL: @f(
// CHECK: call {{.*}}@_Z13get_global_idj(
// CHECK: call {{.*}}@_Z12get_group_idj(
// CHECK: @llvm.nvvm.read.ptx.sreg.tid.x
// CHECK: call {{.*}}@printf(
size_t f(void) { return get_global_id(0) + get_group_id(0) + get_local_id(0) + printf("%v2hld", (int2)1); }
#endif
