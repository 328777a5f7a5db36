; Every bad call is reported, with its builtin, its caller and the cause.
; RUN: not %opt -passes=cmcl-translate -disable-output %s 2>&1 | FileCheck %s
; RUN: not %opt -passes='cmcl-translate<mode=portable>' -disable-output %s 2>&1 | FileCheck %s

@__cmcl_barrier = global i32 0
declare i32 @llvm.genx.barrier()

; CHECK: error: cmcl-translate:
define void @f(i32 %n, i16 %at, i1 %c, float %x, <4 x i8> %m, <4 x i32> %v, <4 x i64> %w, <4 x float> %u, ptr %p) {
  ; CHECK-SAME: cannot lower __cm_cl_sinh, called by f: CM-CL has no builtin __cm_cl_sinh
  call float @__cm_cl_sinh(float %x, i1 false)
  ; CHECK-NEXT: cannot lower __cm_cl_rdregion, called by f: CM-CL has no builtin __cm_cl_rdregion
  call <4 x i32> @__cm_cl_rdregion(<4 x i32> %v)
  ; CHECK-NEXT: cannot lower __cm_cl_fma, called by f: the number of operands is 2, but it must be 3
  call float @__cm_cl_fma(float %x, float %x)
  ; CHECK-NEXT: cannot lower __cm_cl_lzd, called by f: the number of operands is 2, but it must be 1
  call i32 @__cm_cl_lzd(i32 %n, i32 %n)
  ; CHECK-NEXT: cannot lower __cm_cl_sqrt, called by f: operand 2 must be an integer constant
  call float @__cm_cl_sqrt(float %x, i1 %c)
  ; CHECK-NEXT: cannot lower __cm_cl_sqrt, called by f: operand 2 must be an integer constant
  call float @__cm_cl_sqrt(float %x, i1 undef)
  ; CHECK-NEXT: cannot lower __cm_cl_select, called by f: operand 1 is i8, but it must be a vector
  call i32 @__cm_cl_select(i8 1, i32 %n, i32 %n)
  ; CHECK-NEXT: cannot lower __cm_cl_select, called by f: operand 3 is <4 x float>, but it must be <4 x i32>
  call <4 x i32> @__cm_cl_select(<4 x i8> %m, <4 x i32> %v, <4 x float> %u)
  ; CHECK-NEXT: cannot lower __cm_cl_smin, called by f: operand 2 is i32, but it must have 4 lanes
  call <4 x i32> @__cm_cl_smin(<4 x i32> %v, i32 %n)
  ; CHECK-NEXT: cannot lower __cm_cl_ceil, called by f: operand 1 is i32, but it must hold half, float or double
  call i32 @__cm_cl_ceil(i32 %n)
  ; CHECK-NEXT: cannot lower __cm_cl_lzd, called by f: operand 1 is i16, but it must be i32
  call i16 @__cm_cl_lzd(i16 %at)
  ; CHECK-NEXT: cannot lower __cm_cl_cbit, called by f: operand 1 is <4 x i64>, but it must hold integers of 8, 16 or 32 bits
  call <4 x i32> @__cm_cl_cbit(<4 x i64> %w)
  ; CHECK-NEXT: cannot lower __cm_cl_floor, called by f: the result is void, but it must be float
  call void @__cm_cl_floor(float %x)
  ; CHECK-NEXT: cannot lower __cm_cl_local_id, called by f: the result is <4 x i32>, but it must have 3 lanes
  call <4 x i32> @__cm_cl_local_id()
  ; CHECK-NEXT: cannot lower __cm_cl_addc, called by f: operand 1 is i32, but it must be a pointer
  call i32 @__cm_cl_addc(i32 %n, i32 %n, i32 %n)
  ; CHECK-NEXT: cannot lower __cm_cl_any, called by f: operand 1 is <vscale x 4 x i8>, but it must be a vector
  call i1 @__cm_cl_any(<vscale x 4 x i8> zeroinitializer)
  ; CHECK-NEXT: cannot lower __cm_cl_rdregion_int, called by f: operand 1 is <4 x float>, but it must hold integers
  call <4 x float> @__cm_cl_rdregion_int(<4 x float> %u, i32 0, i32 4, i32 1, i16 0)
  ; CHECK-NEXT: cannot lower __cm_cl_rdregion_int, called by f: operand 3 must be an integer constant
  call <2 x i32> @__cm_cl_rdregion_int(<4 x i32> %v, i32 0, i32 %n, i32 1, i16 %at)
  ; CHECK-NEXT: cannot lower __cm_cl_rdregion_int, called by f: the width is 0, but it must divide the region's 2 lanes
  call <2 x i32> @__cm_cl_rdregion_int(<4 x i32> %v, i32 0, i32 0, i32 1, i16 %at)
  ; CHECK-NEXT: cannot lower __cm_cl_rdregion_int, called by f: the width is 2, but it must divide the region's 3 lanes
  call <3 x i32> @__cm_cl_rdregion_int(<4 x i32> %v, i32 0, i32 2, i32 1, i16 %at)
  ; CHECK-NEXT: cannot lower __cm_cl_rdregion_int, called by f: the strides are 0 and -1, but neither may be negative
  call <2 x i32> @__cm_cl_rdregion_int(<4 x i32> %v, i32 0, i32 2, i32 -1, i16 %at)
  ; CHECK-NEXT: cannot lower __cm_cl_rdregion_int, called by f: the offset is 2 bytes, but it must be a multiple of 4
  call <2 x i32> @__cm_cl_rdregion_int(<4 x i32> %v, i32 0, i32 2, i32 1, i16 2)
  ; CHECK-NEXT: cannot lower __cm_cl_wrregion_int, called by f: the region reaches lane 4, which <4 x i32> does not have
  call <4 x i32> @__cm_cl_wrregion_int(<4 x i32> %v, <4 x i32> %v, i32 0, i32 4, i32 1, i16 4)
  ; CHECK-NEXT: cannot lower __cm_cl_gather, called by f: there is no address space -1
  call <4 x i32> @__cm_cl_gather(i32 -1, <4 x i64> %w, i32 4, <4 x i8> %m, <4 x i32> %v)
  ; CHECK-NEXT: cannot lower __cm_cl_scatter, called by f: the alignment is 3, but it must be 0 or a power of two
  call void @__cm_cl_scatter(<4 x i32> %v, i32 1, <4 x i64> %w, i32 3, <4 x i8> %m)
  ; CHECK-NEXT: cannot lower __cm_cl_atomicrmw, called by f: there is no read-modify-write operation 10
  call i32 @__cm_cl_atomicrmw(ptr %p, i32 10, i32 %n, i32 0, i32 0)
  ; CHECK-NEXT: cannot lower __cm_cl_atomicrmw, called by f: operation 13 does not apply to i32
  call i32 @__cm_cl_atomicrmw(ptr %p, i32 13, i32 %n, i32 0, i32 0)
  ; CHECK-NEXT: cannot lower __cm_cl_atomicrmw, called by f: operation 0 does not apply to float
  call float @__cm_cl_atomicrmw(ptr %p, i32 0, float %x, i32 0, i32 0)
  ; CHECK-NEXT: cannot lower __cm_cl_atomicrmw, called by f: the memory order is 5, but it must be 0 to 4
  call i32 @__cm_cl_atomicrmw(ptr %p, i32 0, i32 %n, i32 5, i32 0)
  ; CHECK-NEXT: cannot lower __cm_cl_atomicrmw, called by f: the memory scope is -1, but it must be 0 to 4
  call i32 @__cm_cl_atomicrmw(ptr %p, i32 0, i32 %n, i32 0, i32 -1)
  ; CHECK-NEXT: cannot lower __cm_cl_cmpxchg, called by f: operand 2 is float, but it must hold an integer or a pointer
  call float @__cm_cl_cmpxchg(ptr %p, float %x, float %x, i32 0, i32 0, i32 0)
  ; CHECK-NEXT: cannot lower __cm_cl_cmpxchg, called by f: the failure order is 2, but a failure stores nothing to release
  call i32 @__cm_cl_cmpxchg(ptr %p, i32 %n, i32 %n, i32 4, i32 2, i32 0)
  ; CHECK-NEXT: cannot lower __cm_cl_cmpxchg, called by f: the failure order is 3
  call i32 @__cm_cl_cmpxchg(ptr %p, i32 %n, i32 %n, i32 4, i32 3, i32 0)
  ; CHECK-NEXT: cannot lower __cm_cl_fence, called by f: the memory order is 0, but a relaxed fence orders nothing
  call void @__cm_cl_fence(i32 0, i32 2)
  ; CHECK-NEXT: cannot lower __cm_cl_packed_4bit_upconvert_lut, called by f: {{the table is <4 x i32>, but it must have 16 or 32 lanes|it has no portable meaning}}
  call <4 x i32> @__cm_cl_packed_4bit_upconvert_lut(<4 x i32> %v, <4 x i8> %m)
  ; CHECK-NEXT: cannot lower __cm_cl_barrier, called by f: it needs {{llvm.genx.barrier|__cmcl_barrier}} to be a function of type void (), but the module has i32
  call void @__cm_cl_barrier()
  ret void
}

declare void @__cm_cl_sinh(...)
declare void @__cm_cl_rdregion(...)
declare void @__cm_cl_fma(...)
declare void @__cm_cl_lzd(...)
declare void @__cm_cl_sqrt(...)
declare void @__cm_cl_select(...)
declare void @__cm_cl_smin(...)
declare void @__cm_cl_ceil(...)
declare void @__cm_cl_cbit(...)
declare void @__cm_cl_floor(...)
declare void @__cm_cl_local_id(...)
declare void @__cm_cl_addc(...)
declare void @__cm_cl_any(...)
declare void @__cm_cl_rdregion_int(...)
declare void @__cm_cl_wrregion_int(...)
declare void @__cm_cl_gather(...)
declare void @__cm_cl_scatter(...)
declare void @__cm_cl_atomicrmw(...)
declare void @__cm_cl_cmpxchg(...)
declare void @__cm_cl_fence(...)
declare void @__cm_cl_packed_4bit_upconvert_lut(...)
declare void @__cm_cl_barrier(...)
