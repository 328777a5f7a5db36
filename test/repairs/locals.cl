// A `local` variable stays shared, though only this kernel uses it and every read follows a write.
// RUN: %threads

// RUN: %clang -O0 -S -emit-llvm -include %S/../Inputs/threads.h %s -o %t.ll
// RUN: FileCheck %s < %t.ll
// CHECK: @llvm.compiler.used = appending global [1 x ptr] [ptr @test.shared]

// A second run changes nothing.
// RUN: opt -S < %t.ll > %t.once
// RUN: %opt -passes=replace-opencl-builtin -S < %t.ll | diff %t.once -

// RUN: env OCL_PASSES=replace-opencl-builtin %clang --target=spir64 -S -emit-llvm -include %S/../Inputs/threads.h %s -o - \
// RUN:   | FileCheck %s --check-prefix=SPIR
// SPIR-NOT: llvm.compiler.used

TEST(int) {
  local int shared;
  shared = 0;
  MEET();
  if (item == 3)
    shared = item * 14;
  MEET();
  EXPECT(shared == 42);
}
