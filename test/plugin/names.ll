; REQUIRES: llvm-18
; RUN: %opt -passes=ocl-pipeline -print-after=pocl-link -time-passes -disable-output %s 2>&1 | FileCheck %s
; CHECK: IR Dump After pocl-link
; CHECK-NOT: IR Dump
; CHECK: cg-order
define spir_kernel void @k() {
  ret void
}
