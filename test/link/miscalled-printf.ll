; A call that could not be one of `printf` stays as it is, while the others get the library's address space.
; RUN: split-file %s %t
; RUN: %opt -passes='pocl-link<lib=%t/library.ll;no-cache;device-printf>' -S %t/kernel.ll | FileCheck %s
; CHECK: [[FORMAT:%.+]] = addrspacecast ptr %format to ptr addrspace(2)
; CHECK-NEXT: call i32 (ptr addrspace(2), ...) @_cl_printf(ptr addrspace(2) [[FORMAT]])
; CHECK-NEXT: call i32 @_cl_printf()
; CHECK-NEXT: call i32 @_cl_printf(i32 1)
; CHECK-NEXT: %wide = call i64 @_cl_printf(ptr %format)

;--- library.ll
target triple = "spir64"

define i32 @printf(ptr addrspace(2) %format, ...) {
  ret i32 0
}

;--- kernel.ll
target triple = "spir64"

define i64 @f(ptr %format) {
  call i32 (ptr, ...) @printf(ptr %format)
  call i32 @printf()
  call i32 @printf(i32 1)
  %wide = call i64 @printf(ptr %format)
  ret i64 %wide
}

declare i32 @printf(ptr, ...)
