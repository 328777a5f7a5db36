// With a middle stage, long math stays a call until that has run, and the code still ends up complete.
// RUN: export OCL_PASSES_CONFIG=%S/../Inputs/middle.toml
// RUN: remarks='-Rpass=replace-opencl-builtin -Rpass-missed=replace-opencl-builtin'
// RUN: for flags in -O0 -O2 "-O2 -flto" "-O2 -flto=thin"; do \
// RUN:   %clang $flags $remarks -S -emit-llvm %s -o %t.ll 2> %t.remarks || exit; \
// RUN:   FileCheck %s --check-prefix=HELD < %t.remarks && FileCheck %s --implicit-check-not=@_Z < %t.ll || exit; \
// RUN: done

// RUN: clang -O2 -Xclang -disable-llvm-passes -S -emit-llvm %s -o %t.in.ll
// RUN: for passes in 'default<O0>' 'default<O2>' 'lto-pre-link<O2>' 'thinlto-pre-link<O2>' ocl-pipeline; do \
// RUN:   %opt -passes="$passes" -pass-remarks=replace -pass-remarks-missed=replace -S %t.in.ll -o %t.ll 2> %t.remarks || exit; \
// RUN:   FileCheck %s --check-prefix=HELD < %t.remarks && FileCheck %s --implicit-check-not=@_Z < %t.ll || exit; \
// RUN: done

// HELD-DAG: lowered popcount(int)
// HELD-DAG: left exp(float): it is expanded after the middle stage
// HELD: lowered exp(float)

// CHECK: @llvm.ctpop.i32

// A file that knows only `start` and `end` holds nothing back, and gives the same code as no file.
// RUN: unset OCL_PASSES_CONFIG
// RUN: for level in -O0 -O2; do \
// RUN:   %clang $level -march=haswell -S -emit-llvm %s -o %t.default.ll || exit; \
// RUN:   env OCL_PASSES_CONFIG=%S/Inputs/start-and-end.toml %clang $level -march=haswell $remarks \
// RUN:     -S -emit-llvm %s -o %t.ll 2> %t.remarks || exit; \
// RUN:   not grep 'middle stage' %t.remarks && grep -q llvm.x86 %t.ll || exit; \
// RUN:   env OCL_PASSES_CONFIG=%S/Inputs/start-and-end.toml %clang $level -march=haswell -S -emit-llvm %s -o - \
// RUN:     | diff %t.default.ll - || exit; \
// RUN: done

kernel void k(global int *counts, global float *x, global float4 *wide, global int4 *rounded) {
  counts[0] = popcount(counts[1]);
  x[0] = exp(x[1]);
  *rounded = convert_int4_rte(*wide);
}
