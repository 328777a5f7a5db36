kernel void heat_3d(global double *out, global const double *in, double alpha, int n) {
  int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
  if (x >= n || y >= n || z >= n)
    return;
  int at = (z * n + y) * n + x;
  int west = x == 0 ? at : at - 1, east = x == n - 1 ? at : at + 1;
  int north = y == 0 ? at : at - n, south = y == n - 1 ? at : at + n;
  int below = z == 0 ? at : at - n * n, above = z == n - 1 ? at : at + n * n;
  out[at] = in[at] + alpha * (in[west] + in[east] + in[north] + in[south] + in[below] + in[above] - 6 * in[at]);
}
