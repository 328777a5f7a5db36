; Regions.
; RUN: %opt -passes=cmcl-translate -S %s | FileCheck %s --check-prefixes=CHECK,GENX --implicit-check-not=__cm_cl_
; RUN: %opt -passes='cmcl-translate<mode=portable>' -S %s \
; RUN:   | FileCheck %s --check-prefixes=CHECK,PORTABLE --implicit-check-not=__cm_cl_ --implicit-check-not=genx.

; With a constant offset.
; CHECK-LABEL: @constant(
define void @constant(<8 x i32> %i, <4 x i32> %j, <8 x half> %h, <2 x half> %g) {
  ; GENX-NEXT:     %a = call <4 x i32> @llvm.genx.rdregioni.v4i32.v8i32.i16(<8 x i32> %i, i32 4, i32 2, i32 1, i16 8, i32 undef)
  ; PORTABLE-NEXT: %a = shufflevector <8 x i32> %i, <8 x i32> poison, <4 x i32> <i32 2, i32 3, i32 6, i32 7>
  %a = call <4 x i32> @__cm_cl_rdregion_int(<8 x i32> %i, i32 4, i32 2, i32 1, i16 8)
  ; GENX-NEXT:     %b = call <2 x half> @llvm.genx.rdregionf.v2f16.v8f16.i16(<8 x half> %h, i32 0, i32 2, i32 3, i16 2, i32 undef)
  ; PORTABLE-NEXT: %b = shufflevector <8 x half> %h, <8 x half> poison, <2 x i32> <i32 1, i32 4>
  %b = call <2 x half> @__cm_cl_rdregion_float(<8 x half> %h, i32 0, i32 2, i32 3, i16 2)
  ; GENX-NEXT:     %c = call <8 x i32> @llvm.genx.wrregioni.v8i32.v4i32.i16.i1(<8 x i32> %i, <4 x i32> %j, i32 4, i32 2, i32 1, i16 4, i32 undef, i1 true)
  ; PORTABLE-NEXT: [[SPREAD:%.*]] = shufflevector <4 x i32> %j, <4 x i32> poison, <8 x i32> <i32 0, i32 0, i32 1, i32 0, i32 0, i32 2, i32 3, i32 0>
  ; PORTABLE-NEXT: %c = shufflevector <8 x i32> %i, <8 x i32> [[SPREAD]], <8 x i32> <i32 0, i32 9, i32 10, i32 3, i32 4, i32 13, i32 14, i32 7>
  %c = call <8 x i32> @__cm_cl_wrregion_int(<8 x i32> %i, <4 x i32> %j, i32 4, i32 2, i32 1, i16 4)
  ; GENX-NEXT:     %d = call <8 x half> @llvm.genx.wrregionf.v8f16.v2f16.i16.i1(<8 x half> %h, <2 x half> %g, i32 0, i32 2, i32 7, i16 0, i32 undef, i1 true)
  ; PORTABLE-NEXT: [[SPREAD:%.*]] = shufflevector <2 x half> %g,
  ; PORTABLE-NEXT: %d = shufflevector <8 x half> %h, <8 x half> [[SPREAD]], <8 x i32> <i32 8, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 15>
  %d = call <8 x half> @__cm_cl_wrregion_float(<8 x half> %h, <2 x half> %g, i32 0, i32 2, i32 7, i16 0)
  ret void
}

; The number of instructions does not depend on the number of lanes.
; CHECK-LABEL: @varying(
define <1024 x i16> @varying(<1024 x i16> %v, <512 x i16> %part, i16 %offset) {
  ; GENX-NEXT:     %r = call <1024 x i16> @llvm.genx.wrregioni.v1024i16.v512i16.i16.i1({{.*}}, i16 %offset, i32 undef, i1 true)
  ; PORTABLE-NEXT: [[COPY:%.*]] = alloca [2047 x i16], align 16
  ; PORTABLE-NEXT: zext i16 %offset to i32
  ; PORTABLE-NEXT: lshr i32 {{.*}}, 1
  ; PORTABLE-NEXT: [[START:%.*]] = call i32 @llvm.umin.i32(i32 {{.*}}, i32 1024)
  ; PORTABLE-NEXT: @llvm.lifetime.start
  ; PORTABLE-NEXT: store <1024 x i16> %v, ptr [[COPY]], align 16
  ; PORTABLE-NEXT: [[WINDOW:%.*]] = getelementptr inbounds i16, ptr [[COPY]], i32 [[START]]
  ; PORTABLE-NEXT: load <1023 x i16>, ptr [[WINDOW]], align 2
  ; PORTABLE-NEXT: shufflevector <512 x i16> %part
  ; PORTABLE-NEXT: shufflevector <1023 x i16>
  ; PORTABLE-NEXT: store <1023 x i16> {{.*}}, ptr [[WINDOW]], align 2
  ; PORTABLE-NEXT: %r = load <1024 x i16>, ptr [[COPY]], align 16
  ; PORTABLE-NEXT: @llvm.lifetime.end
  %r = call <1024 x i16> @__cm_cl_wrregion_int(<1024 x i16> %v, <512 x i16> %part, i32 0, i32 512, i32 2, i16 %offset)
  ; CHECK-NEXT: ret
  ret <1024 x i16> %r
}

; An offset that inlining makes constant leaves shuffles too.
; RUN: %opt -passes='cmcl-translate<mode=portable>,default<O2>' -S %s | FileCheck %s --check-prefix=INLINED
; INLINED-LABEL: @swap_rows(
; INLINED-NOT:   {{alloca|load|store|call}}
; INLINED:       shufflevector
; INLINED-NOT:   {{alloca|load|store|call}}
; INLINED:       ret <16 x float>
define <16 x float> @swap_rows(<16 x float> %v) {
  %r = call <16 x float> @move(<16 x float> %v, i16 4, i16 24)
  ret <16 x float> %r
}

define internal <16 x float> @move(<16 x float> %v, i16 %from, i16 %to) {
  %part = call <4 x float> @__cm_cl_rdregion_float(<16 x float> %v, i32 0, i32 4, i32 2, i16 %from)
  %r = call <16 x float> @__cm_cl_wrregion_float(<16 x float> %v, <4 x float> %part, i32 0, i32 4, i32 3, i16 %to)
  ret <16 x float> %r
}

; GENX-DAG: declare {{.*}} @llvm.genx.rdregioni.{{.*}}) #0
; GENX-DAG: declare {{.*}} @llvm.genx.wrregioni.{{.*}}) #0
; GENX-DAG: attributes #0 = { nounwind willreturn memory(none) }

declare void @__cm_cl_rdregion_int(...)
declare void @__cm_cl_rdregion_float(...)
declare void @__cm_cl_wrregion_int(...)
declare void @__cm_cl_wrregion_float(...)
