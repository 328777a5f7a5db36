constant sampler_t scaled = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;

kernel void image_resize(global float4 *out, read_only image2d_t in, int width, int height) {
  int x = get_global_id(0), y = get_global_id(1);
  if (x < width && y < height)
    out[y * width + x] = read_imagef(in, scaled, (float2)((x + 0.5f) / width, (y + 0.5f) / height));
}
