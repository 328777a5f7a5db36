float scene_distance(float3 p) {
  float torus = length((float2)(length(p.xy) - 0.8f, p.z - 3)) - 0.25f;
  float box = length(fmax(fabs(p - (float3)(0, 0, 3.5f)) - 0.3f, 0.0f)) - 0.05f;
  return fmin(fmin(torus, box), p.y + 1.2f);
}

kernel void ray_march(global float *depth, int width, int height) {
  int x = get_global_id(0), y = get_global_id(1);
  if (x >= width || y >= height)
    return;
  float3 direction = normalize((float3)((float)x / width - 0.5f, (float)y / height - 0.5f, 1));
  float t = 0;
  for (int step = 0; step < 64; step++) {
    float d = scene_distance(direction * t);
    if (d < 1e-3f || t > 20)
      break;
    t += d;
  }
  depth[y * width + x] = fmin(t, 20);
}
