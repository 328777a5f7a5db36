kernel void haversine(global double *distance, global const double *latitude, global const double *longitude,
                      double from_latitude, double from_longitude, int n) {
  int i = get_global_id(0);
  if (i < n) {
    double north = sin(0.5 * (latitude[i] - from_latitude));
    double east = sin(0.5 * (longitude[i] - from_longitude));
    double a = north * north + cos(latitude[i]) * cos(from_latitude) * east * east;
    distance[i] = 2 * 6371.0 * atan2(sqrt(a), sqrt(1 - a));
  }
}
