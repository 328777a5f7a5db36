// Stockham's, of 256 points for each group of 128.
kernel void fft(global float2 *out, global const float2 *in) {
  local float2 data[256];
  int me = get_local_id(0), start = get_group_id(0) * 256;
  float2 a = in[start + me], b = in[start + me + 128];
  for (int span = 1; span < 256; span *= 2) {
    int k = me & (span - 1), to = 2 * (me - k) + k;
    float angle = -M_PI_F * k / span, c = cos(angle), s = sin(angle);
    float2 turned = (float2)(b.x * c - b.y * s, b.x * s + b.y * c);
    data[to] = a + turned;
    data[to + span] = a - turned;
    barrier(CLK_LOCAL_MEM_FENCE);
    a = data[me];
    b = data[me + 128];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  out[start + me] = a;
  out[start + me + 128] = b;
}
