// Prices European options with the Black-Scholes formula, four to a work-item.

static float4 normal_cdf(float4 x) { return clamp(mad(erf(x * M_SQRT1_2_F), (float4)0.5f, (float4)0.5f), 0.0f, 1.0f); }

kernel void black_scholes(global const float4 *spot, global const float4 *strike, global const float4 *years,
                          float rate, float volatility, global float4 *call, global float4 *put) {
  size_t i = get_global_id(0);
  float4 spread = volatility * sqrt(years[i]);
  float4 d1 = (log(spot[i] / strike[i]) + (rate + 0.5f * pow(volatility, 2.0f)) * years[i]) / spread;
  float4 d2 = d1 - spread;
  float4 discounted = strike[i] * exp(-rate * years[i]);
  call[i] = max(spot[i] * normal_cdf(d1) - discounted * normal_cdf(d2), 0.0f);
  put[i] = max(discounted * normal_cdf(-d2) - spot[i] * normal_cdf(-d1), 0.0f);
}
