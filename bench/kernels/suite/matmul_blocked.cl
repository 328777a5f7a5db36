// Each work-item of an 8x8 group keeps 4x4 results in registers.
kernel void matmul_blocked(global float *c, global const float *a, global const float *b, int n) {
  local float a_tile[32][8], b_tile[8][32];
  int x = get_local_id(0), y = get_local_id(1), left = get_group_id(0) * 32, top = get_group_id(1) * 32;
  float sums[4][4] = {{0}};
  for (int start = 0; start < n; start += 8) {
    for (int part = 0; part < 4; part++) {
      a_tile[y + 8 * part][x] = a[(top + y + 8 * part) * n + start + x];
      b_tile[y][x + 8 * part] = b[(start + y) * n + left + x + 8 * part];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < 8; k++)
      for (int i = 0; i < 4; i++)
        for (int j = 0; j < 4; j++)
          sums[i][j] += a_tile[y + 8 * i][k] * b_tile[k][x + 8 * j];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  for (int i = 0; i < 4; i++)
    for (int j = 0; j < 4; j++)
      c[(top + y + 8 * i) * n + left + x + 8 * j] = sums[i][j];
}
