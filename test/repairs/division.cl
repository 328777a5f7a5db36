// No integer division traps, and those that have a value keep it.
// RUN: %threads -Wno-division-by-zero -Wno-psabi
// RUN: export OCL_PASSES=pocl-link; %threads -Wno-division-by-zero -Wno-psabi

#define CHECK_TYPE(type, least) \
  { \
    type divisors[] = {0, -1, 1, 2, -2, 7, -7, least}; \
    volatile type opaque = divisors[item], lowest = least, sink; \
    type d = opaque, n = lowest; \
    sink = n / d, sink = n % d, sink = 7 / d, sink = 7 % d, sink = n / 0, sink = n / (type)-1, sink = n % (type)-1; \
    type##3 three = (type##3)n / (type##3)(d, 1, 0); \
    type##16 many = (type##16)n % (type##16)d; \
    sink = many.sf, sink = three.x, sink = three.z; \
    EXPECT(three.y == n); \
    type##4 half_written; \
    half_written.xy = (type##2)(5, d); \
    EXPECT(((type##4)100 / half_written).x == 20); \
    type expected[] = {0, least < 0 ? -100 : 0, 100, 50, least < 0 ? -50 : 0, 14, least < 0 ? -14 : 0, 0}; \
    if (d != 0) \
      EXPECT((type)(100 / d) == expected[item] && (type)(100 % d) == (type)(100 - expected[item] * d)); \
  }

TEST(int) {
  CHECK_TYPE(char, CHAR_MIN)
  CHECK_TYPE(uchar, 0)
  CHECK_TYPE(short, SHRT_MIN)
  CHECK_TYPE(ushort, 0)
  CHECK_TYPE(int, INT_MIN)
  CHECK_TYPE(uint, 0)
  CHECK_TYPE(long, LONG_MIN)
  CHECK_TYPE(ulong, 0)
}
