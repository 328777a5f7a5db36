// Other CPUs compile. On Linux they need nothing for `half`, which GCC's support library would lack.
// RUN: lacks() { %clang -w -O2 --target=$2 -Xclang -cl-ext=+all -c %s -o %t.o && llvm-nm -u %t.o | not grep -E "$1"; }
// RUN: for target in wasm32 'wasm32 -msimd128' x86_64-windows-gnu arm64-apple-macos; do lacks _Z "$target" || exit; done
// RUN: for target in mips64el-linux-gnuabi64 mipsel-linux-gnu riscv64-linux-gnu powerpc64le-linux-gnu armv7a-linux-gnueabihf; do \
// RUN:   lacks '_Z|hf|_d2h' $target || exit; \
// RUN: done

// A CPU with only single precision computes a `native_` function in it.
// RUN: %clang -O2 --target=riscv32 -march=rv32imaf -DNATIVE -c %s -o %t.o && llvm-nm -u %t.o | count 0

// RUN: not %clang -O2 --target=aarch64-pc-windows-msvc -DNATIVE -c %s -o /dev/null 2>&1 | FileCheck %s --implicit-check-not=backend
// CHECK: error: pocl-link: undefined function {{.*}}native_sin{{.*}}Microsoft's mangling is not read

#ifdef NATIVE
kernel void k(global float *x) { *x = native_sin(*x); }
#else
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
kernel void k(global half2 *h, global float4 *f, global double *d) {
  h[0] = logb(h[0]) + h[1] * (half)*d;
  *f = sin(*f);
}
#endif
