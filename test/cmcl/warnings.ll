; Doubtful code that Intel's translator accepts still translates.
; RUN: %opt -passes=cmcl-translate -S %s 2> %t.genx | FileCheck %s --check-prefix=IR
; RUN: %opt -passes='cmcl-translate<mode=portable>' -S %s 2> %t.portable | FileCheck %s --check-prefix=IR
; RUN: FileCheck %s --implicit-check-not=warning < %t.genx
; RUN: diff %t.genx %t.portable
; IR-NOT: __cm_cl_

; CHECK-DAG: warning: cmcl-translate: dropping __cm_cl_subb, which nothing calls: CM-CL has no builtin __cm_cl_subb
declare void @__cm_cl_subb()
declare void @__cm_cl_trap()
declare <2 x i32> @__cm_cl_select(<2 x i8>, <2 x i32>, <2 x i32>)
declare <2 x i32> @__cm_cl_rdregion_int(<2 x i32>, i32, i32, i32, i16)

define void @f(<2 x i32> %a, <2 x i32> %b, i16 %offset) {
  call <2 x i32> @__cm_cl_select(<2 x i8> <i8 0, i8 -1>, <2 x i32> %a, <2 x i32> %b)
  ; CHECK-DAG: warning: cmcl-translate: __cm_cl_select, called by f: lane 1 of the mask is not zero, but counts as false
  call <2 x i32> @__cm_cl_select(<2 x i8> <i8 1, i8 2>, <2 x i32> %a, <2 x i32> %b)
  ; CHECK-DAG: warning: cmcl-translate: __cm_cl_rdregion_int, called by f: the region reaches lane 2, which <2 x i32> does not have
  call <2 x i32> @__cm_cl_rdregion_int(<2 x i32> %a, i32 0, i32 2, i32 2, i16 %offset)
  ret void
}
