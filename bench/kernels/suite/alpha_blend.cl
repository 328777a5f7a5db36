kernel void alpha_blend(global uchar4 *out, global const uchar4 *front, global const uchar4 *back, int width, int height) {
  int x = get_global_id(0), y = get_global_id(1);
  if (x >= width || y >= height)
    return;
  int at = y * width + x;
  float4 over = convert_float4(front[at]), under = convert_float4(back[at]);
  float4 blended = mix(under, over, over.w / 255.0f);
  blended.w = 255;
  out[at] = convert_uchar4_sat_rte(blended);
}
