// C and C++ come out byte for byte as without the plugin, even with a builtin's mangled name and
// with functions that are undefined and out of order.
// RUN: for flags in "-O0" "-O2 -g" "-O2 -xc++" "-O2 -flto"; do \
// RUN:   clang $flags -c %s -o %t.plain.o && %clang $flags -c %s -o %t.o && cmp %t.plain.o %t.o || exit 1; \
// RUN: done
// RUN: clang -S -emit-llvm %s -o - | opt -S > %t.ll
// RUN: %opt -passes=ocl-pipeline -S < %t.ll | diff %t.ll -

__attribute__((overloadable)) int min(int, int);
int elsewhere(int);
__attribute__((noinline)) int callee(int x) { return min(elsewhere(x), 3); }
int caller(int x) { return callee(x) + 1; }
