// usage: sweep LIMIT STEP
// Checks FUNCTION on every STEP-th block of floats against the C library's double function, whose own
// error is some 2^-28 ULP of a float. Run it through scripts/sweep.
//
// A call for each of 2^32 floats would take minutes, so a block is first held against an estimate
// from a few calls. Only if that suggests a new worst error does each float get its own.
#define _GNU_SOURCE
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define QUOTE(name) #name
#define TEXT(name) QUOTE(name)
#define IS(name) (strcmp(TEXT(FUNCTION), name) == 0)

enum { BLOCK = 512 };
// How far a reported error may fall short of the worst, in ULP.
static const double SLACK = 0.01;

typedef void Code(const float *x, float *y, int count);
Code scalar_plain, scalar_fused, vector_plain, vector_fused;

// The references that the C library lacks, or has only in recent versions.
static double reduced_sinpi(double x) { return fabs(x) <= 0.5 ? sin(M_PI * x) : sin(M_PI * (copysign(1, x) - x)); }
static double my_sinpi(double x) {
  return isfinite(x) && x == rint(x) ? copysign(0, x) : reduced_sinpi(x - 2 * rint(x / 2));
}
static double my_cospi(double x) { return sin(M_PI * (0.5 - fabs(x - 2 * rint(x / 2)))); }
#define sinpi(x) my_sinpi(x)
#define cospi(x) my_cospi(x)
#define tanpi(x) (my_sinpi(x) / my_cospi(x))
#define asinpi(x) (asin(x) / M_PI)
#define acospi(x) (acos(x) / M_PI)
#define atanpi(x) (atan(x) / M_PI)

static double reference(double x) { return FUNCTION(x); }

// Infinity counts as the number after the greatest float.
static double clamped(double x) { return fabs(x) > 0x1p128 ? copysign(0x1p128, x) : x; }

static double ulp(double x) { return ldexp(1, ilogb(fmin(fmax(fabs(x), 0x1p-126), 0x1p127)) - 23); }

static double error(float got, double truth) {
  if (isnan(truth) || isnan(got)) return isnan(truth) && isnan(got) ? 0 : INFINITY;
  if (truth == 0 || isinf(truth)) return got == truth && !signbit(got) == !signbit(truth) ? 0 : INFINITY;
  return fabs(clamped(got) - clamped(truth)) / ulp(truth);
}

// By the addition theorems, as neighbouring floats can be many turns apart.
static bool estimate_wave(const float *x, double *y) {
  static double step, sines[BLOCK], cosines[BLOCK];
  if (step != x[1] - x[0]) {
    step = x[1] - x[0];
    for (int i = 0; i < BLOCK; i++) sincos(i * step, &sines[i], &cosines[i]);
  }
  double first_sine = sin(x[0]), first_cosine = cos(x[0]);
  for (int i = 0; i < BLOCK; i++) {
    double sine = first_sine * cosines[i] + first_cosine * sines[i];
    double cosine = first_cosine * cosines[i] - first_sine * sines[i];
    y[i] = IS("sin") ? sine : IS("cos") ? cosine : sine / cosine;
  }
  return true;
}

// By a parabola through three points, if two more lie on it.
static bool estimate_smooth(const float *x, double *y) {
  enum { HALF = BLOCK / 2 - 1 };
  double first = reference(x[0]), middle = reference(x[HALF]), last = reference(x[2 * HALF]);
  double slope = (last - first) / (2 * HALF), bend = (last - 2 * middle + first) / (2 * HALF * HALF);
  for (int i = 0; i < BLOCK; i++) y[i] = middle + (i - HALF) * (slope + (i - HALF) * bend);
  double tolerance = ulp(fmin(fabs(first), fabs(last))) * SLACK / 4;
  return first * last >= 0 && fabs(y[108] - reference(x[108])) < tolerance &&
         fabs(y[403] - reference(x[403])) < tolerance;
}

static bool agrees(const float *got, const double *estimate, double ulps) {
  int misses = 0;
  for (int i = 0; i < BLOCK; i++) {
    uint64_t bits;
    double binade;
    memcpy(&bits, &estimate[i], sizeof bits);
    bits &= 0x7ffULL << 52;
    memcpy(&binade, &bits, sizeof bits);
    misses += !(fabs(got[i] - estimate[i]) <= (binade > 0x1p-126 ? binade : 0x1p-126) * (0x1p-23 * ulps));
  }
  return misses == 0;
}

// Outside the domain or the range: all NaN, or all the same infinity, and rightly so at both ends.
static bool is_beyond(const float *x, const float *got) {
  if (isfinite(got[0])) return false;
  int others = 0;
  for (int i = 0; i < BLOCK; i++) others += isnan(got[0]) ? !isnan(got[i]) : got[i] != got[0];
  return others == 0 && error(got[0], reference(x[0])) == 0 && error(got[0], reference(x[BLOCK - 1])) == 0;
}

int main(int argc, char **argv) {
  if (argc != 3) return 2;
  double limit = atof(argv[1]), worst = 0, estimate[BLOCK];
  uint64_t step = strtoull(argv[2], NULL, 10) * BLOCK, count = 0;
  _Alignas(32) float x[BLOCK], got[BLOCK], worst_x = 0;

  // Only these take another path for vectors than for scalars.
  bool is_wave = IS("sin") || IS("cos") || IS("tan");
  bool can_fuse = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
  Code *codes[] = {scalar_plain, can_fuse ? scalar_fused : NULL, is_wave ? vector_plain : NULL,
                   is_wave && can_fuse ? vector_fused : NULL};

  for (uint64_t start = 0; start >> 32 == 0; start += step, count += BLOCK) {
    for (int i = 0; i < BLOCK; i++) memcpy(&x[i], &(uint32_t){start + i}, sizeof(float));
    bool has_estimate = is_wave ? estimate_wave(x, estimate) : estimate_smooth(x, estimate);
    for (int variant = 0; variant < 4; variant++) {
      if (!codes[variant]) continue;
      codes[variant](x, got, BLOCK);
      // The first float of a block can be a zero, whose sign counts.
      bool is_cleared = is_beyond(x, got) || (has_estimate && agrees(got, estimate, worst + SLACK / 2));
      for (int i = 0; i < (is_cleared ? 1 : BLOCK); i++) {
        double ulps = error(got[i], reference(x[i]));
        if (ulps > worst) worst = ulps, worst_x = x[i];
      }
    }
  }
  printf("%-7s %s: worst %.2f of %g ULP, at %a, over %lu floats\n", TEXT(FUNCTION), worst <= limit ? "ok" : "FAIL",
         worst, limit, worst_x, count);
  return worst > limit;
}
