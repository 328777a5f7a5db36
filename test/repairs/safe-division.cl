// Where the divisor is known to be safe, the instructions are those without the plugin, but for moves and counting.
// RUN: code() { "$@" -O2 -S %s -o - | grep -oP '^\t[a-z]+' | grep -Ev '^.(mov|lea|inc)'; }; diff <(code clang) <(code %clang)

int by_constant(int n) { return n / 7; }
int4 by_constants(int4 n) { return n % (int4)(3, 5, -7, 9); }
uint by_odd(uint n, uint d) { return n / (d | 1); }
int by_small(int n, uchar d) { return n / (d + 1); }
uint by_power(uint n, uint shift) { return n % (1u << shift); }
uint after_test(uint n, uint d) { return d == 0 ? 0 : n / d; }
int if_positive(int n, int d) { return d > 0 ? n / d : n; }
int if_nonzero(uchar n, uchar d) { return d ? n / d : 0; }
uint by_larger(uint n, uint d) { return n / (d > 4 ? d : 4); }
int by_local_size(int n) { return n % (int)get_local_size(0); }
size_t by_groups(size_t n) { return n / get_num_groups(0); }

static int ratio(int n, int d) { return n / d; }
int after_inlining(int n) { return ratio(n, 10); }

int by_counter(int n, int count) {
  int sum = 0;
#pragma nounroll
  for (int i = 1; i < count; i++)
    sum += n / i;
  return sum;
}
