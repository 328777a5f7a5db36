// `restrict` does not let accesses cross a barrier, a fence or an acquire.
// RUN: %threads -cl-std=CL2.0
// RUN: LINK='-flto -fuse-ld=lld'; %threads -cl-std=CL2.0 -flto

#define OUTLINED static __attribute__((noinline))

OUTLINED void meet(void) { MEET(); }

// It only reads, but the others may still be writing when it starts.
static int neighbour(const global int *restrict values, int item) {
  int before = values[ITEMS];
  meet();
  return before + values[item ^ 1];
}

OUTLINED int swap(local int *restrict values, int item, int value) {
  values[item] = value;
  MEET();
  value = values[item ^ 1];
  MEET();
  values[item] = 0;
  return value;
}

OUTLINED bool is_set(global atomic_int *flag) { return atomic_load_explicit(flag, memory_order_acquire); }
OUTLINED void set(global atomic_int *flag) { atomic_store_explicit(flag, 1, memory_order_release); }

// Neither LLVM's view of `restrict`, nor its view of what `set` touches, may drop the first store.
OUTLINED int pass_on(global int *restrict data, global atomic_int *restrict flags, int item) {
  int received = 0;
  if (item == 0) {
    *data = 42;
    set(&flags[0]);
    while (!is_set(&flags[1])) {}
    *data = 0;
  } else if (item == 1) {
    while (!is_set(&flags[0])) {}
    received = *data;
    set(&flags[1]);
  }
  return received;
}

kernel void test(global int *restrict memory, int item, global int *restrict failed_line) {
  memory[item] = 1;
  MEET();
  int first = memory[item ^ 1];
  MEET();
  memory[item] = 2;
  MEET();
  EXPECT(10 * first + memory[item ^ 1] == 12);
  MEET();

  memory[item] = 3 + item;
  EXPECT(neighbour(memory, item) == 3 + (item ^ 1));

  local int shared[ITEMS];
  EXPECT(swap(shared, item, 5 + item) == 5 + (item ^ 1));

  EXPECT(pass_on(memory + 100, (global atomic_int *)memory + 200, item) == (item == 1 ? 42 : 0));
}
