; A builtin can only be declared and called.
; RUN: not %opt -passes=cmcl-translate -disable-output %s 2>&1 | FileCheck %s

; CHECK:      error: cmcl-translate: cannot lower __cm_cl_lzd, used by passes_it: its address is taken
; CHECK-NEXT: cannot lower __cm_cl_lzd, used by stores_it: its address is taken
; CHECK-NEXT: cannot lower __cm_cl_lzd, used by table: its address is taken
declare i32 @__cm_cl_lzd(i32)
; CHECK-NEXT: cannot lower __cm_cl_barrier, used by invokes: a builtin must be reached by call, not by invoke
declare void @__cm_cl_barrier()

; CHECK-NEXT: cannot lower __cm_cl_bfrev, used by calls: the module defines it
define i32 @__cm_cl_bfrev(i32 %x) {
  ret i32 %x
}

; CHECK-NEXT: cannot lower __cm_cl_unused: the module defines it
; CHECK-NOT:  cannot
define void @__cm_cl_unused() {
  ret void
}

@table = global [1 x ptr] [ptr @__cm_cl_lzd]
declare i32 @other(ptr)

define void @stores_it(ptr %p) {
  store ptr @__cm_cl_lzd, ptr %p
  ret void
}

define void @passes_it() {
  call i32 @other(ptr @__cm_cl_lzd)
  ret void
}

define void @calls() {
  call i32 @__cm_cl_lzd(i32 1)
  call i32 @__cm_cl_bfrev(i32 1)
  ret void
}

define void @invokes() personality ptr @other {
  invoke void @__cm_cl_barrier() to label %done unwind label %pad
pad:
  landingpad i32 cleanup
  br label %done
done:
  ret void
}
