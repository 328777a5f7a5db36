kernel void fourier_sum(global float2 *out, global const float *position, constant float *frequency,
                        constant float *amplitude, int waves, int n) {
  int i = get_global_id(0);
  if (i >= n)
    return;
  float x = position[i], re = 0, im = 0;
  for (int k = 0; k < waves; k++) {
    float phase = 2 * M_PI_F * frequency[k] * x;
    re += amplitude[k] * cos(phase);
    im += amplitude[k] * sin(phase);
  }
  out[i] = (float2)(re, im);
}
