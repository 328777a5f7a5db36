#include "launch.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { SCRATCH_ALIGNMENT = 128, GUARD_BYTE = 0x5a };

typedef struct {
  Workgroups *workgroups;
  void *const *args;
  const ocl_range *range;
  size_t scratch_size, first, count;
  unsigned junk;
} Call;

static size_t round_up(size_t size, size_t unit) { return (size + unit - 1) / unit * unit; }

void *map_fenced(size_t size, bool is_at_end) {
  size_t page = getpagesize(), mapped = round_up(size, page);
  char *fence = mmap(NULL, mapped + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  // QEMU refuses to protect no bytes.
  if (fence == MAP_FAILED || (mapped && mprotect(fence + page, mapped, PROT_READ | PROT_WRITE))) {
    perror("cannot map memory");
    abort();
  }
  return fence + page + (is_at_end ? mapped - size : 0);
}

static void *make_call(void *pointer) {
  Call *call = pointer;
  size_t size = call->scratch_size, padded = round_up(size, SCRATCH_ALIGNMENT);
  unsigned char *scratch = map_fenced(padded, true);
  for (size_t at = 0; at < size; at++)
    scratch[at] = (call->junk = call->junk * 1664525 + 1013904223) >> 24;
  memset(scratch + size, GUARD_BYTE, padded - size);

  call->workgroups(call->args, call->range, call->first, call->count, scratch);

  for (size_t at = size; at < padded; at++)
    if (scratch[at] != GUARD_BYTE) {
      fprintf(stderr, "byte %zu of a scratch block of %zu was written\n", at, size);
      abort();
    }
  return NULL;
}

void launch(ScratchSize *scratch_size, Workgroups *workgroups, void *const *args, const ocl_range *range,
            unsigned seed) {
  size_t groups = 1;
  for (int axis = 0; axis < 3; axis++)
    groups *= round_up(range->global_size[axis], range->local_size[axis]) / range->local_size[axis];
  size_t low = rand_r(&seed) % (groups + 1), high = low + rand_r(&seed) % (groups - low + 1);

  // The third call is always for no groups, and the others may be.
  size_t cuts[] = {0, low, high, high, groups}, size = scratch_size(args, range);
  Call calls[4];
  for (int index = 0; index < 4; index++) {
    size_t count = cuts[index + 1] - cuts[index];
    calls[index] = (Call){workgroups, args, range, size, cuts[index], count, rand_r(&seed)};
  }
  pthread_t other;
  if (pthread_create(&other, NULL, make_call, &calls[0]))
    abort();
  for (int index = 3; index > 0; index--)
    make_call(&calls[index]);
  pthread_join(other, NULL);
}
