// Passes values of every type to types.cl. With -DNAMED_FIELDS, the header comes from debug info.
#include "types.h"

#include <assert.h>
#include <stdio.h>
#include <string.h>

#define LAYOUT(type) sizeof(type), __alignof__(type)
#define ZEROED(type, name) type name; memset(&name, 0, sizeof name)
#define EXPECT(...) do { \
    const double expected[] = {__VA_ARGS__}; \
    for (size_t i = 0; i < sizeof expected / sizeof *expected; i++) \
      if (out[i] != expected[i]) { \
        fprintf(stderr, "line %d, value %zu: %g, not %g\n", __LINE__, i, out[i], expected[i]); \
        exit(1); \
      } \
  } while (0)

static const ocl_range one = {1, {0, 0, 0}, {1, 1, 1}, {1, 1, 1}};
static double out[32];

static void pass_scalars(void) {
  // The assignment fails unless each type is exactly this one.
  int (*launch)(const ocl_range *, double *, int8_t, uint8_t, int16_t, uint16_t, int32_t, uint32_t, int64_t,
                uint64_t, ocl_half, float, double, int32_t) = scalars_launch;
  assert(launch(&one, out, -1, 255, -2, 65535, -3, 4000000000u, -4, 1ull << 63, 0x3E00, 0.25f, 0.1, -1) == 0);
  EXPECT(-1, 255, -2, 65535, -3, 4e9, -4, 9223372036854775808., 1.5, 0.25, 0.1, -1);
}

static void pass_vectors(void) {
  ocl_char2 a = {{1, -2}};
  ocl_uchar3 b = {{1, 2, 200}};
  ocl_half4 c = {{0, 0, 0, 0x4000}};
  ocl_float4 d = {{1, 2, 3, 4}};
  ocl_float3 e = {{5, 6, 7}};
  ocl_ulong8 f = {{0, 1, 2, 3, 4, 5, 6, 77}};
  ZEROED(ocl_double16, g);
  g.s[15] = 8;
  assert(vectors_launch(&one, out, a, b, c, d, e, f, g) == 0);
  EXPECT(-2, 200, 2, 4, 7, 77, 8, sizeof b, sizeof e);
}

static void pass_records(void) {
  ZEROED(records_Empty, empty);
  ZEROED(records_Spread, spread);
  ZEROED(records_Number, number);
  ZEROED(records_Nest, nest);
  records_Packed packed = {1, 70000};
  records_Tight tight = {1, 2};
#ifdef NAMED_FIELDS
  records_Body body = {200, {{1, 2, 3}}, {{0, 0, 0}, {0, 0, -5}}};
  spread.second = 6;
  number.real = 0.5;
  nest.packed[1].second = 4000000000u;
  nest.body.grid[1][0] = -7;
  nest.number.bytes[11] = 250;
  nest.sign = -1;
  nest.f5.big = 1ull << 63;
  nest.last = 8;
#else
  records_Body body = {-56, {{1, 2, 3}}, {{0, 0, 0}, {0, 0, -5}}};
  spread.f2 = 6;
  number.f0 = 0.5;
  nest.f1[1].f1 = (int32_t)4000000000u;
  nest.f2.f2[1][0] = -7;
  ((unsigned char *)&nest.f3)[11] = 250;
  nest.f4 = -1;
  nest.f5.f0 = INT64_MIN;
  nest.f6 = 8;
#endif
  assert(records_launch(&one, out, body, packed, tight, empty, spread, number, nest) == 0);
  EXPECT(LAYOUT(records_Body), LAYOUT(records_Packed), LAYOUT(records_Tight), LAYOUT(records_Spread),
         LAYOUT(records_Number), LAYOUT(records_Nest), 200, 3, -5, 70000, 2, 6, 0.5, 4e9, -7, 250, -1,
         9223372036854775808., 8);
}

static void pass_buffers(void) {
  const float a[] = {0, 1.5f};
  const uint16_t b[] = {0, 2};
  int64_t c[] = {0, -3};
  const float d[8] __attribute__((aligned(16))) = {0, 0, 0, 0, 4};
#ifdef NAMED_FIELDS
  buffers_Link last = {NULL, 6, 0}, first = {&last, 0, 1};
  buffers_Body bodies[2];
#else
  struct own { struct own *next; uint32_t value; } last = {NULL, 6}, first = {&last, 0};
  records_Body bodies[2];
#endif
  // Both kernels' names for the struct are one type.
  records_Body *same = bodies;
  memset(same, 7, sizeof bodies);
  assert(buffers_launch(&one, out, a, b, c, d, "ab", &first, bodies, 4 * sizeof(int32_t)) == 0);
  EXPECT(1.5, 2, -3, 4, 'b', 6, 7, 9);
#ifdef NAMED_FIELDS
  pointees_Mixed mixed = {1, {{2, 3, 4, 5}}, 6};
  assert(pointees_launch(&one, out, &mixed, NULL) == 0);
  EXPECT(LAYOUT(pointees_Mixed), LAYOUT(pointees_Loose), 5);
#endif
}

static void pass_images(void) {
  int (*launch)(const ocl_range *, const ocl_image *, const ocl_image *, uint32_t, uint32_t) = images_launch;
  ocl_image image = {out, 1, 1, 1, 1, 4, 0, OCL_R, OCL_FLOAT};
  assert(launch(&one, &image, &image, OCL_CLK_FILTER_NEAREST, OCL_CLK_ADDRESS_CLAMP | OCL_CLK_FILTER_LINEAR) == 0);
}

int main(void) {
  pass_scalars();
  pass_vectors();
  pass_records();
  pass_buffers();
  pass_images();
  return nothing_launch(&one);
}
