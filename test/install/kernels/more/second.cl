#include "step.h"

// tgamma needs the C library's math.
kernel void second(global float *number) { *number = tgamma(*number) + sizeof GREETING + STEP; }
