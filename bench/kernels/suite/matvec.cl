kernel void matvec(global float *y, global const float *a, global const float *x, int rows, int columns) {
  int row = get_global_id(0);
  if (row < rows) {
    y[row] = 0;
    for (int j = 0; j < columns; j++)
      y[row] += a[row * columns + j] * x[j];
  }
}
