constant sampler_t nearest_pixel = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

kernel void image_box(write_only image2d_t out, read_only image2d_t in) {
  int x = get_global_id(0), y = get_global_id(1);
  if (x >= get_image_width(out) || y >= get_image_height(out))
    return;
  float4 sum = 0;
  for (int dy = -1; dy <= 1; dy++)
    for (int dx = -1; dx <= 1; dx++)
      sum += read_imagef(in, nearest_pixel, (int2)(x + dx, y + dy));
  write_imagef(out, (int2)(x, y), sum / 9.0f);
}
