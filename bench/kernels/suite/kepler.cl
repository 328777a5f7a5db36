kernel void kepler(global double *anomaly, global const double *mean, global const double *eccentricity, int n) {
  int i = get_global_id(0);
  if (i >= n)
    return;
  double m = mean[i], e = eccentricity[i], x = m;
  for (int step = 0; step < 30; step++) {
    double change = (x - e * sin(x) - m) / (1 - e * cos(x));
    x -= change;
    if (fabs(change) < 1e-12)
      break;
  }
  anomaly[i] = x;
}
