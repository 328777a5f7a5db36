// usage: driver REFERENCE.so TESTED.so < LAUNCHES
// Runs each launch as work-items on coroutines and through the work-group functions, and prints a line,
// starting with the kernel's name, for each whose outputs differ.
//
// A launch is a line: the kernel, a seed, the fields of `ocl_range`, and the number of parameters. Then for
// each parameter come its name, kind, contents and amount, as in `Parameter` below.
#include <dlfcn.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../launch.h"
#include "reference.c"

enum { MOST_PARAMETERS = 32, SECONDS_ALLOWED = 60, LARGEST_FILLED = 1 << 24, FILLED_END = 1 << 16 };

typedef struct {
  char name[32];
  // "input", "output", "local", "value", or "number" for an `int` whose value is `amount`.
  char kind[16];
  // "integer", "float" or "double".
  char contents[16];
  // In bytes.
  long amount;
} Parameter;

typedef struct {
  char kernel[32];
  unsigned seed;
  ocl_range range;
  int count;
  Parameter parameters[MOST_PARAMETERS];
} Launch;

static bool is(const char *word, const char *other) { return !strcmp(word, other); }

static bool read_launch(Launch *launch) {
  ocl_range *range = &launch->range;
  if (scanf("%31s %u %u", launch->kernel, &launch->seed, &range->dimensions) != 3)
    return false;
  size_t *fields[] = {range->offset, range->global_size, range->local_size};
  for (int index = 0; index < 9; index++)
    scanf("%zu", &fields[index / 3][index % 3]);
  scanf("%d", &launch->count);
  for (Parameter *each = launch->parameters; each < launch->parameters + launch->count; each++)
    scanf("%31s %15s %15s %ld", each->name, each->kind, each->contents, &each->amount);
  return true;
}

static double random_real(unsigned *seed) {
  static const double special[] = {0.0, -0.0, 1, INFINITY, NAN, 1e-40, -1e30, 3e9};
  return rand_r(seed) % 32 ? (rand_r(seed) % 20001 - 10000) / 317.0 : special[rand_r(seed) % 8];
}

static void fill(char *memory, size_t size, const char *contents, unsigned seed) {
  if (size > LARGEST_FILLED) {
    fill(memory, FILLED_END, contents, seed);
    fill(memory + size - FILLED_END, FILLED_END, contents, seed + 1);
  } else if (is(contents, "float")) {
    for (size_t index = 0; index < size / sizeof(float); index++)
      ((float *)memory)[index] = random_real(&seed);
  } else if (is(contents, "double")) {
    for (size_t index = 0; index < size / sizeof(double); index++)
      ((double *)memory)[index] = random_real(&seed);
  } else {
    for (size_t index = 0; index < size; index++)
      memory[index] = rand_r(&seed) % 4 ? rand_r(&seed) >> 8 : 0;
  }
}

// Each side has memory of its own, with the same contents. `words` holds the pointers and numbers.
static void make_arguments(const Launch *launch, bool is_reference, size_t *words, void **args) {
  unsigned seed = launch->seed;
  for (int index = 0; index < launch->count; index++) {
    const Parameter *parameter = &launch->parameters[index];
    bool is_at_end = rand_r(&seed) % 3;
    unsigned contents_seed = rand_r(&seed);
    args[index] = &words[index];
    words[index] = parameter->amount;
    if (is(parameter->kind, "number") || (is(parameter->kind, "local") && !is_reference))
      continue;
    char *memory = map_fenced(parameter->amount, is_at_end);
    fill(memory, parameter->amount, parameter->contents, contents_seed);
    words[index] = (size_t)memory;
    if (is(parameter->kind, "value"))
      args[index] = memory;
    // A store faults even if it puts back what was there.
    if (is(parameter->kind, "input") || is(parameter->kind, "value")) {
      size_t lead = words[index] % getpagesize();
      mprotect(memory - lead, lead + parameter->amount, PROT_READ);
    }
  }
}

static void *find(void *library, const char *kernel, const char *suffix) {
  char name[64];
  snprintf(name, sizeof name, "%s_%s", kernel, suffix);
  void *function = dlsym(library, name);
  if (!function) {
    fprintf(stderr, "%s\n", dlerror());
    abort();
  }
  return function;
}

static void begin_report(const Launch *launch) {
  const size_t *global = launch->range.global_size, *local = launch->range.local_size;
  printf("%s over %zux%zux%zu in groups of %zux%zux%zu: ", launch->kernel, global[0], global[1], global[2],
         local[0], local[1], local[2]);
}

static void compare(const Launch *given, void *reference, void *tested, volatile bool *has_reference) {
  size_t expected[MOST_PARAMETERS], got[MOST_PARAMETERS];
  void *args[MOST_PARAMETERS];
  Range over = {given->range.dimensions};
  memcpy(over.global_size, given->range.global_size, sizeof over.global_size);
  memcpy(over.local_size, given->range.local_size, sizeof over.local_size);
  memcpy(over.global_offset, given->range.offset, sizeof over.global_offset);
  make_arguments(given, true, expected, args);
  enqueue(find(reference, given->kernel, "entry"), args, &over);
  *has_reference = true;

  make_arguments(given, false, got, args);
  launch(find(tested, given->kernel, "scratch_size"), find(tested, given->kernel, "workgroups"), args,
         &given->range, given->seed);

  for (int index = 0; index < given->count; index++) {
    const Parameter *parameter = &given->parameters[index];
    const unsigned char *ours = (void *)got[index], *right = (void *)expected[index];
    for (long at = 0; is(parameter->kind, "output") && at < parameter->amount; at++)
      if (ours[at] != right[at]) {
        begin_report(given);
        printf("byte %ld of %s is %#x, not %#x\n", at, parameter->name, ours[at], right[at]);
        return;
      }
  }
}

int main(int argc, char **argv) {
  void *reference = dlopen(argv[1], RTLD_NOW), *tested = reference ? dlopen(argv[2], RTLD_NOW) : NULL;
  if (!tested) {
    fprintf(stderr, "%s\n", dlerror());
    return 1;
  }
  setvbuf(stdout, NULL, _IOLBF, 0);
  // What a crash prints belongs with the report of it.
  dup2(STDOUT_FILENO, STDERR_FILENO);
  bool *has_reference = mmap(NULL, 1, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  // A process for each launch, because a kernel can crash.
  for (Launch next; read_launch(&next);) {
    *has_reference = false;
    if (fork() == 0) {
      alarm(SECONDS_ALLOWED);
      compare(&next, reference, tested, has_reference);
      _exit(0);
    }
    int status;
    wait(&status);
    if (status) {
      begin_report(&next);
      const char *side = *has_reference ? "work-group function" : "reference";
      printf("%s in the %s\n", strsignal(WTERMSIG(status)), side);
    }
  }
}
