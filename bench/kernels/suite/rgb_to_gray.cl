kernel void rgb_to_gray(global uchar *gray, global const uchar *rgb, int width, int height) {
  int x = get_global_id(0), y = get_global_id(1);
  if (x < width && y < height) {
    int at = y * width + x;
    gray[at] = (77 * rgb[3 * at] + 150 * rgb[3 * at + 1] + 29 * rgb[3 * at + 2] + 128) >> 8;
  }
}
