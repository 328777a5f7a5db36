// What `math` and a kernel library decide, on each kind of target.
// RUN: clang -O1 -Xclang -disable-llvm-passes -S -emit-llvm --target=x86_64-linux-gnu %s -o %t.ll
// RUN: symbols() { grep -oP '^declare .*?@\K(?!llvm)\w+' | sort | xargs; }; \
// RUN: for math in auto libm keep; do \
// RUN:   echo "cpu $math: $(%opt -S -passes="replace-opencl-builtin<math=$math>" %t.ll | symbols)."; \
// RUN: done > %t.out; \
// RUN: for target in spir64 nvptx64 amdgcn; do \
// RUN:   clang -O1 -Xclang -disable-llvm-passes -S -emit-llvm -nogpulib --target=$target %s -o %t.$target.ll; \
// RUN:   for math in auto libm; do \
// RUN:     echo "$target $math: $(%opt -S -passes="replace-opencl-builtin<math=$math>" %t.$target.ll | symbols)."; \
// RUN:   done; \
// RUN: done >> %t.out
// RUN: FileCheck %s --match-full-lines < %t.out

// CHECK: cpu auto: lgamma_r sin.
// CHECK: cpu libm: lgamma_r sin.
// CHECK: cpu keep: _Z3erff _Z3sind _Z6lgammad.
// CHECK: spir64 auto: _Z3erff _Z3expf _Z3sind _Z6lgammad.
// CHECK: spir64 libm: lgamma_r sin.
// CHECK: nvptx64 auto: _Z3erff _Z3expf _Z3sind _Z6lgammad.
// CHECK: nvptx64 libm: lgamma_r sin.
// CHECK: amdgcn auto: _Z3erff _Z3expf _Z3sind _Z6lgammad.
// CHECK: amdgcn libm: lgamma_r sin.

// A library supplies what it has of the kept functions, and the rest is lowered after it.
// RUN: clang -O1 -c -emit-llvm --target=x86_64-linux-gnu -DLIBRARY %s -o %t.bc
// RUN: %opt -S -passes='replace-opencl-builtin,pocl-link<lib=%t.bc>,replace-opencl-builtin' %t.ll \
// RUN:   | FileCheck %s --check-prefix=LINKED --implicit-check-not=_Z3expf --implicit-check-not=_Z3sind
// LINKED: call {{.*}} @_Z3erff(
// LINKED: define {{.*}} @_Z3erff(

#ifdef LIBRARY
__attribute__((overloadable)) float erf(float x) { return 1; }
__attribute__((overloadable)) float exp(float x) { return 2; }
#else
double all(float x, double y) { return fmod(x, 3) + floor(x) + exp(x) + erf(x) + sin(y) + lgamma(y); }
#endif
