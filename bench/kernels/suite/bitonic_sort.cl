kernel void bitonic_sort(global uint *out, global const uint *in, local uint *keys) {
  int me = get_local_id(0), size = get_local_size(0);
  keys[me] = in[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int run = 2; run <= size; run <<= 1)
    for (int gap = run >> 1; gap > 0; gap >>= 1) {
      int partner = me ^ gap;
      if (partner > me) {
        uint mine = keys[me], theirs = keys[partner];
        if ((mine > theirs) == ((me & run) == 0)) {
          keys[me] = theirs;
          keys[partner] = mine;
        }
      }
      barrier(CLK_LOCAL_MEM_FENCE);
    }
  out[get_global_id(0)] = keys[me];
}
