// However many loops call a builtin, each is vectorised, and gives the bits that a single call does.
// RUN: for cpu in x86-64 native; do \
// RUN:   %clang -O2 -march=$cpu -Rpass=loop-vectorize %s -lm -o %t 2> %t.remarks && %t && \
// RUN:   (($(grep -c 'remark: vectorized loop' %t.remarks) == 20 * 6 + 2)) || exit; \
// RUN: done
// RUN: %clang -O2 --target=aarch64-linux-gnu -Rpass=loop-vectorize -DFLOATS_ONLY -c %s -o /dev/null 2>&1 | grep -c 'vectorized loop' | grep 82

// Past a few copies the loops share their code, and calls outside loops take no copy from them.
// RUN: %clang -O2 -march=haswell --target=x86_64-linux-gnu -S -emit-llvm %s -o - | FileCheck %s
// CHECK-LABEL: define {{.*}} @pow_10(
// CHECK: call <8 x float> @ocl._Z3powff.
// CHECK-LABEL: define {{.*}} @alone(
// CHECK-NOT: @ocl.
// CHECK: ret void

enum { COUNT = 203 };

#define LOOP(name, type, statement) \
  __attribute__((noinline)) void name(type *restrict out, const type *restrict in, type y, int count) { \
    for (int i = 0; i < count; i++) { \
      type x = in[i]; \
      statement; \
    } \
  }

#define FLOAT_LOOPS(n) \
  LOOP(pow_##n, float, out[i] = pow(x, y)) \
  LOOP(sin_##n, float, out[i] = sin(x * y)) \
  LOOP(guarded_##n, float, out[i] = x > 3 ? log(x) : x) \
  LOOP(sincos_##n, float, float cosine; out[i] = sincos(x, &cosine); out[i] += cosine)

#ifdef FLOATS_ONLY
#define LOOPS(n) FLOAT_LOOPS(n)
#else
#define LOOPS(n) FLOAT_LOOPS(n) LOOP(exp_##n, double, out[i] = exp(x)) LOOP(mixed_##n, double, out[i] = tanh((float)x) + y)
#endif

#define TEN(each, tens) each(tens##0) each(tens##1) each(tens##2) each(tens##3) each(tens##4) \
  each(tens##5) each(tens##6) each(tens##7) each(tens##8) each(tens##9)
TEN(LOOPS, 1) TEN(LOOPS, 2)

// LLVM would inline this into one caller, but is loath to copy all three expansions into two.
static float helper(float x) { return erf(x) + atan(x) + cbrt(x); }
LOOP(first_caller, float, out[i] = helper(x))
LOOP(second_caller, float, out[i] = helper(x + y))

void alone(float *p, int count) {
#pragma clang loop vectorize(disable) interleave(disable)
  for (int i = 0; i < count; i++)
    p[i] = asin(p[i]);
}

#define STATEMENT(n) p[n] = asin(p[n]);
void straight(float *p) { TEN(STATEMENT, 1) TEN(STATEMENT, 2) }

#ifndef FLOATS_ONLY
#define CHECK(loop, type, expression) \
  { \
    type in[COUNT], out[COUNT], y = 1.7f * one; \
    volatile type one_by_one; \
    for (int i = 0; i < COUNT; i++) \
      in[i] = one_by_one = i * i * 0.01f; \
    loop(out, in, y, COUNT); \
    type x = in[COUNT / 2], last = in[COUNT - 1]; \
    wrong |= out[COUNT / 2] != (expression); \
    x = last; \
    wrong |= out[COUNT - 1] != (expression); \
  }

int start(int one) __asm__("main");
int start(int one) {
  int wrong = 0;
  CHECK(pow_17, float, pow(x, y))
  CHECK(sin_29, float, sin(x * y))
  CHECK(guarded_10, float, log(x))
  CHECK(exp_20, double, exp(x))
  CHECK(mixed_21, double, tanh((float)x) + y)
  CHECK(first_caller, float, erf(x) + atan(x) + cbrt(x))
  return wrong;
}
#endif
