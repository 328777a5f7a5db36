; RUN: %link '' %s | FileCheck %s
; CHECK: define internal spir_func void @_spirv_wrapped_k() !dbg ![[BODY:[0-9]+]]
; CHECK: define spir_kernel void @k() !dbg ![[KERNEL:[0-9]+]]
; CHECK:   call spir_func void @_spirv_wrapped_k(), !dbg ![[CALL:[0-9]+]]
; CHECK: define internal spir_func void @__anonymous_function()
; The back end has the math, and the runtime the rest.
; CHECK: declare spir_func float @_Z3sinf(float)
; CHECK-DAG: ![[KERNEL]] = distinct !DISubprogram(name: "k", {{.*}}line: 3
; CHECK-DAG: ![[CALL]] = !DILocation(line: 3, scope: ![[KERNEL]])
target triple = "spir64"

define internal spir_func void @0() !dbg !3 {
  call spir_func void @1(), !dbg !DILocation(line: 4, scope: !3)
  ret void
}
define spir_kernel void @k() {
  call spir_func void @0()
  ret void
}
define internal spir_func void @1() {
  call spir_func float @_Z3sinf(float 1.0)
  ret void
}
declare spir_func float @_Z3sinf(float)

!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !2, emissionKind: FullDebug)
!2 = !DIFile(filename: "k.cl", directory: "")
!3 = distinct !DISubprogram(name: "k", file: !2, line: 3, type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition, unit: !1)
