kernel void blur_tiled(global float *out, global const float *in, constant float *weights, int width, int height) {
  local float tile[20][20];
  int lx = get_local_id(0), ly = get_local_id(1), left = get_group_id(0) * 16 - 2, top = get_group_id(1) * 16 - 2;
  for (int row = ly; row < 20; row += 16)
    for (int column = lx; column < 20; column += 16)
      tile[row][column] = in[clamp(top + row, 0, height - 1) * width + clamp(left + column, 0, width - 1)];
  barrier(CLK_LOCAL_MEM_FENCE);
  int x = get_global_id(0), y = get_global_id(1);
  if (x >= width || y >= height)
    return;
  float sum = 0;
  for (int dy = 0; dy < 5; dy++)
    for (int dx = 0; dx < 5; dx++)
      sum += tile[ly + dy][lx + dx] * weights[dy * 5 + dx];
  out[y * width + x] = sum;
}
