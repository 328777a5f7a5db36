// For the host programs of the tests. The kernels' header comes first.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXPECT(condition) \
  do { \
    if (!(condition)) { \
      fprintf(stderr, "%s:%d: not so: %s\n", __FILE__, __LINE__, #condition); \
      exit(1); \
    } \
  } while (0)

#define LINE(global, local) (&(ocl_range){1, {0, 0, 0}, {global, 1, 1}, {local, 1, 1}})
