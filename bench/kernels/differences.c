// Counts the elements that differ by more than `tolerance`: of the larger magnitude plus one for reals, and
// outright for integers.
#include <math.h>
#include <stddef.h>

#define DIFFERENCES(name, T, scale)                                                                          \
  size_t name##_differences(const T *left, const T *right, size_t bytes, double tolerance) {                 \
    size_t count = 0;                                                                                        \
    for (size_t at = 0; at < bytes / sizeof(T); at++) {                                                      \
      double a = left[at], b = right[at];                                                                    \
      count += !(a == b || (isnan(a) && isnan(b)) || fabs(a - b) / (scale) <= tolerance);                    \
    }                                                                                                        \
    return count;                                                                                            \
  }

DIFFERENCES(uchar, unsigned char, 1)
DIFFERENCES(int, int, 1)
DIFFERENCES(uint, unsigned, 1)
DIFFERENCES(float, float, 1 + fmax(fabs(a), fabs(b)))
DIFFERENCES(double, double, 1 + fmax(fabs(a), fabs(b)))
