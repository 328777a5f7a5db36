// OpenCL C does not reserve the C library's names, so a program may define them. Nor may `lgamma`
// write `signgam`.
// RUN: for level in 0 2; do \
// RUN:   %clang -O$level -c %s -o %t.o && clang %S/Inputs/own-names.c %t.o -lm -o %t && %t || exit; \
// RUN: done | FileCheck %s
// CHECK-COUNT-2: -0.852200849767 1.265512123485 7.000000000000 1.000000000000 0.841470956802 7.000000000000 signgam 0

float floorf(float x) { return floor(x); }
float sinf(float x) { return sin(x); }
float fmaf(float a, float b, float c) { return fma(a, b, c); }

int own_sin(void) __asm__("sin");
int own_sin(void) { return 0; }
int own_fma(void) __asm__("fma");
int own_fma(void) { return 0; }
int own_lgamma_r(void) __asm__("lgamma_r");
int own_lgamma_r(void) { return 0; }

void compute(global double *x) {
  x[0] = sin(x[0]);
  x[1] = lgamma(x[1]);
  x[2] = fma(x[2], 3, 1);
  x[3] = floorf(x[3]);
  x[4] = sinf(x[4]);
  x[5] = fmaf(x[5], 3, 1);
}
