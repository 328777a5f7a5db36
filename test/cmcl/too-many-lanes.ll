; LLVM 16 refuses so long an argument by itself.
; REQUIRES: llvm-19
; RUN: not %opt -passes='cmcl-translate<mode=portable>' -disable-output %s 2>&1 | FileCheck %s
; CHECK: __cm_cl_any, called by f: operand 1 is <65537 x i8>, but it must have at most 65536 lanes

declare i1 @__cm_cl_any(<65537 x i8>)

define i1 @f(<65537 x i8> %mask) {
  %any = call i1 @__cm_cl_any(<65537 x i8> %mask)
  ret i1 %any
}
