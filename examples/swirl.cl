// Tiles a picture with a small texture, and twists it about its centre.

constant sampler_t tiling = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_LINEAR;

kernel void swirl(read_only image2d_t texture, write_only image2d_t picture, float twist) {
  int2 pixel = (int2)(get_global_id(0), get_global_id(1));
  float2 size = convert_float2(get_image_dim(picture));
  float2 point = (2 * convert_float2(pixel) - size) / size.y;
  float angle = twist * exp(-2 * dot(point, point));
  float2 turned = cos(angle) * point + sin(angle) * (float2)(-point.y, point.x);
  write_imagef(picture, pixel, read_imagef(texture, tiling, turned));
}
