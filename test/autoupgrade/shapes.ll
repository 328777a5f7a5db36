; What the host lets through with its verifier off, and the details that running cannot show.
;
; RUN: %opt -disable-verify -disable-upgrade-debug-info -passes=autoupgrade,verify -S %s \
; RUN:   | FileCheck %s --implicit-check-not=legacy --implicit-check-not='@llvm.dbg' --implicit-check-not='@llvm.atomic'

; CHECK: @table = constant i32 0, !type [[MEMBER:![0-9]+]]
@table = constant i32 0
; CHECK: @llvm.global_dtors = appending global [1 x { i32, ptr, ptr }]
@llvm.global_dtors = appending global [1 x { i32, ptr }] [{ i32, ptr } { i32 1, ptr @markers }]

; CHECK-LABEL: define i16 @atomics(
; CHECK-NEXT:  %old = atomicrmw add ptr addrspace(3) %p, i16 1 seq_cst, align 2, !dbg [[AT:![0-9]+]]
; CHECK-NEXT:  cmpxchg ptr addrspace(3) %p, i16 %old, i16 2 seq_cst seq_cst, align 2, !dbg [[AT]]
; CHECK:       fence seq_cst, !dbg [[AT]]
define i16 @atomics(ptr addrspace(3) %p) !dbg !3 {
  %old = call i16 @llvm.atomic.las.i16(ptr addrspace(3) %p, i16 1), !dbg !4
  %seen = call i16 @llvm.atomic.lcs(ptr addrspace(3) %p, i16 %old, i16 2), !dbg !4
  call void @llvm.memory.barrier(i1 false, i1 false, i1 true, i1 false, i1 false), !dbg !4
  ret i16 %seen
}

; CHECK-LABEL: define void @memory(
; CHECK-NEXT:  @llvm.memcpy.p1.p0.i32(ptr addrspace(1) align 8 %far, ptr align 8 %p, i32 %n, i1 false)
; CHECK-NEXT:  @llvm.memmove.p0.p0.i80(ptr %p, ptr %p, i80 4, i1 false)
; CHECK-NEXT:  @llvm.memset.p0.i32(ptr align 4 %p, i8 1, i32 %n, i1 false)
; CHECK-NEXT:  @llvm.memset.p0.i32(ptr %p, i8 1, i32 %n, i1 false)
; CHECK-NEXT:  load double, ptr %p, align 1
; CHECK:       store <2 x double> %v, ptr %p, align 16, !nontemporal
; CHECK-NEXT:  @llvm.prefetch.p0(ptr %p, i32 1, i32 2, i32 1)
define void @memory(ptr addrspace(1) %far, ptr %p, i32 %n) {
  call void @llvm.memcpy.i32(ptr addrspace(1) %far, ptr %p, i32 %n, i32 8)
  call void @llvm.memmove.i80(ptr %p, ptr %p, i80 4, i32 0)
  call void @llvm.memset.i32(ptr %p, i8 1, i32 %n, i32 12)
  call void @llvm.memset.i32(ptr %p, i8 1, i32 %n, i32 %n)
  %v = call <2 x double> @llvm.x86.sse2.loadh.pd(<2 x double> zeroinitializer, ptr %p)
  call void @llvm.x86.sse2.movnt.pd(ptr %p, <2 x double> %v)
  call void @llvm.prefetch(ptr %p, i32 1, i32 2)
  ret void
}

; CHECK-LABEL: define void @markers(
; CHECK-NEXT:  ret void
define void @markers() {
  call void @llvm.dbg.func.start(ptr null)
  call void @llvm.dbg.stoppoint(i32 1, i32 2, metadata !{})
  call void @llvm.dbg.region.start(ptr null)
  call void @llvm.dbg.region.end(ptr null)
  ret void
}

; CHECK-LABEL: define i32 @invoked(
; CHECK:       [[COUNT:%.*]] = call i64 @llvm.ctpop.i64(i64 %x)
; CHECK-NEXT:  %count = trunc i64 [[COUNT]] to i32
; CHECK-NEXT:  br label %done
define i32 @invoked(i64 %x) {
  %count = invoke i32 @llvm.ctpop.i64(i64 %x) to label %done unwind label %pad
done:
  ret i32 %count
pad:
  ret i32 0
}

; CHECK-LABEL: define i1 @renamed(
; CHECK:       call void (...) @llvm.localescape(ptr %slot)
; CHECK-NEXT:  call ptr @llvm.localrecover(ptr @renamed, ptr %p, i32 0)
; CHECK-NEXT:  call void @llvm.init.trampoline(ptr %p, ptr @markers, ptr %slot)
; CHECK-NEXT:  %code = call ptr @llvm.adjust.trampoline(ptr %p)
; CHECK-NEXT:  call i32 @setjmp(ptr %p) [[TWICE:#[0-9]+]]
; CHECK-NEXT:  %is.member = call i1 @llvm.type.test(ptr %code, metadata !"set")
define i1 @renamed(ptr %p) {
  %slot = alloca i32
  call void (...) @llvm.frameescape(ptr %slot)
  call ptr @llvm.framerecover(ptr @renamed, ptr %p, i32 0)
  %code = call ptr @llvm.init.trampoline(ptr %p, ptr @markers, ptr %slot)
  call i32 @llvm.setjmp(ptr %p)
  %is.member = call i1 @llvm.bitset.test(ptr %code, metadata !"set")
  ret i1 %is.member
}

; CHECK-LABEL: define <2 x double> @retyped(
; CHECK-NEXT:  [[MASK:%.*]] = bitcast <2 x double> %mask to <2 x i64>
; CHECK-NEXT:  %v = call <2 x double> @llvm.x86.avx.maskload.pd(ptr %p, <2 x i64> [[MASK]])
define <2 x double> @retyped(ptr %p, <2 x double> %mask) {
  %v = call <2 x double> @llvm.x86.avx.maskload.pd(ptr %p, <2 x double> %mask)
  ret <2 x double> %v
}

; CHECK: attributes [[TWICE]] = { returns_twice }
; CHECK: [[MEMBER]] = !{i64 0, !"set"}

declare i16 @llvm.atomic.las.i16(ptr addrspace(3), i16)
declare i16 @llvm.atomic.lcs(ptr addrspace(3), i16, i16)
declare void @llvm.atomic.swap.i8(float)
declare void @llvm.memory.barrier(i1, i1, i1, i1, i1)
declare void @llvm.memcpy.i32(ptr addrspace(1), ptr, i32, i32)
declare void @llvm.memmove.i80(ptr, ptr, i80, i32)
declare void @llvm.memset.i32(ptr, i8, i32, i32)
declare <2 x double> @llvm.x86.sse2.loadh.pd(<2 x double>, ptr)
declare void @llvm.x86.sse2.movnt.pd(ptr, <2 x double>)
declare void @llvm.prefetch(ptr, i32, i32)
declare void @llvm.dbg.func.start(ptr)
declare void @llvm.dbg.stoppoint(i32, i32, metadata)
declare void @llvm.dbg.region.start(ptr)
declare void @llvm.dbg.region.end(ptr)
declare i32 @llvm.ctpop.i64(i64)
declare <2 x double> @llvm.x86.avx.maskload.pd(ptr, <2 x double>)
declare void @llvm.frameescape(...)
declare ptr @llvm.framerecover(ptr, ptr, i32)
declare ptr @llvm.init.trampoline(ptr, ptr, ptr)
declare i32 @llvm.setjmp(ptr)
declare i1 @llvm.bitset.test(ptr, metadata)

!llvm.bitsets = !{!5}
!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C99, file: !2)
!2 = !DIFile(filename: "old.c", directory: "")
!3 = distinct !DISubprogram(name: "atomics", file: !2, unit: !1, type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition)
!4 = !DILocation(line: 7, scope: !3)
!5 = !{!"set", ptr @table, i64 0}
