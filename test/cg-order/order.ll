; RUN: %opt -passes='print<cg-order>' -disable-output %s 2>&1 | FileCheck %s --check-prefixes=PRINT,CHECK
; RUN: %opt -passes=cg-order -S < %s > %t.ll
; RUN: defined() { sed -n 's/^define.*@\(.*\)(.*/  \1/p' "$1"; }
; RUN: defined %t.ll | FileCheck %s
; RUN: %opt -passes='cg-order<bottom-up>' -S < %s > %t.up.ll
; RUN: defined %t.up.ll | tac | FileCheck %s
; A second run changes nothing.
; RUN: %opt -passes=cg-order -S < %t.ll | diff %t.ll -
; RUN: %opt -passes='cg-order<bottom-up>' -S < %t.up.ll | diff %t.up.ll -

; PRINT: Call graph order:
; CHECK:      {{^}}  calls_kernel{{$}}
; CHECK-NEXT: {{^}}  spir{{$}}
; CHECK-NEXT: {{^}}  amd{{$}}
; CHECK-NEXT: {{^}}  ptx{{$}}
; CHECK-NEXT: {{^}}  dead{{$}}
; CHECK-NEXT: {{^}}  shared{{$}}
; CHECK-NEXT: {{^}}  ping{{$}}
; CHECK-NEXT: {{^}}  pong{{$}}
; CHECK-NEXT: {{^}}  below_cycle{{$}}
; CHECK-NEXT: {{^}}  in_table{{$}}
; CHECK-NEXT: {{^}}  aliased{{$}}
; CHECK-NEXT: {{^}}  invoked{{$}}
; CHECK-NEXT: {{^}}  lonely{{$}}
; PRINT-NEXT: Cycle: ping, pong
; CHECK-NOT: {{.}}

@table = constant [1 x ptr] [ptr @in_table]
@alias = alias void (), ptr @aliased
declare i32 @personality(...)

define void @lonely() {
  ret void
}
define void @shared() {
  ret void
}
define void @below_cycle() {
  ret void
}
define void @in_table() {
  ret void
}
define void @aliased() {
  ret void
}
define void @invoked() {
  ret void
}
define void @dead() {
  call void @shared()
  ret void
}
define void @ping() {
  call void @pong()
  ret void
}
define void @pong() {
  call void @ping()
  call void @below_cycle()
  ret void
}
define spir_kernel void @spir() {
  call void @shared()
  call void @shared()
  ret void
}
define amdgpu_kernel void @amd() {
  call void @ping()
  %f = load ptr, ptr @table
  call void %f()
  ret void
}
define ptx_kernel void @ptx() personality ptr @personality {
  call void @alias()
  invoke void @invoked() to label %done unwind label %thrown
thrown:
  landingpad i32 cleanup
  ret void
done:
  ret void
}
define spir_kernel void @calls_kernel() {
  call void @spir()
  ret void
}
