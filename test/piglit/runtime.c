// The least runtime that a kernel needs. The work-items of a group are coroutines, which take turns
// at each barrier.
#include <stdbool.h>
#include <stdlib.h>
#include <ucontext.h>

#define BUILTIN __attribute__((overloadable))

enum { STACK_SIZE = 1 << 20 };

typedef struct {
  size_t dimensions, global_size[3], local_size[3], global_offset[3];
} Range;

typedef struct {
  ucontext_t context;
  size_t id[3];
  char *stack;
  bool is_done;
} Item;

static Range range;
static size_t group[3];
static Item *item;
static ucontext_t scheduler;
static void (*kernel)(void **);
static void **arguments;

BUILTIN unsigned get_work_dim(void) { return range.dimensions; }
BUILTIN size_t get_global_size(unsigned axis) { return axis < 3 ? range.global_size[axis] : 1; }
BUILTIN size_t get_enqueued_local_size(unsigned axis) { return axis < 3 ? range.local_size[axis] : 1; }
BUILTIN size_t get_global_offset(unsigned axis) { return axis < 3 ? range.global_offset[axis] : 0; }
BUILTIN size_t get_group_id(unsigned axis) { return axis < 3 ? group[axis] : 0; }
BUILTIN size_t get_local_id(unsigned axis) { return axis < 3 ? item->id[axis] : 0; }
BUILTIN size_t get_num_groups(unsigned axis) {
  return (get_global_size(axis) - 1) / get_enqueued_local_size(axis) + 1;
}
BUILTIN size_t get_local_size(unsigned axis) {
  size_t whole = get_enqueued_local_size(axis), left = get_global_size(axis) - get_group_id(axis) * whole;
  return left < whole ? left : whole;
}
BUILTIN size_t get_global_id(unsigned axis) {
  return get_global_offset(axis) + get_group_id(axis) * get_enqueued_local_size(axis) + get_local_id(axis);
}
BUILTIN size_t get_local_linear_id(void) {
  return (get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) + get_local_id(0);
}
BUILTIN size_t get_global_linear_id(void) {
  size_t linear = 0;
  for (unsigned axis = 3; axis--;)
    linear = linear * get_global_size(axis) + get_global_id(axis) - get_global_offset(axis);
  return linear;
}
BUILTIN void barrier(unsigned flags) { swapcontext(&item->context, &scheduler); }

static void run_item(void) {
  kernel(arguments);
  item->is_done = true;
}

static void split(size_t linear, const size_t extent[3], size_t id[3]) {
  for (int axis = 0; axis < 3; linear /= extent[axis++])
    id[axis] = linear % extent[axis];
}

static void run_group(Item *items) {
  size_t size[3] = {get_local_size(0), get_local_size(1), get_local_size(2)};
  size_t count = size[0] * size[1] * size[2];
  for (item = items; item < items + count; item++) {
    split(item - items, size, item->id);
    getcontext(&item->context);
    item->context.uc_stack = (stack_t){.ss_sp = item->stack, .ss_size = STACK_SIZE};
    item->context.uc_link = &scheduler;
    item->is_done = false;
    makecontext(&item->context, run_item, 0);
  }
  for (size_t running = count; running;)
    for (item = items; item < items + count; item++)
      if (!item->is_done) {
        swapcontext(&scheduler, &item->context);
        running -= item->is_done;
      }
}

void enqueue(void (*entry)(void **), void **entry_arguments, const Range *over) {
  kernel = entry, arguments = entry_arguments, range = *over;
  size_t count = range.local_size[0] * range.local_size[1] * range.local_size[2];
  size_t groups[3] = {get_num_groups(0), get_num_groups(1), get_num_groups(2)};
  Item *items = calloc(count, sizeof *items);
  for (size_t index = 0; index < count; index++)
    items[index].stack = malloc(STACK_SIZE);
  for (size_t index = 0; index < groups[0] * groups[1] * groups[2]; index++) {
    split(index, groups, group);
    run_group(items);
  }
  for (size_t index = 0; index < count; index++)
    free(items[index].stack);
  free(items);
}
