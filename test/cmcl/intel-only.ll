; Builtins, and uses of builtins, that only Intel's back end can compile.
; RUN: %opt -passes=cmcl-translate -S %s | FileCheck %s --implicit-check-not=__cm_cl_
; RUN: not %opt -passes='cmcl-translate<mode=portable>' -disable-output %s 2>&1 | FileCheck %s --check-prefix=PORTABLE

define void @f(<16 x i32> %v, <16 x i8> %m, <2 x i8> %cache, i8 %opcode) {
  ; CHECK:    %lut = call <16 x i32> @llvm.vc.internal.packed.4bit.upconvert.lut.v16i32.v16i8(<16 x i32> %v, <16 x i8> %m)
  ; PORTABLE: cannot lower __cm_cl_packed_4bit_upconvert_lut, called by f: it has no portable meaning
  %lut = call <16 x i32> @__cm_cl_packed_4bit_upconvert_lut(<16 x i32> %v, <16 x i8> %m)
  ; CHECK-NEXT:    [[LOW:%.*]] = trunc <16 x i8> %m to <16 x i1>
  ; CHECK-NEXT:    %bti = call <16 x i32> @llvm.vc.internal.lsc.atomic.bti.v16i32.v16i1.v2i8.v16i32(<16 x i1> [[LOW]], i8 12, i8 2, i8 3, <2 x i8> %cache, i32 5, <16 x i32> %v, i16 1, i32 0, <16 x i32> %v, <16 x i32> undef, <16 x i32> %lut)
  ; PORTABLE-NEXT: cannot lower __cm_cl_vector_atomic_bti, called by f: it has no portable meaning
  %bti = call <16 x i32> @__cm_cl_vector_atomic_bti(<16 x i8> %m, i8 12, i8 2, i8 3, <2 x i8> %cache, i32 5, <16 x i32> %v, i16 1, i32 0, <16 x i32> %v, <16 x i32> undef, <16 x i32> %lut)
  ; PORTABLE-NEXT: __cm_cl_vector_atomic_slm, called by f: portable mode needs a constant opcode
  call <16 x i32> @__cm_cl_vector_atomic_slm(<16 x i8> %m, i8 %opcode, i8 2, i8 3, <2 x i8> %cache, i32 0, <16 x i32> %v, i16 1, i32 0, <16 x i32> %v, <16 x i32> %v, <16 x i32> %v)
  ; PORTABLE-NEXT: __cm_cl_vector_atomic_slm, called by f: the opcode is 27, but it must be 8 to 26
  call <16 x i32> @__cm_cl_vector_atomic_slm(<16 x i8> %m, i8 27, i8 2, i8 3, <2 x i8> %cache, i32 0, <16 x i32> %v, i16 1, i32 0, <16 x i32> %v, <16 x i32> %v, <16 x i32> %v)
  ; PORTABLE-NEXT: __cm_cl_vector_atomic_slm, called by f: address size 3 does not fit the indices, <16 x i32>
  call <16 x i32> @__cm_cl_vector_atomic_slm(<16 x i8> %m, i8 12, i8 3, i8 3, <2 x i8> %cache, i32 0, <16 x i32> %v, i16 1, i32 0, <16 x i32> %v, <16 x i32> %v, <16 x i32> %v)
  ; PORTABLE-NEXT: __cm_cl_vector_atomic_slm, called by f: data size 4 does not fit <16 x i32>
  call <16 x i32> @__cm_cl_vector_atomic_slm(<16 x i8> %m, i8 12, i8 2, i8 4, <2 x i8> %cache, i32 0, <16 x i32> %v, i16 1, i32 0, <16 x i32> %v, <16 x i32> %v, <16 x i32> %v)
  ; PORTABLE-NEXT: __cm_cl_vector_atomic_slm, called by f: a floating-point operation needs 16 bits or more
  call <16 x i32> @__cm_cl_vector_atomic_slm(<16 x i8> %m, i8 19, i8 2, i8 5, <2 x i8> %cache, i32 0, <16 x i32> %v, i16 1, i32 0, <16 x i32> %v, <16 x i32> %v, <16 x i32> %v)
  ret void
}

declare void @__cm_cl_packed_4bit_upconvert_lut(...)
declare void @__cm_cl_vector_atomic_bti(...)
declare void @__cm_cl_vector_atomic_slm(...)
