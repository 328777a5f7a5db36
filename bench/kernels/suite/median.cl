kernel void median(global uchar *out, global const uchar *in, int width, int height) {
  int x = get_global_id(0), y = get_global_id(1);
  if (x < 1 || y < 1 || x >= width - 1 || y >= height - 1)
    return;
  uchar window[9];
  for (int dy = -1; dy <= 1; dy++)
    for (int dx = -1; dx <= 1; dx++)
      window[(dy + 1) * 3 + dx + 1] = in[(y + dy) * width + x + dx];
  for (int a = 0; a < 5; a++)
    for (int b = a + 1; b < 9; b++)
      if (window[b] < window[a]) {
        uchar swapped = window[a];
        window[a] = window[b];
        window[b] = swapped;
      }
  out[y * width + x] = window[4];
}
