; A pass that changes nothing keeps the analyses.
; RUN: %opt -passes='require<callgraph>,ocl-pipeline,pocl-extract-kernel<name=k>,print<cg-order>,require<callgraph>' \
; RUN:   -debug-pass-manager -disable-output %s 2>&1 | FileCheck %s
; CHECK: Running analysis: CallGraphAnalysis
; CHECK-NOT: Invalidating
; CHECK-NOT: Running analysis: CallGraphAnalysis
define void @k() {
  ret void
}
!opencl.kernels = !{!0}
!0 = !{ptr @k}
