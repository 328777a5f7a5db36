kernel void grid_stride_triad(global double *a, global const double *b, global const double *c, double scale, int n) {
  for (int i = get_global_id(0); i < n; i += get_global_size(0))
    a[i] = b[i] + scale * c[i];
}
