// Runs the kernel `test` as one work-group of 2 x 2 x 2 real threads, and reports a failed `EXPECT`.
#include <pthread.h>
#include <stdio.h>

#define BUILTIN __attribute__((overloadable))

enum { ITEMS = 8 };

static pthread_barrier_t meeting;
static _Thread_local size_t item;
static _Alignas(128) char memory[1 << 16];

BUILTIN size_t get_local_id(unsigned axis) { return item >> axis & 1; }
BUILTIN size_t get_local_size(unsigned axis) { return 2; }
BUILTIN void barrier(unsigned flags) { pthread_barrier_wait(&meeting); }

void test(void *memory, int item, int *failed_line);

static int failed_lines[ITEMS];

static void *run(void *index) {
  item = (size_t)index;
  test(memory, item, &failed_lines[item]);
  return NULL;
}

int main(void) {
  pthread_t threads[ITEMS];
  pthread_barrier_init(&meeting, NULL, ITEMS);
  for (size_t index = 0; index < ITEMS; index++)
    pthread_create(&threads[index], NULL, run, (void *)index);
  for (size_t index = 0; index < ITEMS; index++)
    pthread_join(threads[index], NULL);
  for (size_t index = 0; index < ITEMS; index++)
    if (failed_lines[index])
      return printf("work-item %zu failed the check on line %d\n", index, failed_lines[index]), 1;
}
