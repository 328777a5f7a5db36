// A loop over a scalar builtin is vectorised, and calls nothing.
// RUN: for cpu in x86-64 haswell; do \
// RUN:   %clang -O2 -S --target=x86_64-linux-gnu -march=$cpu -Rpass=loop-vectorize %s -o %t.s 2>&1 | FileCheck %s && \
// RUN:   ! grep -w 'callq\|jmp.*PLT' %t.s || exit; \
// RUN: done
// CHECK-COUNT-16: remark: vectorized loop

#define LOOP(name, type, expression) \
  void loop_##name(global type *restrict all, type y) { \
    for (int i = 0; i < 1024; i++) { \
      type x = all[i], second = 0; \
      all[i] = expression; \
      all[i] += second; \
    } \
  }

LOOP(exp, float, exp(x))
LOOP(exp10, float, exp10(x))
LOOP(log, float, log(x))
LOOP(log2, float, log2(x))
LOOP(sin, float, sin(x))
LOOP(tan, float, tan(x))
LOOP(sincos, float, sincos(x, &second))
LOOP(pow, float, pow(x, y))
LOOP(pown, float, pown(x, i))
LOOP(atan2, float, atan2(x, y))
LOOP(erf, float, erf(x))
LOOP(round, float, round(x))
LOOP(fma, float, fma(x, y, y))
LOOP(exp_double, double, exp(x))
LOOP(log_double, double, log(x))
LOOP(pow_double, double, pow(x, y))
