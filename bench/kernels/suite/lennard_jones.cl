kernel void lennard_jones(global float4 *forces, global const float4 *atoms, global const int *neighbours, int count,
                          float cutoff, int n) {
  int i = get_global_id(0);
  if (i >= n)
    return;
  float4 self = atoms[i], force = 0;
  for (int k = 0; k < count; k++) {
    float4 other = atoms[neighbours[k * n + i]];
    float dx = self.x - other.x, dy = self.y - other.y, dz = self.z - other.z;
    float square = dx * dx + dy * dy + dz * dz;
    if (square < cutoff) {
      float inverse = 1.0f / (square + 1.0f), sixth = inverse * inverse * inverse;
      float strength = inverse * sixth * (1.5f * sixth - 2.0f);
      force.x += dx * strength;
      force.y += dy * strength;
      force.z += dz * strength;
    }
  }
  forces[i] = force;
}
