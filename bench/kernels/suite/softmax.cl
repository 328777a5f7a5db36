// A group for each row.
kernel void softmax(global float *out, global const float *in, int columns) {
  local float partial[128];
  int me = get_local_id(0), size = get_local_size(0), start = get_group_id(0) * columns;
  float greatest = -INFINITY, sum = 0;
  for (int j = me; j < columns; j += size)
    greatest = fmax(greatest, in[start + j]);
  partial[me] = greatest;
  for (int gap = size / 2; gap > 0; gap /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (me < gap)
      partial[me] = fmax(partial[me], partial[me + gap]);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  greatest = partial[0];
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int j = me; j < columns; j += size)
    sum += out[start + j] = exp(in[start + j] - greatest);
  partial[me] = sum;
  for (int gap = size / 2; gap > 0; gap /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (me < gap)
      partial[me] += partial[me + gap];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int j = me; j < columns; j += size)
    out[start + j] /= partial[0];
}
