#include <stdio.h>

#include "first kernel.cl.h"
#include "second.cl.h"

int main(void) {
  ocl_range range = {1, {0, 0, 0}, {1, 1, 1}, {1, 1, 1}};
  int32_t whole = 0;
  float real = 4;
  if (first_launch(&range, &whole, (first_Settings){.factor = 3}) || second_launch(&range, &real)) return 1;
  printf("%d %g\n", whole, real);
}
