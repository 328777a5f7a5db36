kernel void scan(global int *out, global const int *in, local int *sums, int n) {
  int i = get_global_id(0), me = get_local_id(0);
  sums[me] = i < n ? in[i] : 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int gap = 1; gap < get_local_size(0); gap *= 2) {
    int earlier = me >= gap ? sums[me - gap] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    sums[me] += earlier;
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (i < n)
    out[i] = sums[me];
}
