// The native_ functions use NVPTX's estimates, and nothing else does.
// RUN: clang -O1 -Xclang -disable-llvm-passes -c -emit-llvm --target=nvptx64--nvidiacl -nogpulib %s -o %t.bc
// RUN: %opt -passes=replace-opencl-builtin %t.bc | llc | FileCheck %s --implicit-check-not=approx --implicit-check-not=.extern

float exact(float x, float y) { return fmod(x, y) + sqrt(x) + rsqrt(y); }
// CHECK: sin.approx.f32
// CHECK: cos.approx.f32
// CHECK: lg2.approx.f32
// CHECK: ex2.approx.f32
float estimated(float x) { return native_powr(native_cos(native_sin(x)), x); }
