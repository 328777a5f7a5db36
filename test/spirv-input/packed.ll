; For work-groups, arithmetic on scalars that were packed into a vector is done on the scalars. That on a loaded
; vector stays.
; RUN: %opt -passes='replace-opencl-builtin,ocl-workgroups' -print-after=replace-opencl-builtin -disable-output \
; RUN:   -mtriple=x86_64 %s 2>&1 | FileCheck %s
; REQUIRES: llvm-18

; CHECK: add nsw i32 %y, 1
; CHECK: add nsw i32 %x, -1
; CHECK: mul <2 x i32> %loaded
define spir_kernel void @k(ptr addrspace(1) %memory, i32 %x, i32 %y) {
  %first = insertelement <2 x i32> poison, i32 %x, i64 0
  %both = insertelement <2 x i32> %first, i32 %y, i64 1
  %swapped = shufflevector <2 x i32> %both, <2 x i32> poison, <2 x i32> <i32 1, i32 0>
  %moved = add nsw <2 x i32> %swapped, <i32 1, i32 -1>
  %loaded = load <2 x i32>, ptr addrspace(1) %memory
  %product = mul <2 x i32> %loaded, %moved
  store <2 x i32> %product, ptr addrspace(1) %memory
  ret void
}
