kernel void reduction(global float *sums, global const float *in, local float *partial, int n) {
  int i = get_global_id(0), me = get_local_id(0);
  partial[me] = i < n ? in[i] : 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int gap = get_local_size(0) / 2; gap > 0; gap >>= 1) {
    if (me < gap)
      partial[me] += partial[me + gap];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (me == 0)
    sums[get_group_id(0)] = partial[0];
}
