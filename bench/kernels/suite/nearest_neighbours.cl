#define NEIGHBOURS 8

kernel void nearest_neighbours(global float *radius, global const float2 *queries, global const float2 *points, int count,
                               int n) {
  int i = get_global_id(0);
  if (i >= n)
    return;
  float best[NEIGHBOURS];
  for (int k = 0; k < NEIGHBOURS; k++)
    best[k] = INFINITY;
  for (int j = 0; j < count; j++) {
    float2 d = points[j] - queries[i];
    float square = d.x * d.x + d.y * d.y;
    if (square >= best[NEIGHBOURS - 1])
      continue;
    int k = NEIGHBOURS - 1;
    for (; k > 0 && best[k - 1] > square; k--)
      best[k] = best[k - 1];
    best[k] = square;
  }
  radius[i] = sqrt(best[NEIGHBOURS - 1]);
}
