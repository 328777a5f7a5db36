// Many calls of one overload still compile with a back end that cannot return a float4 from a function.
// RUN: %clang --target=nvptx64--nvidiacl -O2 -S %s -o - | FileCheck %s --implicit-check-not=.extern
// CHECK: remainders(

#define THRICE(x) fmod(fmod(fmod(x, by[0]), by[1]), by[2])
kernel void remainders(global float4 *x, global float4 *by) { *x = THRICE(THRICE(THRICE(*x))); }
