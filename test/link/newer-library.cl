// A library from a newer LLVM is an error that says what to install.
// UNSUPPORTED: llvm-21
// RUN: not env -u OCL_PASSES_LIBCLC_DIR %clang --target=nvptx64--nvidiacl -S %s -o - 2>&1 | FileCheck %s -DMAJOR=%major
// CHECK: error: pocl-link: cannot read library {{.*}}nvptx64--nvidiacl.bc: {{.*}}LLVM22{{.*}}(Debian: libclc-[[MAJOR]])
kernel void k(global float *x) { *x = tanh(*x); }
