// Times a loop of bench/code.py by the CPU time of this thread, which other processes disturb less.
#include <stdint.h>
#include <time.h>

typedef void Loop(uint64_t count, void *result, void *a, void *b, void *c);

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return time.tv_sec * 1e9 + time.tv_nsec;
}

// The nanoseconds that one of `repeats` runs takes, after one that warms the caches.
double time_loop(Loop *loop, uint64_t repeats, uint64_t count, void *result, void *a, void *b, void *c) {
  loop(count, result, a, b, c);
  double start = now();
  for (uint64_t i = 0; i < repeats; i++) loop(count, result, a, b, c);
  return (now() - start) / repeats;
}
