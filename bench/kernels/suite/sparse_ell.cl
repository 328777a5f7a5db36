kernel void sparse_ell(global float *y, global const int *lengths, global const int *columns, global const float *values,
                       global const float *x, int rows) {
  int row = get_global_id(0);
  if (row < rows) {
    float sum = 0;
    for (int k = 0; k < lengths[row]; k++)
      sum += values[k * rows + row] * x[columns[k * rows + row]];
    y[row] = sum;
  }
}
