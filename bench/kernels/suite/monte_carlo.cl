float next_uniform(ulong *state) {
  *state ^= *state << 13;
  *state ^= *state >> 7;
  *state ^= *state << 17;
  return (uint)(*state >> 40) * 0x1p-24f;
}

kernel void monte_carlo(global int *hits, int samples) {
  int i = get_global_id(0), inside = 0;
  ulong state = (i + 1) * 0x9e3779b97f4a7c15UL;
  for (int s = 0; s < samples; s++) {
    float x = next_uniform(&state), y = next_uniform(&state);
    if (x * x + y * y <= 1.0f)
      inside++;
  }
  hits[i] = inside;
}
