// RUN: not %lower i686-linux-gnu -march=i686 2>&1 | FileCheck %s
// RUN: %lower i686-linux-gnu -msse2 | not grep @_Z
// CHECK: cannot lower convert_float_rtz(int), called by f: the x87 unit does not round as OpenCL demands; compile with -msse2
// CHECK-NOT: cannot lower
float f(int a) { return convert_float_rtz(clz(a)); }
