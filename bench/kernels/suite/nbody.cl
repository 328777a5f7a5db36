kernel void nbody(global float4 *acceleration, global const float4 *bodies, float softening, int n) {
  int i = get_global_id(0);
  if (i >= n)
    return;
  float4 self = bodies[i], sum = 0;
  for (int j = 0; j < n; j++) {
    float4 other = bodies[j], d = other - self;
    d.w = 0;
    float inverse = rsqrt(d.x * d.x + d.y * d.y + d.z * d.z + softening);
    sum += other.w * inverse * inverse * inverse * d;
  }
  acceleration[i] = sum;
}
