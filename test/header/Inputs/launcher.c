// Tests the launcher alone: the work-group functions here only record their calls.
#define _POSIX_C_SOURCE 200809L
#include <stdlib.h>

static int allocations, may_allocate = 1;
static void *counted_malloc(size_t size) {
  allocations++;
  return may_allocate ? malloc(size) : NULL;
}
#define malloc counted_malloc
#include "kernels.h"

#include <assert.h>
#include <sched.h>
#include <string.h>

enum { MAX_GROUPS = 5000, MAX_THREADS = 8 };
static size_t scratch_bytes, groups_run;
static unsigned char runs[MAX_GROUPS];
static void *scratch_of_thread[MAX_THREADS];
// If set, group 0 lasts until this many groups have run.
static size_t outlasted_groups;

static size_t scratch_size(void *const *args, const ocl_range *range) {
  assert(range && *(const int32_t *)args[0] == 42);
  return scratch_bytes;
}

static void record(void *const *args, const ocl_range *range, size_t first, size_t count, void *scratch) {
  assert(range && *(const int32_t *)args[0] == 42 && (uintptr_t)scratch % 128 == 0);
  int thread = 0;
#ifdef _OPENMP
  thread = omp_get_thread_num();
#endif
  scratch_of_thread[thread] = scratch;
  if (scratch_bytes) memset(scratch, thread, scratch_bytes);
  for (size_t group = first; group - first < count && group < MAX_GROUPS; group++) runs[group]++;
  while (first == 0 && __atomic_load_n(&groups_run, __ATOMIC_RELAXED) < outlasted_groups) sched_yield();
  __atomic_fetch_add(&groups_run, count, __ATOMIC_RELAXED);
}

#define RECORDED(name) \
  size_t name##_scratch_size(void *const *args, const ocl_range *range) { return scratch_size(args, range); } \
  void name##_workgroups(void *const *args, const ocl_range *range, size_t first, size_t count, void *scratch) { \
    record(args, range, first, count, scratch); \
  }
RECORDED(any_size)
RECORDED(uniform)
RECORDED(ragged)

typedef int launcher(const ocl_range *, int32_t);

static void expect(launcher *launch, const ocl_range *range, int status, size_t groups) {
  groups_run = 0;
  memset(runs, 0, sizeof runs);
  memset(scratch_of_thread, 0, sizeof scratch_of_thread);
  assert(launch(range, 42) == status && groups_run == groups);
  for (size_t group = 0; group < MAX_GROUPS; group++) assert(runs[group] == (group < groups));
  for (int i = 0; i < MAX_THREADS; i++)
    for (int j = 0; j < i; j++) {
      uintptr_t a = (uintptr_t)scratch_of_thread[i], b = (uintptr_t)scratch_of_thread[j];
      assert(!a || !b || (a < b ? b - a : a - b) >= scratch_bytes);
    }
}

static void check_ranges(void) {
  const size_t half = (size_t)1 << 4 * sizeof(size_t);
  const struct {
    launcher *launch;
    ocl_range range;
    int status;
    size_t groups;
  } cases[] = {
      {any_size_launch, {0, {0, 0, 0}, {1, 1, 1}, {1, 1, 1}}, OCL_INVALID_WORK_DIMENSION, 0},
      {any_size_launch, {4, {0, 0, 0}, {1, 1, 1}, {1, 1, 1}}, OCL_INVALID_WORK_DIMENSION, 0},
      {any_size_launch, {2, {0, 0, 0}, {8, 8, 1}, {8, 0, 1}}, OCL_INVALID_WORK_GROUP_SIZE, 0},
      {any_size_launch, {1, {0, 0, 0}, {8, 2, 1}, {8, 1, 1}}, OCL_INVALID_GLOBAL_WORK_SIZE, 0},
      {any_size_launch, {1, {0, 0, 0}, {8, 0, 0}, {8, 1, 1}}, OCL_INVALID_GLOBAL_WORK_SIZE, 0},
      {any_size_launch, {2, {0, 0, 0}, {8, 1, 1}, {8, 1, 2}}, OCL_INVALID_WORK_GROUP_SIZE, 0},
      {any_size_launch, {2, {0, 0, 1}, {8, 1, 1}, {8, 1, 1}}, OCL_INVALID_GLOBAL_OFFSET, 0},
      {any_size_launch, {1, {SIZE_MAX - 7, 0, 0}, {8, 1, 1}, {8, 1, 1}}, OCL_INVALID_GLOBAL_OFFSET, 0},
      {any_size_launch, {1, {SIZE_MAX - 8, 0, 0}, {8, 1, 1}, {8, 1, 1}}, OCL_SUCCESS, 1},
      {any_size_launch, {2, {0, 0, 0}, {half, half, 1}, {1, 1, 1}}, OCL_INVALID_GLOBAL_WORK_SIZE, 0},
      {any_size_launch, {1, {0, 0, 0}, {SIZE_MAX, 1, 1}, {1, 1, 1}}, OCL_SUCCESS, SIZE_MAX},
      {any_size_launch, {1, {0, 0, 0}, {SIZE_MAX, 1, 1}, {2, 1, 1}}, OCL_SUCCESS, SIZE_MAX / 2 + 1},
      {any_size_launch, {3, {0, 0, 0}, {half, half, 0}, {1, 1, 1}}, OCL_SUCCESS, 0},
      {any_size_launch, {1, {0, 0, 0}, {0, 1, 1}, {0, 1, 1}}, OCL_INVALID_WORK_GROUP_SIZE, 0},
      {any_size_launch, {2, {0, 0, 0}, {256, 256, 1}, {256, 256, 1}}, OCL_SUCCESS, 1},
      {any_size_launch, {2, {0, 0, 0}, {256, 257, 1}, {256, 257, 1}}, OCL_INVALID_WORK_GROUP_SIZE, 0},
      {any_size_launch, {2, {0, 0, 0}, {1, 1, 1}, {2, SIZE_MAX / 2 + 1, 1}}, OCL_INVALID_WORK_GROUP_SIZE, 0},
      {any_size_launch, {3, {1, 2, 3}, {9, 3, 11}, {4, 8, 2}}, OCL_SUCCESS, 3 * 1 * 6},
      {uniform_launch, {2, {0, 0, 0}, {8, 6, 1}, {4, 2, 1}}, OCL_SUCCESS, 6},
      {uniform_launch, {2, {0, 0, 0}, {8, 8, 1}, {2, 4, 1}}, OCL_INVALID_WORK_GROUP_SIZE, 0},
      {uniform_launch, {1, {0, 0, 0}, {8, 1, 1}, {4, 1, 1}}, OCL_INVALID_WORK_GROUP_SIZE, 0},
      {uniform_launch, {2, {0, 0, 0}, {8, 5, 1}, {4, 2, 1}}, OCL_INVALID_WORK_GROUP_SIZE, 0},
      {ragged_launch, {2, {0, 0, 0}, {8, 5, 1}, {4, 2, 1}}, OCL_SUCCESS, 6},
      {ragged_launch, {2, {0, 0, 0}, {8, 5, 1}, {4, 1, 1}}, OCL_INVALID_WORK_GROUP_SIZE, 0},
  };
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
    expect(cases[i].launch, &cases[i].range, cases[i].status, cases[i].groups);
  expect(any_size_launch, NULL, OCL_INVALID_VALUE, 0);
  assert(allocations == 0);
}

static void expect_groups(size_t groups, int status) {
  ocl_range range = {1, {0, 0, 0}, {groups, 1, 1}, {1, 1, 1}};
  expect(any_size_launch, &range, status, status == OCL_SUCCESS ? groups : 0);
}

static void check_scratch(void) {
  for (size_t groups = 1; groups < MAX_GROUPS; groups += 1 + groups / 3) {
    scratch_bytes = 1 + groups * 37 % 300;
    expect_groups(groups, OCL_SUCCESS);
  }
  may_allocate = 0;
  expect_groups(100, OCL_OUT_OF_HOST_MEMORY);
  // These would wrap around to a small allocation.
  may_allocate = 1;
  const size_t too_large[] = {SIZE_MAX, SIZE_MAX - 127, SIZE_MAX / 2 + 1};
  for (int i = 0; i < 3; i++) {
    scratch_bytes = too_large[i];
    expect_groups(100, OCL_OUT_OF_HOST_MEMORY);
  }
  scratch_bytes = 200;
}

int main(void) {
#ifdef _OPENMP
  omp_set_dynamic(0);
  omp_set_num_threads(4);
#endif
  check_ranges();
  check_scratch();
#ifdef _OPENMP
  // A team that is smaller than was asked for still runs everything.
  omp_set_max_active_levels(1);
#pragma omp parallel
#pragma omp single
  expect_groups(1000, OCL_SUCCESS);
  // While one thread is held up, the others take its share. Otherwise this never ends.
  outlasted_groups = 950;
  expect_groups(1000, OCL_SUCCESS);
#endif
  return 0;
}
