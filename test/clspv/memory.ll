; RUN: %opt -passes='replace-opencl-builtin<mode=clspv>' -S %s | FileCheck %s --check-prefixes=CHECK,WORDS
; RUN: %opt -passes='replace-opencl-builtin<mode=clspv;f16-storage>' -S %s | FileCheck %s --check-prefixes=CHECK,HALVES
target triple = "spir"

; CHECK-LABEL: @scalars(
define spir_kernel void @scalars(ptr addrspace(1) %p, i32 %i) {
  ; HALVES-NEXT: [[AT:%.*]] = getelementptr inbounds i16, ptr addrspace(1) %p, i32 %i
  ; HALVES-NEXT: [[BITS:%.*]] = load i16, ptr addrspace(1) [[AT]], align 2
  ; HALVES-NEXT: [[WORD:%.*]] = zext i16 [[BITS]] to i32
  ; WORDS-NEXT:  [[INDEX:%.*]] = lshr i32 %i, 1
  ; WORDS-NEXT:  [[AT:%.*]] = getelementptr inbounds i32, ptr addrspace(1) %p, i32 [[INDEX]]
  ; WORDS-NEXT:  [[PART:%.*]] = and i32 %i, 1
  ; WORDS-NEXT:  [[WORD:%.*]] = load i32, ptr addrspace(1) [[AT]], align 4
  ; CHECK-NEXT:  [[PAIR:%.*]] = call <2 x float> @spirv.unpack.v2f16(i32 [[WORD]])
  ; HALVES-NEXT: %x = extractelement <2 x float> [[PAIR]], i32 0
  ; WORDS-NEXT:  %x = extractelement <2 x float> [[PAIR]], i32 [[PART]]
  %x = call spir_func float @_Z10vload_halfjPU3AS1KDh(i32 %i, ptr addrspace(1) %p)
  ; CHECK-NOT:   {{load|store}}
  ; CHECK:       [[WORD:%.*]] = call i32 @spirv.pack.v2f16(<2 x float>
  ; HALVES-NEXT: [[BITS:%.*]] = trunc i32 [[WORD]] to i16
  ; HALVES-NEXT: store i16 [[BITS]], {{.*}}, align 2
  ; WORDS-NEXT:  call i32 @spirv.atomic_xor(ptr addrspace(1) [[AT:%.*]], i32 1, i32 64, i32 0)
  ; WORDS-NOT:   {{load|store}}
  ; WORDS:       call i32 @spirv.atomic_xor(ptr addrspace(1) [[AT]], i32 1, i32 64, i32 %
  call spir_func void @_Z11vstore_halffjPU3AS1Dh(float %x, i32 %i, ptr addrspace(1) %p)
  ret void
}

; CHECK-LABEL: @other_spaces(
define void @other_spaces(ptr addrspace(3) %local, ptr %private, i32 %i, float %x) {
  ; HALVES: store i16 {{.*}}, ptr addrspace(3)
  ; WORDS:  ptrtoint ptr addrspace(3) %local
  ; WORDS:  call i32 @spirv.atomic_xor.local(ptr addrspace(3) {{.*}}, i32 2, i32 256, i32 0)
  call spir_func void @_Z11vstore_halffjPU3AS3Dh(float %x, i32 %i, ptr addrspace(3) %local)
  ; CHECK: store i16 {{.*}}, ptr %
  call spir_func void @_Z11vstore_halffjPDh(float %x, i32 %i, ptr %private)
  ret void
}

; Only the aligned forms promise more than their element's alignment.
; CHECK-LABEL: @vectors(
define void @vectors(ptr addrspace(1) %p, ptr addrspace(2) %constant, i32 %i) {
  ; CHECK:      [[WORD:%.*]] = load i32, ptr addrspace(2) {{.*}}, align 2
  ; CHECK-NEXT: %two = call <2 x float> @spirv.unpack.v2f16(i32 [[WORD]])
  %two = call spir_func <2 x float> @_Z11vload_half2jPU3AS2KDh(i32 %i, ptr addrspace(2) %constant)
  ; CHECK:         load <2 x i32>, {{.*}}, align 8
  ; CHECK-COUNT-2: @spirv.unpack.v2f16(
  ; CHECK-NEXT:    %four = shufflevector {{.*}} <i32 0, i32 1, i32 2, i32 3>
  %four = call spir_func <4 x float> @_Z12vloada_half4jPU3AS1KDh(i32 %i, ptr addrspace(1) %p)
  ; CHECK-NEXT: [[AT:%.*]] = getelementptr inbounds <2 x i32>, ptr addrspace(1) %p, i32 %i
  ; CHECK-NEXT: load <2 x i32>, ptr addrspace(1) [[AT]], align 8
  call spir_func <4 x float> @_Z20__clspv_vloada_half4jPU3AS1KDv2_j(i32 %i, ptr addrspace(1) %p)
  ; CHECK-COUNT-2: @spirv.pack.v2f16(
  ; CHECK:         store <2 x i32> {{.*}}, align 2
  call spir_func void @_Z12vstore_half4Dv4_fjPU3AS1Dh(<4 x float> %four, i32 %i, ptr addrspace(1) %p)
  ; CHECK: %plain = load <4 x float>, {{.*}}, align 4
  %plain = call spir_func <4 x float> @_Z6vload4jPU3AS1Kf(i32 %i, ptr addrspace(1) %p)
  ; CHECK: store <4 x float> %plain, {{.*}}, align 4
  call spir_func void @_Z7vstore4Dv4_fjPU3AS1f(<4 x float> %plain, i32 %i, ptr addrspace(1) %p)
  ret void
}

declare spir_func float @_Z10vload_halfjPU3AS1KDh(i32, ptr addrspace(1))
declare spir_func void @_Z11vstore_halffjPU3AS1Dh(float, i32, ptr addrspace(1))
declare spir_func void @_Z11vstore_halffjPU3AS3Dh(float, i32, ptr addrspace(3))
declare spir_func void @_Z11vstore_halffjPDh(float, i32, ptr)
declare spir_func <2 x float> @_Z11vload_half2jPU3AS2KDh(i32, ptr addrspace(2))
declare spir_func <4 x float> @_Z12vloada_half4jPU3AS1KDh(i32, ptr addrspace(1))
declare spir_func <4 x float> @_Z20__clspv_vloada_half4jPU3AS1KDv2_j(i32, ptr addrspace(1))
declare spir_func void @_Z12vstore_half4Dv4_fjPU3AS1Dh(<4 x float>, i32, ptr addrspace(1))
declare spir_func <4 x float> @_Z6vload4jPU3AS1Kf(i32, ptr addrspace(1))
declare spir_func void @_Z7vstore4Dv4_fjPU3AS1f(<4 x float>, i32, ptr addrspace(1))
