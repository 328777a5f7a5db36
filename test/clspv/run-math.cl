// Runs the lowerings whose results the shape of their IR does not make plain.
// RUN: env OCL_PASSES='replace-opencl-builtin<mode=clspv>' %clang --target=spir64 -O2 -c -emit-llvm %s -o %t.bc
// RUN: clang -O2 -Wno-override-module %t.bc %S/Inputs/math.c -lm -o %t
// RUN: %t

#pragma OPENCL EXTENSION cl_khr_fp16 : enable

// Each gives one result or two, as doubles.
#define DEFINE(T)                                                                                            \
  void exp10_##T(double x, double *out) { out[0] = exp10((T)x); }                                            \
  void log10_##T(double x, double *out) { out[0] = log10((T)x); }                                            \
  void fract_##T(double x, double *out) {                                                                    \
    T whole;                                                                                                 \
    out[0] = fract((T)x, &whole);                                                                            \
    out[1] = whole;                                                                                          \
  }                                                                                                          \
  void signs_##T(double x, double *out) {                                                                    \
    out[0] = signbit((T)x) + 2 * isnotequal((T)x, (T)1);                                                     \
    out[1] = signbit((T##3)x).z + 2 * isnotequal((T##3)x, (T##3)1).z;                                        \
  }
DEFINE(half)
DEFINE(float)
DEFINE(double)
