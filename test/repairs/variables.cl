// A program's variables stay shared, though only this kernel uses them and every read follows a write.
// RUN: %threads -cl-std=CL2.0
// RUN: LINK='-flto -fuse-ld=lld'; %threads -cl-std=CL2.0 -flto
// RUN: LINK=; export OCL_PASSES=pocl-link; %threads -cl-std=CL2.0

// One that nothing writes is still folded.
// RUN: %clang -cl-std=CL2.0 -O2 -include %S/../Inputs/threads.h -S -emit-llvm %s -o - | not grep never_written

static global int in_file;
global int exported;
static global struct { int first, second; } pair;
static global int never_written = 42;

#define CHECK_SHARED(variable) \
  variable = 0; \
  MEET(); \
  if (item == 3) \
    variable = item * 14; \
  MEET(); \
  EXPECT(variable == never_written);

TEST(int) {
  static global int in_function;
  CHECK_SHARED(in_file)
  CHECK_SHARED(exported)
  CHECK_SHARED(in_function)
  CHECK_SHARED(pair.second)
}
