// Checks halves.cl against a list of the value of every half.
#include "forms.h"
#include <math.h>
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SIGN = 0x8000, INFINITE = 0x7c00, ROOM = 96, UNTOUCHED = 0x5a5a };
typedef void Access(void *values, int offset, uint16_t *base);

static double magnitudes[INFINITE + 1];

static double value_of(uint16_t half) {
  int bits = half & ~SIGN;
  double magnitude = bits < INFINITE ? magnitudes[bits] : bits == INFINITE ? INFINITY : NAN;
  return half & SIGN ? -magnitude : magnitude;
}

static double rounded(double x, const char *suffix) {
  if (!isfinite(x))
    return x;
  int below = 0;
  for (int step = 0x4000; step; step /= 2)
    if (below + step < INFINITE && magnitudes[below + step] <= fabs(x))
      below += step;
  double middle = (magnitudes[below] + magnitudes[below + 1]) / 2;
  int away = !*suffix || !strcmp(suffix, "_rte") ? fabs(x) > middle || (fabs(x) == middle && below % 2)
                                                 : fabs(x) > magnitudes[below] && !strcmp(suffix, x > 0 ? "_rtp" : "_rtn");
  return copysign(value_of(below + away), x);
}

static void expect(double found, double wanted, const char *name, double input) {
  if (isnan(wanted) ? isnan(found) : found == wanted && !signbit(found) == !signbit(wanted))
    return;
  printf("%s of %a gave %a, not %a\n", name, input, found, wanted);
  exit(1);
}

// Every half, at even and odd offsets from even and odd bases.
static void check_load(Access *load, const char *name, int lanes, int stride, int is_aligned) {
  _Alignas(64) uint16_t memory[ROOM] = {0};
  _Alignas(64) float found[16];
  for (int next = 0; next <= UINT16_MAX;) {
    int skip = is_aligned ? 0 : rand() % 4, offset = rand() % 4;
    uint16_t *halves = memory + skip + offset * stride;
    for (int lane = 0; lane < lanes; lane++)
      halves[lane] = next++;
    load(found, offset, memory + skip);
    for (int lane = 0; lane < lanes; lane++)
      expect(found[lane], value_of(halves[lane]), name, halves[lane]);
  }
}

// Each half and each midpoint, and the numbers next to them; then the extremes.
enum { NEAR_HALVES = INFINITE * 12, INPUTS = NEAR_HALVES + 16 };
static double input(int index, int is_double) {
  static const double extremes[] = {INFINITY, NAN, 65536, 0x1p127, 0x1p-126, 0x1p-149, 0x1p1000, 0x1p-1000};
  int half = index / 12, direction = index / 2 % 3 - 1;
  double x = index >= NEAR_HALVES ? extremes[(index - NEAR_HALVES) / 2]
                                  : (magnitudes[half] + magnitudes[half + index / 6 % 2]) / 2;
  if (index < NEAR_HALVES && direction)
    x = is_double ? nextafter(x, direction * INFINITY) : nextafterf(x, direction * INFINITY);
  return (index % 2 ? -1 : 1) * (is_double ? x : (float)x);
}

// Scalar stores get every input, and vectors a sample.
static void check_store(Access *store, const char *name, int lanes, int stride, int is_aligned, int is_double,
                        const char *suffix) {
  _Alignas(64) uint16_t memory[ROOM];
  _Alignas(128) double doubles[16];
  _Alignas(64) float floats[16];
  for (int i = 0; i < ROOM; i++)
    memory[i] = UNTOUCHED;
  for (int round = 0; round < (lanes == 1 ? INPUTS : 1000); round++) {
    int skip = is_aligned ? 0 : rand() % 4, offset = rand() % 4;
    uint16_t *halves = memory + skip + offset * stride;
    for (int lane = 0; lane < lanes; lane++)
      floats[lane] = doubles[lane] = input(lanes == 1 ? round : rand() % INPUTS, is_double);
    store(is_double ? (void *)doubles : floats, offset, memory + skip);
    for (int lane = 0; lane < lanes; lane++) {
      expect(value_of(halves[lane]), rounded(doubles[lane], suffix), name, doubles[lane]);
      halves[lane] = UNTOUCHED;
    }
    for (int i = 0; round < 1000 && i < ROOM; i++)
      expect(memory[i], UNTOUCHED, name, doubles[0]);
  }
}

Access load, storefloat, load_word, load_words;

// Two threads each own half of one word.
static void *overwrite(void *own) {
  for (int round = 0; round < 200000; round++) {
    float value = round % 2048, found;
    storefloat(&value, 0, own);
    load(&found, 0, own);
    expect(found, value, "a store beside another thread's", value);
  }
  return NULL;
}

int main(void) {
  for (int bits = 0; bits <= INFINITE; bits++)
    magnitudes[bits] = bits < 1024 ? ldexp(bits, -24) : ldexp(1024 + bits % 1024, bits / 1024 - 25);

#define LOAD(a, width, lanes, stride, unused)                                                                \
  extern Access load##a##width;                                                                              \
  check_load(load##a##width, "vload" #a "_half" #width, lanes, stride, *#a != 0);
  EACH_FORM(LOAD, )
  check_load(load_word, "__clspv_vloada_half2", 2, 2, 1);
  check_load(load_words, "__clspv_vloada_half4", 4, 4, 1);

#define STORE(a, width, lanes, stride, type, suffix)                                                         \
  extern Access store##a##width##type##suffix;                                                               \
  check_store(store##a##width##type##suffix, "vstore" #a "_half" #width #suffix " from " #type, lanes, stride, \
              *#a != 0, sizeof(type) == sizeof(double), #suffix);
  EACH_STORE(STORE)

  static _Alignas(4) uint16_t word[2];
  pthread_t other;
  if (pthread_create(&other, NULL, overwrite, word + 1) != 0)
    return 2;
  overwrite(word);
  return pthread_join(other, NULL);
}
