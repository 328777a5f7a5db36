// Checks run-math.cl against `long double`, on edge values and seeded random ones.
#define _GNU_SOURCE
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

typedef void Function(double x, double *out);

// The back end's side.
#define PROVIDE(T, mangled, letter)                                                                          \
  T _Z5floor##mangled(T x) { return floor(x); }                                                              \
  T _Z4fmin##mangled##mangled(T x, T y) { return fmin(x, y); }                                               \
  T fraction_##letter(T) __asm__("clspv.fract." #letter);                                                    \
  T fraction_##letter(T x) { return x - floor(x); }
PROVIDE(_Float16, Dh, h)
PROVIDE(float, f, f)
PROVIDE(double, d, d)
float _Z3expf(float x) { return expf(x); }
float _Z3logf(float x) { return logf(x); }
double _Z3expd(double x) { return exp(x); }
double _Z3logd(double x) { return log(x); }

struct Format {
  const char *name;
  int precision, max_exponent;
  Function *exp10, *log10, *fract, *signs;
};

static long double ulp(const struct Format *format, long double x) {
  return ldexpl(1, fmax(x == 0 ? -INFINITY : ilogbl(x), 1 - format->max_exponent) - format->precision + 1);
}

static double fit(const struct Format *format, long double x) {
  long double nearest = isfinite(x) ? rintl(x / ulp(format, x)) * ulp(format, x) : x;
  return fabsl(nearest) >= ldexpl(2, format->max_exponent) ? copysign(INFINITY, x) : nearest;
}

static void expect(const struct Format *format, const char *name, double x, double found, long double exact,
                   double ulps) {
  double nearest = fit(format, exact);
  int is_nearest = isnan(exact) ? isnan(found) : found == nearest && !signbit(found) == !signbit(nearest);
  if (is_nearest || (ulps > 0 && isfinite(exact) && fabsl(found - exact) <= ulps * ulp(format, exact)))
    return;
  printf("%s(%s %a) gave %a, not %La\n", name, format->name, x, found, exact);
  exit(1);
}

static void check(const struct Format *format, double unrounded) {
  double x = fit(format, unrounded), out[2];
  // OpenCL allows 3 ULP, and the device's own exp and log need some of that.
  format->exp10(x, out);
  expect(format, "exp10", x, out[0], exp10l(x), 2);
  format->log10(x, out);
  expect(format, "log10", x, out[0], log10l(x), 2);

  format->fract(x, out);
  double below_one = 1 - ldexp(1, -format->precision);
  double fraction = isnan(x) ? x : isinf(x) || x == 0 ? copysign(0, x) : fmin(fit(format, x - floor(x)), below_one);
  expect(format, "fract", x, out[0], fraction, 0);
  expect(format, "fract's floor", x, out[1], floor(x), 0);

  format->signs(x, out);
  int signs = !!signbit(x) + 2 * (x != 1);
  expect(format, "signbit and isnotequal", x, out[0], signs, 0);
  expect(format, "vector signbit and isnotequal", x, out[1], -signs, 0);
}

#define FORMAT(T, precision, max_exponent)                                                                   \
  extern Function exp10_##T, log10_##T, fract_##T, signs_##T;                                                \
  check_format(&(struct Format){#T, precision, max_exponent, exp10_##T, log10_##T, fract_##T, signs_##T})

static void check_format(const struct Format *format) {
  const double edges[] = {0, 1, 2, 36.424397, 38.5318, 45, 308.25, 323.5, 1e-7, 1e-30, 1e30, 1e300, INFINITY, NAN};
  for (unsigned i = 0; i < sizeof edges / sizeof *edges; i++) {
    check(format, edges[i]);
    check(format, -edges[i]);
  }
  for (int i = 0; i < 30000; i++) {
    check(format, (drand48() - 0.5) * format->max_exponent * 0.8);
    check(format, ldexp(drand48() - 0.5, (drand48() - 0.5) * 2 * format->max_exponent));
  }
}

int main(void) {
  FORMAT(half, 11, 15);
  FORMAT(float, 24, 127);
  FORMAT(double, 53, 1023);
}
