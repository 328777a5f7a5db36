kernel void convolution(global float *out, global const float *in, constant float *weights, int radius, int width,
                        int height) {
  int x = get_global_id(0), y = get_global_id(1);
  if (x >= width || y >= height)
    return;
  float sum = 0;
  for (int dy = -radius; dy <= radius; dy++)
    for (int dx = -radius; dx <= radius; dx++) {
      int column = clamp(x + dx, 0, width - 1), row = clamp(y + dy, 0, height - 1);
      sum += in[row * width + column] * weights[(dy + radius) * (2 * radius + 1) + dx + radius];
    }
  out[y * width + x] = sum;
}
