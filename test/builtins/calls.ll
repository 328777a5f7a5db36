; Uses of a builtin other than a plain call, and what a call carries.
; RUN: %opt -passes=replace-opencl-builtin,verify -S %s | FileCheck %s

target triple = "spir64"

; CHECK-LABEL: @passed_on(
; CHECK-NEXT: call void @sink(ptr @_Z3clzi)
; CHECK-NEXT: %r = call i32 @llvm.ctlz.i32(i32 %a, i1 false)
define i32 @passed_on(i32 %a) {
  call void @sink(ptr @_Z3clzi)
  %r = call spir_func i32 @_Z3clzi(i32 %a)
  ret i32 %r
}

; CHECK-LABEL: @invoked(
; CHECK-NEXT: %r = call i32 @llvm.ctpop.i32(i32 %a)
; CHECK-NEXT: br label %done
define i32 @invoked(i32 %a) personality ptr @sink {
  %r = invoke spir_func i32 @_Z8popcounti(i32 %a) to label %done unwind label %failed
done:
  ret i32 %r
failed:
  %pad = landingpad i32 cleanup
  ret i32 0
}

; The result is the argument itself, whose name stays.
; CHECK-LABEL: @identity(i32 %a)
; CHECK-NEXT: ret i32 %a
define i32 @identity(i32 %a) {
  %r = call spir_func i32 @_Z3absj(i32 %a)
  ret i32 %r
}

; CHECK-LABEL: @located(
; CHECK: fmul {{.*}}, !dbg ![[AT:[0-9]+]]
; CHECK: br i1 {{.*}}, !dbg ![[AT]], !prof
; CHECK: %r = phi float {{.*}}, !dbg ![[AT]]
; CHECK-NEXT: call spir_func void @_Z7barrierj(i32 3), !dbg ![[AT]]
define float @located(<2 x float> %p, ptr %events) !dbg !3 {
  %r = call spir_func float @_Z6lengthDv2_f(<2 x float> %p), !dbg !4
  call spir_func void @_Z17wait_group_eventsiP9ocl_event(i32 1, ptr %events), !dbg !4
  ret float %r
}

; CHECK: declare spir_func i32 @_Z3clzi(i32)
; CHECK-NOT: declare {{.*}} @_Z
; CHECK: Function Attrs: convergent nounwind
; CHECK-NEXT: declare spir_func void @_Z7barrierj(i32)
; CHECK: ![[AT]] = !DILocation(line: 7
declare spir_func i32 @_Z3clzi(i32)
declare spir_func i32 @_Z8popcounti(i32)
declare spir_func i32 @_Z3absj(i32)
declare spir_func i32 @_Z3ctzi(i32)
declare spir_func float @_Z6lengthDv2_f(<2 x float>)
declare spir_func void @_Z17wait_group_eventsiP9ocl_event(i32, ptr)
declare void @sink(ptr)

!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !2, emissionKind: LineTablesOnly)
!2 = !DIFile(filename: "k.cl", directory: "")
!3 = distinct !DISubprogram(name: "located", file: !2, type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition, unit: !1)
!4 = !DILocation(line: 7, scope: !3)
