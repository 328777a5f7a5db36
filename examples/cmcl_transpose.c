// Runs cmcl_transpose.clcpp one group at a time, with a POSIX thread for each thread, and checks it.
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>

enum { SIDE = 8, THREADS = 4, GROUPS = 16, TILES = GROUPS * THREADS };

// The whole runtime.
static _Thread_local uint32_t thread;
static uint32_t group;
static pthread_barrier_t barrier;

uint32_t __cmcl_local_id(uint32_t dimension) { return dimension == 0 ? thread : 0; }
uint32_t __cmcl_local_size(uint32_t dimension) { return dimension == 0 ? THREADS : 1; }
uint32_t __cmcl_group_id(uint32_t dimension) { return dimension == 0 ? group : 0; }
void __cmcl_barrier(void) { pthread_barrier_wait(&barrier); }

void transpose(void *tiles, uint32_t *bit_counts);

static _Alignas(256) uint32_t tiles[TILES][SIDE][SIDE];
static uint32_t bit_counts[GROUPS];

static void *run_thread(void *index) {
  thread = (uintptr_t)index;
  transpose(tiles, bit_counts);
  return NULL;
}

static uint32_t input(uint32_t tile, uint32_t row, uint32_t column) {
  return ((tile * SIDE + row) * SIDE + column) * 2654435761u;
}

int main(void) {
  uint32_t expected_counts[GROUPS] = {0};
  for (int tile = 0; tile < TILES; tile++)
    for (int i = 0; i < SIDE * SIDE; i++) {
      tiles[tile][i / SIDE][i % SIDE] = input(tile, i / SIDE, i % SIDE);
      expected_counts[tile / THREADS] += __builtin_popcount(input(tile, i / SIDE, i % SIDE));
    }

  pthread_barrier_init(&barrier, NULL, THREADS);
  for (group = 0; group < GROUPS; group++) {
    pthread_t threads[THREADS];
    for (uintptr_t i = 0; i < THREADS; i++)
      if (pthread_create(&threads[i], NULL, run_thread, (void *)i) != 0)
        return 2;
    for (int i = 0; i < THREADS; i++)
      pthread_join(threads[i], NULL);
  }

  int elements = 0, counts = 0, total = TILES * SIDE * SIDE;
  for (int tile = 0; tile < TILES; tile++)
    for (int i = 0; i < SIDE * SIDE; i++)
      elements += tiles[tile][i / SIDE][i % SIDE] == input(tile, i % SIDE, i / SIDE);
  for (int i = 0; i < GROUPS; i++)
    counts += bit_counts[i] == expected_counts[i];
  printf("%d of %d elements and %d of %d counts are right\n", elements, total, counts, GROUPS);
  return elements != total || counts != GROUPS;
}
