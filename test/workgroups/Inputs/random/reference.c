// The runtime of coroutines, with work-group collectives on integers.
#include <limits.h>

#include "../../../piglit/runtime.c"

enum { LARGEST_GROUP = 8192 };

static unsigned long offered[LARGEST_GROUP], prefixes[LARGEST_GROUP + 1];

static size_t group_size(void) { return get_local_size(0) * get_local_size(1) * get_local_size(2); }

static void offer(unsigned long value) {
  barrier(0);
  offered[get_local_linear_id()] = value;
  barrier(0);
}

// Work-items take their turns in order, so the first one can work out every prefix for the rest.
#define COLLECTIVES(T, name, identity, combined)                                                             \
  static T BUILTIN fold_##name(T value, size_t count) {                                                      \
    offer(value);                                                                                            \
    if (get_local_linear_id() == 0) {                                                                        \
      prefixes[0] = identity;                                                                                \
      for (size_t index = 0, size = group_size(); index < size; index++) {                                   \
        T a = prefixes[index], b = offered[index];                                                           \
        prefixes[index + 1] = combined;                                                                      \
      }                                                                                                      \
    }                                                                                                        \
    return prefixes[count];                                                                                  \
  }                                                                                                          \
  BUILTIN T work_group_reduce_##name(T x) { return fold_##name(x, group_size()); }                           \
  BUILTIN T work_group_scan_exclusive_##name(T x) { return fold_##name(x, get_local_linear_id()); }          \
  BUILTIN T work_group_scan_inclusive_##name(T x) { return fold_##name(x, get_local_linear_id() + 1); }

#define INTEGER(T, least, greatest)                                                                          \
  COLLECTIVES(T, add, 0, a + b)                                                                              \
  COLLECTIVES(T, min, greatest, a < b ? a : b)                                                               \
  COLLECTIVES(T, max, least, a > b ? a : b)                                                                  \
  BUILTIN T work_group_broadcast(T value, size_t x, size_t y, size_t z) {                                    \
    offer(value);                                                                                            \
    return offered[(z * get_local_size(1) + y) * get_local_size(0) + x];                                     \
  }

INTEGER(int, INT_MIN, INT_MAX)
INTEGER(unsigned, 0, UINT_MAX)
INTEGER(long, LONG_MIN, LONG_MAX)
INTEGER(unsigned long, 0, ULONG_MAX)

BUILTIN int work_group_any(int predicate) { return work_group_reduce_max(predicate != 0); }
BUILTIN int work_group_all(int predicate) { return work_group_reduce_min(predicate != 0); }
