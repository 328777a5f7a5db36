; The text of LLVM 2.x to 3.6. A comment may hold anything: load i32* %p, "unclosed, ( [ {
;
; RUN: %load %s 2> %t.warnings | FileCheck %s --implicit-check-not=dbg --implicit-check-not=legacy \
; RUN:   --implicit-check-not=weak.reference
; RUN: FileCheck %s --check-prefix=WARNING < %t.warnings
; WARNING:     warning: autoupgrade: {{.*}}syntax.ll: dropped its debug info, whose format LLVM no longer reads
; WARNING-NOT: warning

; The same, as Windows saves it.
; RUN: rm -rf %t && mkdir %t && (printf '\xEF\xBB\xBF'; sed 's/$/\r/' %s) > "%t/old file.ll"
; RUN: %load "%t/old file.ll" 2> /dev/null | diff - <(%load %s 2> /dev/null)

deplibs = [ "m", "c" ]
%early = type { %later, %pointer }
%later = type [2 x i16]
%pointer = type i32*
%pointer = type i32*
%callee = type i32 (i8 signext, ...)
type { i8, opaque* }
"struct.a::b" = type { i64 }

; CHECK: target datalayout = "e-p:64:64:64-i64:64:64"
target datalayout = "e-p:64:64:64-S0-i64:64:64-"
; CHECK: target triple = "x86_64-unknown-linux-gnu"
target triple = "x86_64-unknown-linux-gnu"

; CHECK-DAG: %early = type { [2 x i16], ptr }
; CHECK-DAG: @text = private constant [32 x i8] c"load i32* %p ; metadata unwind \E9"
@text = linker_private constant [32 x i8] c"load i32* %p ; metadata unwind \E9"
; CHECK-DAG: @hidden = internal global %early zeroinitializer
@hidden = internal hidden global %early zeroinitializer
; CHECK-DAG: @auto = linkonce_odr global %"struct.a::b" zeroinitializer
@auto = linker_private_weak_def_auto global "struct.a::b" zeroinitializer
; CHECK-DAG: @imported = external dllimport global i32
@imported = dllimport global i32
; CHECK-DAG: @ordered = internal unnamed_addr addrspace(3) constant i32 1
@ordered = internal addrspace(3) unnamed_addr constant i32 1
; CHECK-DAG: @trailing = addrspace(5) global float 1.000000e+00, align 4
@trailing = global float 1.0 addrspace(5), align 4
; CHECK-DAG: @0 = internal global %0 zeroinitializer
internal global %0 zeroinitializer
; CHECK-DAG: @element = global ptr getelementptr {{.*}}(%early, ptr @hidden, i32 0, i32 1)
@element = global i32** getelementptr (%early* @hidden, i32 0, i32 1)
; CHECK-DAG: @other = weak alias i32 (ptr), ptr @memory
@other = alias weak i32 (i32*)* @memory
; CHECK-DAG: @cast = internal alias i8, ptr @hidden
@cast = alias internal bitcast (%early* @hidden to i8*)
; CHECK-DAG: @user = global ptr @maker
@weak.reference = alias weak void ()* ()* @maker
@user = global void ()* ()* @weak.reference
@llvm.dbg.compile_unit = internal constant { i32 } { i32 458769 }, section "llvm.metadata"
$group = comdat any

declare i32 @variadic(i8 signext, ...)
declare i32 @variadic(i8 signext, ...)
declare i32 @memory(i32*)
declare void ()* @maker()
declare void @llvm.dbg.declare(metadata, metadata)
declare void @llvm.dbg.stoppoint(i32, i32, { }*)

; CHECK-LABEL: define i32 @memory(ptr %p) comdat($group) {
define i32 @memory(%pointer %p) comdat $group
begin
; CHECK-NEXT: %"alloca point" = load volatile i32, ptr %p, align 4{{$}}
  "alloca point" = volatile load %pointer %p, align 0, !dbg !1
; CHECK-NEXT: store volatile i32 %"alloca point", ptr @imported, align 4{{$}}
  volatile store i32 "alloca point", i32* @imported, !tbaa !2
  call void @llvm.dbg.declare(metadata !{i32* %p}, metadata !1)
  call void @llvm.dbg.stoppoint(i32 1, i32 2, { }* bitcast ({ i32 }* @llvm.dbg.compile_unit to { }*))
; CHECK-NEXT: %1 = load atomic i32, ptr %p syncscope("singlethread") acquire, align 4, !range
  load atomic i32* %p singlethread acquire, align 4, !range !4
; CHECK-NEXT: [[PAIR:%.*]] = cmpxchg ptr %p, i32 0, i32 %1 acq_rel acquire
; CHECK-NEXT: %2 = extractvalue { i32, i1 } [[PAIR]], 0
  %2 = cmpxchg i32* %p, i32 0, i32 %1 acq_rel
; CHECK-NEXT: %3 = cmpxchg ptr %p, i32 0, i32 1 seq_cst monotonic
  %3 = cmpxchg i32* %p, i32 0, i32 1 seq_cst monotonic
; CHECK-NEXT: %lanes = getelementptr inbounds i32, <2 x ptr> undef, <2 x i32> zeroinitializer
  %lanes = getelementptr inbounds <2x i32*> undef, <2 x i32> zeroinitializer
; CHECK-NEXT: [[BITS:%.*]] = ptrtoint ptr %p to i64
; CHECK-NEXT: %far = inttoptr i64 [[BITS]] to ptr addrspace(1)
  %far = bitcast i32* %p to i8 addrspace(1)*
; CHECK-NEXT: %wide = load i64, ptr null, align 8
  %wide = load i64* null
  br label %"7"
; CHECK: "7":
7:
  ret i32 %2
end

; CHECK-LABEL: define void @structs(ptr sret(%early) %out, ptr byval(%early) align 4 %in, i8 zeroext %x)
define void @structs(%early* sret %out, %early* byval align 4 %in, i8 zext %x) "key"="value" {
; CHECK-NEXT: call void @structs(ptr sret(%early) %out, ptr byval(%early) align 4 %in, i8 zeroext %x)
  call void @structs(%early* %out sret, %early* %in byval align 4, i8 %x zeroext)
  ret void
}

; CHECK-LABEL: define signext i8 @calls(ptr %f, <2 x float> %v)
define i8 @calls(%callee* %f, <2 x float> %v) signext nounwind {
; CHECK-NEXT: %direct = tail call i32 (i8, ...) @variadic(i8 signext 1, i32 2)
  %direct = tail call i32 (i8 signext, ...)* @variadic(i8 sext 1, i32 2)
; CHECK-NEXT: %indirect = call i32 (i8, ...) %f(i8 1)
  %indirect = call %callee* %f(i8 1)
; CHECK-NEXT: %made = call ptr @maker()
  %made = call void ()* ()* @maker()
; CHECK-NEXT: call void @maker(i32 1)
  call void bitcast (void ()* ()* @maker to void (i32)*)(i32 1)
; CHECK-NEXT: %same = call signext i8 @calls(ptr %f, <2 x float> %v)
  %same = call i8 @calls(%callee* %f, <2 x float> %v) sext
; CHECK-NEXT: %1 = sext i8 %same to i16
  sext i8 %same to i16
; CHECK-NEXT: %product = fmul <2 x float> %v, %v
  %product = mul <2 x float> %v, %v
; CHECK-NEXT: call i32 asm "", "=r,=*m,r,*m,~{memory}"(ptr elementtype(i32) @imported, ptr @hidden, ptr elementtype(%early) @hidden)
  call i32 asm "", "=r,=*m,r,*m,~{memory}"(i32* @imported, %early* @hidden, %early* @hidden)
  ret i8 %same
}

; CHECK: !named = !{[[NODE:![0-9]+]]}
; CHECK: !llvm.linker.options = !{[[OPTION:![0-9]+]]}
; CHECK: [[NODE]] = !{!"metadata i32*", ptr @hidden, null}
; CHECK: [[OPTION]] = !{!"-lz"}
!llvm.module.flags = !{!5}
!5 = metadata !{i32 6, metadata !"Linker Options", metadata !{metadata !{metadata !"-lz"}}}
!named = !{!0}
!llvm.dbg.cu = !{!1}
!0 = metadata !{metadata !"metadata i32*", %early* @hidden, null}
!1 = metadata !{i32 786449, metadata !1, i32* @long.gone}
!2 = metadata !{metadata !"int", metadata !3}
!3 = metadata !{metadata !"Simple C/C++ TBAA", null}
!4 = metadata !{i32 0, i32 2}
