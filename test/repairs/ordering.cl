// A store does not wait in the CPU's buffer while a load passes `mem_fence`.
// RUN: %clang --target=x86_64-linux-gnu -O2 -cl-std=CL2.0 -S %s -o - | FileCheck %s --check-prefix=X86
// X86-LABEL: store_then_load:
// X86: {{mfence|lock}}
int store_then_load(global int *a, global int *b) {
  *a = 1;
  mem_fence(CLK_GLOBAL_MEM_FENCE);
  return *b;
}

// LLVM does not take a function that acquires for one that touches only its argument. That costs no instruction.
// RUN: %clang --target=x86_64-linux-gnu -O2 -cl-std=CL2.0 -S -emit-llvm %s -o - | FileCheck %s --check-prefix=IR
// IR-LABEL: @twice(
// IR: load i32
// IR: call {{.*}}@acquire(
// IR: load i32
// X86-LABEL: acquire:
// X86-NOT: {{mfence|lock}}
// X86: ret
__attribute__((noinline)) int acquire(global atomic_int *flag) {
  return atomic_load_explicit(flag, memory_order_acquire);
}

global int data;
global atomic_int ready;

int twice(void) {
  int before = data;
  return acquire(&ready) ? data : -before;
}
