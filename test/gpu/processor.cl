// libclc is built for the oldest GPU, but its code must be compiled for the program's.
// REQUIRES: libclc

// Some releases of libclc mark their functions `alwaysinline`, so even -O0 would leave none to look at. Here only the
// plugin's passes run.
// RUN: for system in mesa-mesa3d amd-amdhsa; do \
// RUN:   clang --target=amdgcn-$system -mcpu=gfx1030 -nogpulib -cl-std=CL2.0 -O0 -Xclang -disable-llvm-passes \
// RUN:     -c -emit-llvm %s -o %t.bc || exit; \
// RUN:   %opt -passes=ocl-pipeline -S %t.bc -o %t.ll || exit; \
// RUN:   FileCheck %s < %t.ll || exit; \
// RUN:   test "$(grep -o '"target-cpu"="[^"]*"' %t.ll | sort -u)" = '"target-cpu"="gfx1030"' || exit; done

// CHECK: define internal {{.*}}@_Z4tanhf({{.*}} #[[ATTRIBUTES:[0-9]+]]
// CHECK: attributes #[[ATTRIBUTES]] = {{.*}}"target-cpu"="gfx1030" "target-features"="{{.*}}+wavefrontsize32
kernel void k(global float *x) { x[0] = tanh(x[1]); }
