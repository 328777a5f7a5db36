// `printf` has OpenCL's formats and result, on top of the C library's.
// RUN: run() { %clang -w -Wno-narrowing "$@" %s -o %t && %t | FileCheck %s --match-full-lines --strict-whitespace; }
// RUN: run -O0 && run -O2 && run -O2 -march=native && run -O2 -x clcpp && OCL_PASSES=pocl-link run -O2
// RUN: run -O2 -DNO_DOUBLE -Xclang -cl-ext=-cl_khr_fp64

// Each CPU passes vectors in its own way.
// RUN: for target in aarch64-linux-gnu armv7a-linux-gnueabihf riscv64-linux-gnu powerpc64le-linux-gnu \
// RUN:     mips64el-linux-gnuabi64 x86_64-w64-mingw32; do \
// RUN:   %clang -w -O1 --target=$target -Xclang -cl-ext=+all -c %s -o /dev/null || exit; \
// RUN: done

// A second run changes nothing.
// RUN: %clang -w -O0 -S -emit-llvm %s -o - | opt -S > %t.ll && %opt -passes=ocl-pipeline -S < %t.ll | diff %t.ll -

// RUN: not %clang -w -DWRONG -g -c %s -o /dev/null 2>&1 | FileCheck %s --check-prefix=WRONG
#ifdef WRONG
// WRONG: printf.cl:[[@LINE+1]]:{{.*}} printf's %v4ld in kernel k needs an argument of type long4
kernel void k(void) { printf("%v4ld", (int2)1); }
#endif

#pragma OPENCL EXTENSION cl_khr_fp16 : enable

static void show(constant const char *format, int2 pair) { printf(format, pair); }
constant const char *constant formats[] = {"first %v2hlf\n", "second %.1v2hlf\n"};

int start(int one) __asm__("main");
int start(int one) {
  int results = 0;
  //      CHECK:1,2,3,4
  results |= printf("%v4hld\n", (int4)(one, 2, 3, 4));
  // CHECK-NEXT:f4 = 1.00,2.00,3.00,4.00 uc = 0xfa,0xfb,0xfc,0xfd
  results |= printf("f4 = %2.2v4hlf uc = %#v4hhx\n", (float4)(one, 2, 3, 4), (uchar4)(0xfa, 0xfb, 0xfc, 0xfd));
  // CHECK-NEXT:-1,2|255,2,3|-1,2,3|65535,2|1,2,3
  printf("%v2hhd|%v3hhu|%v3hi|%v2hu|%v3hlo\n", (char2)(-one, 2), (uchar3)(-one, 2, 3), (short3)(-one, 2, 3),
         (ushort2)(-one, 2), (uint3)(one, 2, 3));
  // CHECK-NEXT:-1,10000000000,3 0,1,2,3,4,5,6,7,8,9,A,B,C,D,E,F
  printf("%v3ld %v16lX\n", (long3)(-one, 10000000000, 3), (ulong16)(0, one, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15));
  // CHECK-NEXT:[+1  ,-2  ] [001,002] 1.5,2 1.0e+00,2.5e-01 1,2,3,4,5,6,7,8
  printf("[%-+4v2hld] [%03v2hld] %v2hg %.1v2hle %v8hlg\n", (int2)(one, -2), (int2)(one, 2), (half2)(1.5h, 2 * one),
         (float2)(one, 0.25f), (float8)(one, 2, 3, 4, 5, 6, 7, 8));
  // CHECK-NEXT:1.000000 0.5 0x1p+0 -INF 7 1,2 8
  printf("%f %g %a %F %d %v2hlg %d\n", (float)one, 0.5h, 1.0f, -INFINITY, 7, (float2)(1, 2), 8);
  // CHECK-NEXT:1,2,3
#ifdef NO_DOUBLE
  printf("1,2,3\n");
#else
  printf("%v3lg\n", (double3)(one, 2, 3));
#endif
  // CHECK-NEXT:-1 255 -1 4294967296 x|  te|100% %v4hld
  printf("%hhd %hhu %hd %lu %c|%4.2s|100%% %s\n", 255, -one, 65535, 1ul << 32, 'x', "text", "%v4hld");

  // What C allows, and what programs get wrong, still prints something sensible.
  // CHECK-NEXT:1 -1   1 1 1,2 50% %d
  printf("%d %ld %*d %zu %v2d 50%% %d\n", (size_t)one, -one, 3, one, (size_t)one, (int2)(one, 2));

  // CHECK-NEXT:1,2
  // CHECK-NEXT:<1,2>
  // CHECK-NEXT:second 1.0,2.0
  // CHECK-NEXT:plain 1.5
  show("%v2hld\n", (int2)(one, 2));
  show("<%v2hlx>\n", (int2)(one, 2));
  results |= printf(formats[one], (float2)(one, 2));
  results |= printf(one ? "plain %g\n" : "other %g\n", 1.5f);
  return results;
}
