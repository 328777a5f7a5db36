typedef struct {
  float x, y, z, radius;
} Sphere;

typedef struct {
  float3 origin, direction;
} Ray;

bool intersect(const Ray *ray, Sphere sphere, float *t) {
  float3 to_centre = (float3)(sphere.x, sphere.y, sphere.z + 4) - ray->origin;
  float along = dot(to_centre, ray->direction), radius = 0.3f * sphere.radius;
  float discriminant = along * along - dot(to_centre, to_centre) + radius * radius;
  if (discriminant < 0)
    return false;
  *t = along - sqrt(discriminant);
  return *t > 1e-3f;
}

kernel void ray_spheres(global float *picture, global const Sphere *spheres, int count, int width, int height) {
  int x = get_global_id(0), y = get_global_id(1);
  if (x >= width || y >= height)
    return;
  Ray ray = {(float3)(0), normalize((float3)((float)x / width - 0.5f, (float)y / height - 0.5f, 1.5f))};
  float nearest = INFINITY, t;
  int hit = -1;
  for (int s = 0; s < count; s++)
    if (intersect(&ray, spheres[s], &t) && t < nearest) {
      nearest = t;
      hit = s;
    }
  float shade = 0.1f;
  if (hit >= 0) {
    float3 point = ray.direction * nearest, light = (float3)(0.48f, 0.6f, -0.64f);
    float3 normal = normalize(point - (float3)(spheres[hit].x, spheres[hit].y, spheres[hit].z + 4));
    Ray shadow = {point + 0.01f * normal, light};
    shade = 0.2f + fmax(dot(normal, light), 0.0f);
    for (int s = 0; s < count; s++)
      if (intersect(&shadow, spheres[s], &t)) {
        shade = 0.2f;
        break;
      }
  }
  picture[y * width + x] = shade;
}
