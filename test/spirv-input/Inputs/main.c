// Launches the kernel `test` as two groups of 4 x 2 work-items, and reports a failed `EXPECT`.
#include "test.h"

#include <stdio.h>

int main(void) {
  static _Alignas(128) int memory[256];
  int failed_line = 0;
  unsigned char unsigned_texels[2][3][4] = {0};
  signed char signed_texels[2][3][4] = {0};
  ocl_image unsigned_image = {unsigned_texels, 3, 2, 1, 1, 12, 0, 0x10B5, 0x10DA};
  ocl_image signed_image = {signed_texels, 3, 2, 1, 1, 12, 0, 0x10B5, 0x10D7};
  ocl_range range = {2, {10, 20, 0}, {8, 2, 1}, {4, 2, 1}};
  if (test_launch(&range, memory, &failed_line, &unsigned_image, &signed_image))
    return puts("the launch failed"), 1;
  return failed_line ? printf("the check on line %d failed\n", failed_line), 1 : 0;
}
