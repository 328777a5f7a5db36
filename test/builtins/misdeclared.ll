; A declaration whose types cannot be those of its name is an error, and all are reported.
; RUN: not %opt -passes=replace-opencl-builtin -disable-output %s 2>&1 | FileCheck %s
; CHECK: error: replace-opencl-builtin: cannot lower clz(int), called by f: the signature i32 (float) does not fit that name
; CHECK-NEXT: cannot lower popcount(int4), called by f: the signature i32 (<4 x i32>) does not fit that name
; CHECK-NEXT: cannot lower atomic_inc(volatile AS1 int*), called by f: the signature i32 () does not fit that name
; CHECK-NEXT: cannot lower async_work_group_copy({{.*}}), called by f: it is declared to return i64, not ptr

target triple = "spir64"

define void @f(ptr addrspace(3) %to, ptr addrspace(1) %from) {
  call i32 @_Z3clzi(float 1.0)
  call i32 @_Z8popcountDv4_i(<4 x i32> zeroinitializer)
  call i32 @_Z10atomic_incPU3AS1Vi()
  call i64 @_Z21async_work_group_copyPU3AS3iPU3AS1Kim9ocl_event(ptr addrspace(3) %to, ptr addrspace(1) %from, i64 1, ptr null)
  ret void
}

declare i32 @_Z3clzi(float)
declare i32 @_Z8popcountDv4_i(<4 x i32>)
declare i32 @_Z10atomic_incPU3AS1Vi()
declare i64 @_Z21async_work_group_copyPU3AS3iPU3AS1Kim9ocl_event(ptr addrspace(3), ptr addrspace(1), i64, ptr)
