kernel void gelu(global float *out, global const float *in, global const float *bias, int channels, int n) {
  int i = get_global_id(0);
  if (i >= n)
    return;
  float x = in[i] + bias[i % channels];
  out[i] = 0.5f * x * (1.0f + tanh(0.7978845608f * (x + 0.044715f * x * x * x)));
}
