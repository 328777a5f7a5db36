; A program of LLVM 2.x's removed instructions and runtime intrinsics computes what it did.
;
; RUN: %load %s -o %t.ll
; RUN: for level in 0 2; do clang -w -O$level %t.ll -o %t && %t | FileCheck %s --match-full-lines || exit 1; done

%node = type { i32, \2* }
@format = internal constant [7 x i8] c"%s %d\0A\00"
@label.heap = constant [5 x i8] c"heap\00"
@label.aligned = constant [8 x i8] c"aligned\00"
@label.pair = constant [5 x i8] c"pair\00"
@label.constants = constant [10 x i8] c"constants\00"
@label.vectors = constant [8 x i8] c"vectors\00"
@label.jump = constant [5 x i8] c"jump\00"
@label.exchange = constant [9 x i8] c"exchange\00"
@label.started = constant [8 x i8] c"started\00"
@label.overlap = constant [8 x i8] c"overlap\00"
@label.nested = constant [7 x i8] c"nested\00"
@started = global i32 0
@buffer = global [64 x i64] zeroinitializer, align 16
@llvm.global_ctors = appending global [1 x { i32, void ()* }] [ { i32, void ()* } { i32 65535, void ()* @start } ]

declare i32 @printf(i8*, ...)
declare i64 @malloc_usable_size(i8*)
declare i8* @mmap(i8*, i64, i32, i32, i32, i64)
declare i8* @llvm.init.trampoline(i8*, i8*, i8*)
declare void @llvm.frameescape(...)
declare i8* @llvm.framerecover(i8*, i8*, i32)
declare i8* @llvm.localaddress()
declare void @llvm.dbg.func.start({ }*)
declare extern_weak void @absent()
declare i32 @llvm.setjmp(i8*)
declare void @llvm.longjmp(i8*, i32)
declare i32 @llvm.sigsetjmp(i8*, i32)
declare void @llvm.siglongjmp(i8*, i32)
declare void @llvm.memmove.i32(i8*, i8*, i32, i32)

define internal void @start() {
  store i32 1, i32* @started
  ret void
}

define internal void @show(i8* %label, i32 %value) {
  call i32 (i8*, ...)* @printf(i8* getelementptr ([7 x i8]* @format, i32 0, i32 0), i8* %label, i32 %value)
  ret void
}

define internal { i32, float } @pair(float %x) {
  %twice = add float %x, %x
  ret i32 3, float %twice
}

define internal i32 @add.outer(i8* nest %frame, i32 %x) noinline {
  %slot = call i8* @llvm.framerecover(i8* bitcast (i32 ()* @nested to i8*), i8* %frame, i32 0)
  %typed = bitcast i8* %slot to i32*
  %outer = load i32* %typed
  %sum = add i32 %outer, %x
  ret i32 %sum
}

; Calls a nested function through a trampoline, in a page that can be written and run.
define i32 @nested() noinline {
  %local = alloca i32
  call void (...)* @llvm.frameescape(i32* %local)
  call void @llvm.dbg.func.start({ }* null)
  volatile store i32 30, i32* %local
  %frame = call i8* @llvm.localaddress()
  %page = call i8* @mmap(i8* null, i64 4096, i32 7, i32 34, i32 -1, i64 0)
  %code = call i8* @llvm.init.trampoline(i8* %page, i8* bitcast (i32 (i8*, i32)* @add.outer to i8*), i8* %frame)
  %function = bitcast i8* %code to i32 (i32)*
  %result = call i32 %function(i32 12)
  ret i32 %result
}

define i32 @main() {
entry:
; CHECK: started 1
  %started = volatile load i32* @started
  call void @show(i8* bitcast ([8 x i8]* @label.started to i8*), i32 %started)

; The last of 1000 nodes is inside the allocation.
; CHECK-NEXT: heap 1
  %count = add i32 %started, 999
  %nodes = malloc %node, i32 %count
  %bytes = bitcast %node* %nodes to i8*
  %size = call i64 @malloc_usable_size(i8* %bytes)
  %fits = icmp uge i64 %size, 16000
  %heap = zext i1 %fits to i32
  free %node* %nodes
  call void @show(i8* bitcast ([5 x i8]* @label.heap to i8*), i32 %heap)

; CHECK-NEXT: aligned 0
  %page = malloc i8, align 4096
  %address = ptrtoint i8* %page to i32
  %offset = and i32 %address, 4095
  call void @show(i8* bitcast ([8 x i8]* @label.aligned to i8*), i32 %offset)

; CHECK-NEXT: pair 8
  %pair = call { i32, float } @pair(float 2.5)
  %first = getresult { i32, float } %pair, 0
  %second = getresult { i32, float } %pair, 1
  %rounded = fptosi float %second to i32
  %sum = add i32 %first, %rounded
  call void @show(i8* bitcast ([5 x i8]* @label.pair to i8*), i32 %sum)
  br label %constants

; Three times the size of a node, plus 1 because the weak function is missing.
; CHECK-NEXT: constants 49
constants:
  %missing = phi i32 [ zext (i1 icmp eq (void ()* @absent, void ()* null) to i32), %entry ]
  %total = add i32 %missing, trunc (i64 mul (i64 ptrtoint (%node* getelementptr (%node* null, i32 1) to i64), i64 3) to i32)
  call void @show(i8* bitcast ([10 x i8]* @label.constants to i8*), i32 %total)

; CHECK-NEXT: vectors -1
  %less = vfcmp olt <2 x float> <float 1.0, float 3.0>, <float 2.0, float 2.0>
  %negative = vicmp slt <2 x i32> %less, zeroinitializer
  %lane0 = extractelement <2 x i32> %negative, i32 0
  %lane1 = extractelement <2 x i32> %negative, i32 1
  %lanes = add i32 %lane0, %lane1
  call void @show(i8* bitcast ([8 x i8]* @label.vectors to i8*), i32 %lanes)

; CHECK-NEXT: exchange 1
; CHECK-NEXT: exchange 67305985
  %before = cmpxchg i32* @started, i32 1, i32 67305985 acq_rel
  call void @show(i8* bitcast ([9 x i8]* @label.exchange to i8*), i32 %before)
  %after = cmpxchg i32* @started, i32 1, i32 6 release
  call void @show(i8* bitcast ([9 x i8]* @label.exchange to i8*), i32 %after)

; The bytes 1 2 3 4 become 1 1 2 3.
; CHECK-NEXT: overlap 50462977
  call void @llvm.memmove.i32(i8* getelementptr (i8* bitcast (i32* @started to i8*), i32 1), i8* bitcast (i32* @started to i8*), i32 3, i32 0)
  %moved = load i32* @started
  call void @show(i8* bitcast ([8 x i8]* @label.overlap to i8*), i32 %moved)

; CHECK-NEXT: nested 42
  %nested = call i32 @nested()
  call void @show(i8* bitcast ([7 x i8]* @label.nested to i8*), i32 %nested)

; CHECK-NEXT: jump 0
; CHECK-NEXT: jump 5
  %jumped = call i32 @llvm.setjmp(i8* bitcast ([64 x i64]* @buffer to i8*))
  call void @show(i8* bitcast ([5 x i8]* @label.jump to i8*), i32 %jumped)
  switch i32 %jumped, label %signals [ i32 0, label %jump ]
jump:
  call void @llvm.longjmp(i8* bitcast ([64 x i64]* @buffer to i8*), i32 5)
  unreachable

; CHECK-NEXT: jump 0
; CHECK-NEXT: jump 6
signals:
  %again = call i32 @llvm.sigsetjmp(i8* bitcast ([64 x i64]* @buffer to i8*), i32 1)
  call void @show(i8* bitcast ([5 x i8]* @label.jump to i8*), i32 %again)
  switch i32 %again, label %exit [ i32 0, label %signal.jump ]
signal.jump:
  call void @llvm.siglongjmp(i8* bitcast ([64 x i64]* @buffer to i8*), i32 6)
  unreachable
exit:
  ret i32 0
}
