// Many calls of one overload share one expansion, which gives what an expansion in place does.
// RUN: %clang -O0 -g -S -emit-llvm %s -o - | FileCheck %s
// RUN: for flags in -O0 '-O2 -g' '-O2 -cl-fast-relaxed-math'; do \
// RUN:   %clang $flags -Wno-psabi %s -lm -o %t && %t || exit; \
// RUN: done

// CHECK-COUNT-20: call {{.*}} @ocl._Z6sincosDv8_f
// CHECK: define internal {{.*}} @ocl._Z
// CHECK-COUNT-2: define internal {{.*}} @ocl._Z
// CHECK-NOT: define internal {{.*}} @ocl._Z

#define FIVE(statement) statement statement statement statement statement
#define TWENTY(statement) FIVE(statement) FIVE(statement) FIVE(statement) FIVE(statement)

int check(float x) {
  float8 sine, cosine;
  float rest = x;
  double grown = x;
  TWENTY(sine = sincos((float8)x, &cosine);)
  TWENTY(rest = fmod(rest + 1000, 7);)
  TWENTY(grown = log1p(grown) + 1;)
  bool is_right = fabs(sine.s7 - 0.14112001f) < 1e-6f && fabs(cosine.s0 + 0.98999250f) < 1e-6f;
  return !(is_right && rest == 20003 % 7 && fabs(grown - 2.14619322062) < 1e-9);
}

int start(int count) __asm__("main");
int start(int count) { return check(count + 2); }
