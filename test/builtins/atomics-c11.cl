// The C11 atomics: their values, and then contention between real threads.
// RUN: %threads -cl-std=CL2.0 -DT=int -DINTEGER
// RUN: %threads -cl-std=CLC++ -DT=ulong -DINTEGER -DAT_RUN_TIME
// RUN: %threads -cl-std=CL2.0 -DT=float -DAT_RUN_TIME %{float-atomics}
// RUN: %threads -cl-std=CL2.0 -DT=double %{float-atomics}

#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
#define JOIN(prefix, name) prefix##name
#define ATOMIC(type) JOIN(atomic_, type)
#define ROUNDS 20000

#ifdef AT_RUN_TIME
#define ORDER(name) (memory_order)(memory_order_##name + item / ITEMS)
#define SCOPE(name) (memory_scope)(memory_scope_##name + item / ITEMS)
#else
#define ORDER(name) memory_order_##name
#define SCOPE(name) memory_scope_##name
#endif

#define CHANGES(call, result, after) (atomic_init(own, (T)12), EXPECT((call) == (result) && atomic_load(own) == (T)(after)))

typedef struct {
  ATOMIC(T) own[ITEMS], sum, retried, largest;
  atomic_flag lock;
  int guarded;
} Memory;

#ifdef __OPENCL_CPP_VERSION__
extern "C"
#endif
TEST(Memory) {
  global ATOMIC(T) *own = &memory->own[item];
  CHANGES((atomic_store(own, (T)5), 0), 0, 5);
  CHANGES((atomic_store_explicit(own, (T)5, ORDER(release), SCOPE(work_group)), 0), 0, 5);
  CHANGES(atomic_load_explicit(own, ORDER(acquire)), 12, 12);
  CHANGES(atomic_exchange_explicit(own, (T)7, ORDER(acq_rel), SCOPE(device)), 12, 7);
  CHANGES(atomic_fetch_add(own, (T)5), 12, 17);
  CHANGES(atomic_fetch_sub_explicit(own, (T)15, ORDER(relaxed)), 12, -3);
  CHANGES(atomic_fetch_min(own, (T)-1), 12, (T)-1 < 12 ? -1 : 12);
  CHANGES(atomic_fetch_max(own, (T)-1), 12, (T)-1 < 12 ? 12 : -1);
#ifdef INTEGER
  CHANGES(atomic_fetch_and(own, (T)10), 12, 8);
  CHANGES(atomic_fetch_or(own, (T)10), 12, 14);
  CHANGES(atomic_fetch_xor(own, (T)10), 12, 6);
#endif
  T expected = 3;
  CHANGES(atomic_compare_exchange_strong(own, &expected, (T)7), false, 12);
  EXPECT(expected == 12);
  CHANGES(atomic_compare_exchange_strong_explicit(own, &expected, (T)7, ORDER(acq_rel), ORDER(acquire)), true, 7);
  EXPECT(expected == 12);

  MEET();
  for (int round = 0; round < ROUNDS; round++) {
    atomic_fetch_add_explicit(&memory->sum, (T)1, ORDER(relaxed), SCOPE(work_group));
    atomic_fetch_max(&memory->largest, (T)(round * ITEMS + item));
    for (T seen = 0; !atomic_compare_exchange_weak(&memory->retried, &seen, seen + 1);)
      ;
  }
  // Few rounds, because a thread can lose its core while it holds the lock.
  for (int round = 0; round < ROUNDS / 100; round++) {
    while (atomic_flag_test_and_set_explicit(&memory->lock, ORDER(acquire)))
      ;
    memory->guarded++;
    atomic_flag_clear_explicit(&memory->lock, ORDER(release));
  }
  MEET();
  T all = ROUNDS * ITEMS;
  EXPECT(atomic_load(&memory->sum) == all && atomic_load(&memory->retried) == all);
  EXPECT(atomic_load(&memory->largest) == all - 1 && memory->guarded == ROUNDS / 100 * ITEMS);
}
