// Even without the plugin, -save-temps cannot handle clang's implicit OpenCL header, and older clangs
// read their own preprocessed OpenCL as C.
// REQUIRES: llvm-19
// RUN: rm -rf %t && mkdir %t && cd %t && %clang -O2 -save-temps -cl-no-stdinc -c %s -o k.o
// RUN: llvm-nm k.o | FileCheck %s --implicit-check-not=popcount
// CHECK: T k
__attribute__((overloadable)) int popcount(int);
kernel void k(global int *p) { p[0] = popcount(p[1]); }
