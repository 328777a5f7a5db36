// Many calls share code, and must still rescale the points whose squares overflow.
// RUN: %clang -O2 -S -emit-llvm %s -o - | FileCheck %s
// RUN: %clang -O2 %s -o %t && %t

// CHECK-DAG: define internal {{.*}}@ocl._Z6lengthDv2_f.
// CHECK-DAG: define internal {{.*}}@ocl._Z9normalizeDv2_f.
#define ONE wrong |= length(p) != 5 * scale || any(normalize(p) != (float2)(0.6f, 0.8f));
#define FOUR ONE ONE ONE ONE
#define FORTY FOUR FOUR FOUR FOUR FOUR FOUR FOUR FOUR FOUR FOUR

__attribute__((noinline)) int check(float scale) {
  volatile float2 p = (float2)(3, 4) * scale;
  int wrong = 0;
  FORTY
  return wrong;
}

int run(void) __asm__("main");
int run(void) { return check(1) | check(0x1p100f) | check(0x1p-100f); }
