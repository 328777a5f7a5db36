// Up a tree and down again, with two elements for each work-item.
kernel void scan_tree(global int *out, global const int *in, local int *sums) {
  int i = get_global_id(0), me = get_local_id(0), n = 2 * get_local_size(0), stride = 1;
  sums[2 * me] = in[2 * i];
  sums[2 * me + 1] = in[2 * i + 1];
  for (int active = n / 2; active > 0; active >>= 1) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (me < active)
      sums[stride * (2 * me + 2) - 1] += sums[stride * (2 * me + 1) - 1];
    stride *= 2;
  }
  if (me == 0)
    sums[n - 1] = 0;
  for (int active = 1; active < n; active *= 2) {
    stride >>= 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (me < active) {
      int left = stride * (2 * me + 1) - 1, right = left + stride, carried = sums[left];
      sums[left] = sums[right];
      sums[right] += carried;
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  out[2 * i] = sums[2 * me];
  out[2 * i + 1] = sums[2 * me + 1];
}
