// Inputs that a back end got wrong in their context. scripts/cross runs those of other CPUs.
// RUN: for flags in -O0 -O2 '-O2 -march=native'; do %clang -w $flags %s -lm -o %t && %t || exit; done

// An expansion that needs a fused operation does not leave that to the back end.
// RUN: %clang -w -O2 -march=native -S -emit-llvm %s -o - | llc -fp-contract=off -relocation-model=pic -o %t.s
// RUN: clang %t.s -lm -o %t && %t

// RUN: %clang -w -O2 --target=aarch64-linux-gnu -S -emit-llvm %s -o - | not grep 'store <3 x i8>'
// RUN: %clang -w -O2 --target=powerpc64le-linux-gnu -mcpu=pwr9 -S -emit-llvm %s -o - | not grep 'sitofp <2 x i8>'

// A store claims no more alignment than clang gives a variable, which for 32-bit Arm is 8.
// RUN: %clang -w -O0 --target=armv7a-linux-gnueabihf -S -emit-llvm %s -o - | not grep -E 'store <16 x float>.*align (16|32|64)'

#define OUTLINED __attribute__((noinline))

OUTLINED ulong4 difference(const uchar *bytes) { return abs_diff(convert_ulong4(vload4(0, bytes)), (ulong4)(-3, -3, 9, 9)); }
OUTLINED ulong small_difference(uchar byte) { return abs_diff((ulong)byte, -3ul); }
OUTLINED void narrow(const ulong3 *from, char *to) { vstore3(convert_char3_sat(*from), 0, to); }
OUTLINED float2 widen(const char2 *from) { return convert_float2(*from); }
OUTLINED float4 sine(float x) { return sin((float4)x); }

OUTLINED float whole(float x) {
  float16 floor;
  fract((float16)x, &floor);
  return floor.sf;
}

// The address is aligned for a half only, as in piglit's tests.
OUTLINED void store_halves(float x, ushort *to) { vstorea_half16((float16)x, 0, (half *)to); }

int start(int one) __asm__("main");
int start(int one) {
  uchar zeros[4] = {one - 1};
  ulong3 large = {one, 2, 300};
  char narrowed[3];
  char2 negative = {-one, -128};
  ushort halves[17] __attribute__((aligned(32)));
  narrow(&large, narrowed);
  store_halves(one, halves + 1);
  return !(all(difference(zeros) == (ulong4)(-3, -3, 9, 9)) && small_difference(one) == -4ul && narrowed[2] == 127 &&
           all(widen(&negative) == (float2)(-1, -128)) && fabs(sine(355 * one).w + 3.014435e-5f) < 1e-10f &&
           whole(2.5f * one) == 2 && halves[16] == 0x3c00);
}
