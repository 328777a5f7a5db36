kernel void nbody_tiled(global float4 *acceleration, global const float4 *bodies, local float4 *tile, float softening,
                        int n) {
  int i = get_global_id(0), me = get_local_id(0), size = get_local_size(0);
  float3 self = bodies[i].xyz, sum = 0;
  for (int start = 0; start < n; start += size) {
    tile[me] = bodies[start + me];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int j = 0; j < size; j++) {
      float3 d = tile[j].xyz - self;
      float square = dot(d, d) + softening;
      sum += tile[j].w / (square * sqrt(square)) * d;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  acceleration[i] = (float4)(sum, 0);
}
