constant sampler_t bilinear = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_LINEAR;

kernel void image_rotate(write_only image2d_t out, read_only image2d_t in, float angle) {
  int2 at = (int2)(get_global_id(0), get_global_id(1)), size = get_image_dim(out);
  if (at.x >= size.x || at.y >= size.y)
    return;
  float2 centre = 0.5f * convert_float2(size), d = convert_float2(at) - centre;
  float2 from = (float2)(d.x * cos(angle) - d.y * sin(angle), d.x * sin(angle) + d.y * cos(angle)) + centre;
  write_imagef(out, at, read_imagef(in, bilinear, from));
}
