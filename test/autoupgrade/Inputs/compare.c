// Runs each case of cases.py beside its meaning, on the same memory, and compares all of it after.
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

typedef union {
  _Alignas(64) uint8_t u8[64];
  uint16_t u16[32];
  uint32_t u32[16];
  uint64_t u64[8];
  int8_t s8[64];
  int16_t s16[32];
  int32_t s32[16];
  float f32[16];
  double f64[8];
} Slot;

#define SLOTS Slot *r, Slot *a, Slot *b, Slot *c, Slot *d
typedef void Function(SLOTS);
struct Case {
  const char *name;
  Function *upgraded, *meaning, *prepare;
};

#define EACH(count) for (unsigned k = 0; k < (count); k++)
#define ASM(code) \
  __asm__ volatile(code : : [r] "r"(r), [a] "r"(a), [b] "r"(b) : "rax", "xmm0", "xmm1", "mm0", "mm1", "memory")
#define MMX(code) ASM("movq (%[a]), %%mm0; movq (%[b]), %%mm1;" code "; movq %%mm0, (%[r])")
#define SSE(code) ASM("movups (%[a]), %%xmm0; movups (%[b]), %%xmm1;" code "; movups %%xmm0, (%[r])")

static int bit(const Slot *slot, int index) { return slot->u8[index / 8] >> index % 8 & 1; }

static void set_bit(Slot *slot, int index, int value) {
  slot->u8[index / 8] = slot->u8[index / 8] & ~(1 << index % 8) | value << index % 8;
}

static int ctpop(const Slot *a, int width) { return width ? bit(a, width - 1) + ctpop(a, width - 1) : 0; }

static int ctlz(const Slot *a, int width) { return !width || bit(a, width - 1) ? 0 : 1 + ctlz(a, width - 1); }

static int cttz(const Slot *a, int width) {
  int count = 0;
  while (count < width && !bit(a, count))
    count++;
  return count;
}

// Bit k of a field is k steps from its first index, towards its second.
#define EACH_BIT(from, to) \
  for (int k = 0, step = from > to ? -1 : 1, at = from; at != to + step; k++, at += step)

static void part_select(Slot *r, const Slot *a, int from, int to) { EACH_BIT(from, to) set_bit(r, k, bit(a, at)); }

static void part_set(Slot *r, const Slot *a, int width, const Slot *b, int b_width, int from, int to) {
  memcpy(r, a, width / 8);
  EACH_BIT(from, to) set_bit(r, at, k < b_width && bit(b, k));
}

#include "cases.h"

// Mostly noise, with the values at which carries, signs and counts turn.
static uint64_t next_word(void) {
  static const uint64_t edges[] = {0, 0, 1, -1, 0x80, 0x8000, 0x80000000, 1ull << 63, 0x8080808080808080};
  static uint64_t state = 1;
  state ^= state << 13, state ^= state >> 7, state ^= state << 17;
  return state % 3 ? state : edges[(state >> 8) % 9];
}

static void call(Function *function, Slot *slots) {
  function(slots, slots + 1, slots + 2, slots + 3, slots + 4);
  __asm__ volatile("emms");
}

int main(void) {
  int count = sizeof cases / sizeof *cases, failures = 0;
  for (const struct Case *it = cases; it < cases + count; it++)
    for (int round = 0; round < 500; round++) {
      Slot ours[5], theirs[5];
      EACH(5 * 8) ours[k / 8].u64[k % 8] = next_word();
      call(it->prepare, ours);
      memcpy(theirs, ours, sizeof ours);
      call(it->upgraded, ours);
      call(it->meaning, theirs);
      if (memcmp(ours, theirs, sizeof ours)) {
        printf("case %td, %s, differs in round %d\n", it - cases, it->name, round);
        failures++;
        break;
      }
    }
  printf("%d cases, %d failures\n", count, failures);
  return failures != 0;
}
