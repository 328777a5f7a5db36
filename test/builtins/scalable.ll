; A scalable vector has no fixed size, so it is no way to pass one of OpenCL's vectors.
; RUN: not %opt -passes=replace-opencl-builtin -disable-output %s 2>&1 | FileCheck %s
; CHECK: error: replace-opencl-builtin: cannot lower popcount(int4), called by f: {{.*}} does not fit that name

target triple = "aarch64-linux-gnu"

define <4 x i32> @f(<vscale x 4 x i32> %x) {
  %count = call <4 x i32> @_Z8popcountDv4_i(<vscale x 4 x i32> %x)
  ret <4 x i32> %count
}

declare <4 x i32> @_Z8popcountDv4_i(<vscale x 4 x i32>)
