// Runs black_scholes.cl one work-item at a time, and checks it against double precision.
#include <math.h>
#include <stddef.h>
#include <stdio.h>

enum { OPTIONS = 1 << 16, LANES = 4 };
static const float RATE = 0.02f, VOLATILITY = 0.3f;
static const double TOLERANCE = 1e-4;

// The whole runtime. PoCL's library has a get_global_id of its own, which reads these variables.
size_t _global_offset_x, _global_offset_y, _global_offset_z, _group_id_x, _group_id_y, _group_id_z;
size_t _local_id_x, _local_id_y, _local_id_z, _local_size_x = 1, _local_size_y = 1, _local_size_z = 1;

__attribute__((overloadable)) size_t get_global_id(unsigned dimension) { return dimension == 0 ? _group_id_x : 0; }

void black_scholes(const float *spot, const float *strike, const float *years, float rate, float volatility,
                   float *call, float *put);

static _Alignas(16) float spot[OPTIONS], strike[OPTIONS], years[OPTIONS], call[OPTIONS], put[OPTIONS];

static double normal_cdf(double x) { return erfc(-x / sqrt(2)) / 2; }

int main(void) {
  for (int i = 0; i < OPTIONS; i++) {
    spot[i] = 50 + i % 53;
    strike[i] = 45 + i % 61;
    years[i] = 0.25f * (1 + i % 19);
  }
  for (_group_id_x = 0; _group_id_x < OPTIONS / LANES; _group_id_x++)
    black_scholes(spot, strike, years, RATE, VOLATILITY, call, put);

  int wrong = 0;
  for (int i = 0; i < OPTIONS; i++) {
    double spread = VOLATILITY * sqrt(years[i]), discounted = strike[i] * exp(-(double)RATE * years[i]);
    double d1 = log(spot[i] / discounted) / spread + spread / 2;
    double exact_call = spot[i] * normal_cdf(d1) - discounted * normal_cdf(d1 - spread);
    double exact_put = exact_call + discounted - spot[i];
    wrong += !(fabs(call[i] - exact_call) <= TOLERANCE && fabs(put[i] - exact_put) <= TOLERANCE);
  }
  printf("spot %g, strike %g, %g years: call %.4f, put %.4f\n", spot[0], strike[0], years[0], call[0], put[0]);
  printf("%d of %d options are within %g of the exact prices\n", OPTIONS - wrong, OPTIONS, TOLERANCE);
  return wrong != 0;
}
