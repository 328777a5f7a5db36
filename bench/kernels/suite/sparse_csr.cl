kernel void sparse_csr(global float *y, global const int *starts, global const int *columns, global const float *values,
                       global const float *x, int rows) {
  int row = get_global_id(0);
  if (row < rows) {
    float sum = 0;
    for (int at = starts[row]; at < starts[row + 1]; at++)
      sum += values[at] * x[columns[at]];
    y[row] = sum;
  }
}
