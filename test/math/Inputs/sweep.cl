// The code under test in sweep.c, once for each CPU. FUNCTION and CPU come from the command line.
#define PASTE(shape, cpu) shape##_##cpu
#define NAME(shape, cpu) PASTE(shape, cpu)

void NAME(scalar, CPU)(global const float *restrict x, global float *restrict y, int count) {
  for (int i = 0; i < count; i++) y[i] = FUNCTION(x[i]);
}

void NAME(vector, CPU)(global const float8 *restrict x, global float8 *restrict y, int count) {
  for (int i = 0; i < count / 8; i++) y[i] = FUNCTION(x[i]);
}
