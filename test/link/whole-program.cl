// All but the kernels and the `aux` symbols is internalised before anything is expanded, so a helper that no kernel
// reaches costs nothing, and may even be wrong.
// RUN: symbols() { %clang -O0 -cl-std=CL2.0 -Rpass=replace-opencl-builtin -c %s -o %t.o "$@" 2>&1 | grep lowered; llvm-nm %t.o; }
// RUN: printf '[pocl-link]\nwhole-program = true\naux = ["wanted"]\n' > %t.toml
// RUN: OCL_PASSES_CONFIG=%t.toml symbols | FileCheck %s --check-prefixes=CHECK,OPTION --implicit-check-not='{{tgamma|unreached}}'
// RUN: OCL_PASSES_WORKGROUPS=1 symbols | FileCheck %s --implicit-check-not='{{tgamma|unreached}}'
// RUN: symbols -DSOUND | FileCheck %s --check-prefix=PLAIN
// A file with no kernel is a library.
// RUN: OCL_PASSES_CONFIG=%t.toml symbols -DSOUND -Dkernel= | FileCheck %s --check-prefix=PLAIN

// CHECK: lowered popcount(int)
// OPTION-DAG: t helper
// OPTION-DAG: T k{{$}}
// OPTION-DAG: b total
// OPTION-DAG: T wanted
// PLAIN-DAG: T helper
// PLAIN-DAG: T unreached

global int total;
#ifndef SOUND
float undefined(float);
#else
#define undefined
#endif

float unreached(float x) { return undefined(tgamma(x)); }
int wanted(void) { return 1; }
int helper(int x) { return total += popcount(x); }
kernel void k(global int *numbers) { numbers[0] = helper(numbers[0]); }
