// The atomics of OpenCL C 1.x: their values, and then contention between real threads.
// RUN: %threads -DT=int -DP=atomic -DSPACE=global
// RUN: %threads -DT=uint -DP=atom -DSPACE=local
// RUN: %threads -DT=long -DP=atom -DSPACE=local
// RUN: %threads -DT=ulong -DP=atom -DSPACE=global

#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
#define JOIN(prefix, name) prefix##_##name
#define NAME(prefix, name) JOIN(prefix, name)
#define A(name) NAME(P, name)
#define ROUNDS 50000

#define CHANGES(call, after) (*own = 12, EXPECT((call) == 12 && *own == (T)(after)))

TEST(T) {
  // On a CPU all address spaces are the same memory.
  volatile SPACE T *shared = (SPACE T *)(size_t)memory, *own = shared + 16 + item;
  CHANGES(A(add)(own, (T)5), 17);
  CHANGES(A(sub)(own, (T)15), -3);
  CHANGES(A(inc)(own), 13);
  CHANGES(A(dec)(own), 11);
  CHANGES(A(and)(own, (T)10), 8);
  CHANGES(A(or)(own, (T)10), 14);
  CHANGES(A(xor)(own, (T)10), 6);
  CHANGES(A(min)(own, (T)-1), (T)-1 < 12 ? -1 : 12);
  CHANGES(A(max)(own, (T)-1), (T)-1 < 12 ? 12 : -1);
  CHANGES(A(xchg)(own, (T)7), 7);
  CHANGES(A(cmpxchg)(own, (T)12, (T)7), 7);
  CHANGES(A(cmpxchg)(own, (T)7, (T)9), 12);
  volatile SPACE float *real = (volatile SPACE float *)own;
  *real = 1.5f;
  EXPECT(atomic_xchg(real, -2.5f) == 1.5f && *real == -2.5f);

  MEET();
  T taken = 0, bit = (T)1 << item;
  for (int round = 0; round < ROUNDS; round++) {
    A(inc)(&shared[0]);
    A(add)(&shared[1], (T)3);
    A(sub)(&shared[1], (T)1);
    A(dec)(&shared[1]);
    EXPECT(!(A(or)(&shared[2], bit) & bit));
    EXPECT(A(and)(&shared[2], ~bit) & bit);
    A(xor)(&shared[3], bit);
    A(max)(&shared[4], (T)(round * ITEMS + item));
    taken += A(xchg)(&shared[5], (T)1);
    for (T seen = 0, guess = 1; seen != guess;)
      guess = seen, seen = A(cmpxchg)(&shared[6], guess, guess + 1);
  }
  A(add)(&shared[7], taken);
  MEET();
  T all = ROUNDS * ITEMS;
  EXPECT(shared[0] == all && shared[1] == all && shared[2] == 0 && shared[3] == 0);
  EXPECT(shared[4] == all - 1 && shared[6] == all && shared[7] == all - 1);
}
