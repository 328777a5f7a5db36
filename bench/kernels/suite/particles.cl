typedef struct {
  float position[3], velocity[3], mass, age;
} Particle;

kernel void particles(global Particle *next, global const Particle *now, float dt, int n) {
  int i = get_global_id(0);
  if (i >= n)
    return;
  Particle p = now[i];
  p.velocity[1] -= 9.81f * dt;
  for (int axis = 0; axis < 3; axis++) {
    p.velocity[axis] *= 1 - 0.1f * dt / (1 + p.mass * p.mass);
    p.position[axis] += p.velocity[axis] * dt;
    if (fabs(p.position[axis]) > 0.9f) {
      p.position[axis] = copysign(0.9f, p.position[axis]);
      p.velocity[axis] *= -0.8f;
    }
  }
  p.age += dt;
  next[i] = p;
}
