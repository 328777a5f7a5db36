// The default pipeline runs at every level and in every mode, from clang and from opt.
// RUN: for flags in -O0 -O1 -O2 -O3 -Os "-O2 -g" "-O2 -flto" "-O2 -flto=thin"; do \
// RUN:   %clang $flags -S -emit-llvm %s -o - | FileCheck %s || exit 1; \
// RUN: done
// RUN: clang -O0 -S -emit-llvm %s -o %t.ll
// RUN: for passes in 'default<O0>' 'default<O2>' ocl-pipeline 'module(replace-opencl-builtin),always-inline,default<O2>,cg-order'; do \
// RUN:   %opt -passes="$passes" -S %t.ll | FileCheck %s || exit 1; \
// RUN: done

// A second run changes nothing.
// RUN: %opt -passes=ocl-pipeline -S < %t.ll > %t.once.ll
// RUN: %opt -passes=ocl-pipeline -S < %t.once.ll | diff %t.once.ll -

// CHECK-NOT: call {{.*}}@_Z8popcount
// CHECK: @llvm.ctpop.i32
// CHECK-NOT: call {{.*}}@_Z8popcount
kernel void k(global int *p) { p[0] = popcount(p[1]); }
