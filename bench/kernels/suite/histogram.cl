kernel void histogram(global uint *bins, global const uchar *in, int n) {
  local uint counts[256];
  int me = get_local_id(0);
  for (int bin = me; bin < 256; bin += get_local_size(0))
    counts[bin] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int i = get_global_id(0); i < n; i += get_global_size(0))
    atomic_inc(&counts[in[i]]);
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int bin = me; bin < 256; bin += get_local_size(0))
    atomic_add(&bins[bin], counts[bin]);
}
