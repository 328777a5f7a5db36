kernel void six(global float4 *out, global const float4 *in) {
  float4 x = in[get_global_id(0)];
  out[get_global_id(0)] = sin(x) + cos(x) * exp(x) + pow(x, x) + tanh(x) + atan(x);
}
