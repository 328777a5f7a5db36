// Each work-group adds up the lengths of its vectors.
kernel void sums(global const float2 *vectors, global float *totals, local float *lengths) {
  size_t item = get_local_id(0);
  lengths[item] = length(vectors[get_global_id(0)]);
  for (size_t step = get_local_size(0) / 2; step > 0; step /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item < step)
      lengths[item] += lengths[item + step];
  }
  if (item == 0)
    totals[get_group_id(0)] = lengths[0];
}
