kernel void kmeans(global int *membership, global const float *features, global const float *centres, int clusters,
                   int dimensions, int n) {
  int i = get_global_id(0);
  if (i >= n)
    return;
  float least = FLT_MAX;
  int nearest = 0;
  for (int c = 0; c < clusters; c++) {
    float sum = 0;
    for (int d = 0; d < dimensions; d++) {
      float difference = features[d * n + i] - centres[c * dimensions + d];
      sum += difference * difference;
    }
    if (sum < least) {
      least = sum;
      nearest = c;
    }
  }
  membership[i] = nearest;
}
