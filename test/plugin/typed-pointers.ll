; REQUIRES: typed-pointers
; RUN: not %opt -opaque-pointers=0 -passes=pocl-link -disable-output %s 2>&1 | FileCheck %s
; CHECK: error: pocl-link: the module uses typed pointers
define void @f(i32* %p) {
  ret void
}
