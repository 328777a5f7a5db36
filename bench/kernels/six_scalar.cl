kernel void six(global float *out, global const float *in) {
  float x = in[get_global_id(0)];
  out[get_global_id(0)] = sin(x) * cos(x) + exp(x) - log(x) + pow(x, 1.5f) * sqrt(x);
}
