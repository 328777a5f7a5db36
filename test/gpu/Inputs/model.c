// A GPU on the CPU: each of the targets' intrinsics as a function, and each work-item as a coroutine.
// A wave runs on until it must wait for another, so a missing barrier shows.

#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>

typedef void kernel(void *out, const void *in);

// model.py fills this in.
struct {
  uint32_t grid[3], group[3], lanes;
  void *packet, *hidden;
  void (*print)(const char *format, const void *operands);
} launch;

enum state { RUNNING, AT_WAVE, AT_BARRIER, DONE };
static struct item {
  ucontext_t context;
  enum state state;
  uint32_t id[3], word;
  char stack[1 << 16];
} items[1024], *current;
static uint32_t group_id[3], group_count[3], item_count;
static ucontext_t scheduler;
static kernel *entry;
static void *arguments[2];

static void require(int holds, const char *rule) {
  if (!holds) {
    fprintf(stderr, "the model: %s\n", rule);
    exit(1);
  }
}

static uint32_t min(uint32_t a, uint32_t b) { return a < b ? a : b; }
static uint32_t lane(void) { return (current - items) % launch.lanes; }
static struct item *wave(void) { return current - lane(); }
static uint32_t wave_size(void) { return min(launch.lanes, item_count - (wave() - items)); }

static void wait(enum state state) {
  current->state = state;
  swapcontext(&current->context, &scheduler);
}

static void start(void) {
  entry(arguments[0], arguments[1]);
  wait(DONE);
}

// Returns where all of its work-items have stopped.
static enum state run_wave(uint32_t first) {
  uint32_t end = min(first + launch.lanes, item_count);
  do {
    for (uint32_t index = end; index-- > first;) {
      current = &items[index];
      swapcontext(&scheduler, &current->context);
    }
    for (uint32_t index = first; index < end; index++)
      require(items[index].state == items[first].state, "a wave has diverged");
  } while (items[first].state == AT_WAVE);
  return items[first].state;
}

static void run_group(void) {
  uint32_t size[3];
  for (int axis = 0; axis < 3; axis++)
    size[axis] = min(launch.group[axis], launch.grid[axis] - group_id[axis] * launch.group[axis]);
  item_count = size[0] * size[1] * size[2];
  for (uint32_t index = 0; index < item_count; index++) {
    struct item *item = &items[index];
    memcpy(item->id, (uint32_t[]){index % size[0], index / size[0] % size[1], index / size[0] / size[1]}, 12);
    getcontext(&item->context);
    item->context.uc_stack = (stack_t){.ss_sp = item->stack, .ss_size = sizeof item->stack};
    makecontext(&item->context, start, 0);
  }
  uint32_t waves = (item_count + launch.lanes - 1) / launch.lanes, done = 0;
  while (!done) {
    for (uint32_t first = rand() % waves, step = 0; step < waves; step++)
      done += run_wave((first + step) % waves * launch.lanes) == DONE;
    require(done == 0 || done == waves, "only some waves reach a barrier");
  }
}

void run(kernel *function, void *out, void *in) {
  entry = function, arguments[0] = out, arguments[1] = in;
  for (int axis = 0; axis < 3; axis++)
    group_count[axis] = (launch.grid[axis] + launch.group[axis] - 1) / launch.group[axis];
  for (group_id[2] = 0; group_id[2] < group_count[2]; group_id[2]++)
    for (group_id[1] = 0; group_id[1] < group_count[1]; group_id[1]++)
      for (group_id[0] = 0; group_id[0] < group_count[0]; group_id[0]++)
        run_group();
}

static uint32_t read_lane(uint32_t word, uint32_t source) {
  current->word = word;
  wait(AT_WAVE);
  word = source < wave_size() ? wave()[source].word : 0xdeadbeef;
  wait(AT_WAVE);
  return word;
}

#define AXES(name, values)                                                                                     \
  uint32_t name##_x(void) { return values[0]; }                                                                \
  uint32_t name##_y(void) { return values[1]; }                                                                \
  uint32_t name##_z(void) { return values[2]; }

AXES(amdgcn_workitem_id, current->id)
AXES(amdgcn_workgroup_id, group_id)
void *amdgcn_dispatch_ptr(void) { return launch.packet; }
void *amdgcn_implicitarg_ptr(void) { return launch.hidden; }
uint32_t amdgcn_wavefrontsize(void) { return launch.lanes; }
void amdgcn_s_barrier(void) { wait(AT_BARRIER); }
void amdgcn_wave_barrier(void) { wait(AT_WAVE); }
// The optimiser joins the words of a wider number.
#define READ_LANE(name, type)                                                                                  \
  type amdgcn_##name(type value, uint32_t source) {                                                            \
    for (uint32_t *word = (uint32_t *)&value; word < (uint32_t *)(&value + 1); word++)                         \
      *word = read_lane(*word, source % launch.lanes);                                                         \
    return value;                                                                                              \
  }
READ_LANE(readlane, uint32_t)
READ_LANE(readlane_i64, uint64_t)
READ_LANE(readlane_f32, float)
READ_LANE(readlane_f64, double)
// Some GPUs reach only within 32 lanes.
uint32_t amdgcn_ds_bpermute(uint32_t address, uint32_t word) {
  return read_lane(word, (lane() & 32) | (address / 4 & 31));
}
uint32_t amdgcn_ds_swizzle(uint32_t word, uint32_t pattern) {
  require(pattern < 0x8000, "only the swizzle by masks is modelled");
  return read_lane(word, (lane() & 32) | (((lane() & pattern) | pattern >> 5) ^ pattern >> 10) & 31);
}

AXES(nvvm_read_ptx_sreg_tid, current->id)
AXES(nvvm_read_ptx_sreg_ntid, launch.group)
AXES(nvvm_read_ptx_sreg_ctaid, group_id)
AXES(nvvm_read_ptx_sreg_nctaid, group_count)
static void check_members(uint32_t mask) { require(mask == (1ull << wave_size()) - 1, "a mask is not its warp"); }
void nvvm_bar_sync(void) { wait(AT_BARRIER); }
void nvvm_barrier_cta_sync_aligned_all(void) { wait(AT_BARRIER); }
void nvvm_bar_warp_sync(uint32_t mask) { check_members(mask), wait(AT_WAVE); }
float nvvm_lg2_approx_f(float x) { return log2f(x); }
float nvvm_ex2_approx_f(float x) { return exp2f(x); }
float nvvm_ex2_approx_f32(float x) { return exp2f(x); }
void nvvm_membar_cta(void) {}
void nvvm_membar_gl(void) {}
void nvvm_membar_sys(void) {}
uint32_t nvvm_shfl_idx(uint32_t word, uint32_t source, uint32_t last) {
  return read_lane(word, source % 32 <= last ? source % 32 : lane());
}
uint32_t nvvm_shfl_sync_idx(uint32_t mask, uint32_t word, uint32_t source, uint32_t last) {
  return check_members(mask), nvvm_shfl_idx(word, source, last);
}
#define ATOMIC(name, builtin)                                                                                  \
  uint32_t nvvm_atomic_##name##_gen_i_sys(uint32_t *object, uint32_t operand) {                                \
    return builtin(object, operand, __ATOMIC_RELAXED);                                                         \
  }
ATOMIC(add, __atomic_fetch_add)
ATOMIC(and, __atomic_fetch_and)
ATOMIC(or, __atomic_fetch_or)
ATOMIC(xor, __atomic_fetch_xor)
ATOMIC(exch, __atomic_exchange_n)
uint32_t nvvm_atomic_cas_gen_i_sys(uint32_t *object, uint32_t expected, uint32_t new) {
  return __sync_val_compare_and_swap(object, expected, new);
}
int model_vprintf(const char *format, const void *operands) { return launch.print(format, operands), 1; }
