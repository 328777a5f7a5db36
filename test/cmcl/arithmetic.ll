; Builtins that compute. One declaration serves calls of several types.
; RUN: %opt -passes=cmcl-translate -S %s | FileCheck %s --check-prefixes=CHECK,GENX --implicit-check-not=__cm_cl_
; RUN: %opt -passes='cmcl-translate<mode=portable>' -S %s \
; RUN:   | FileCheck %s --check-prefixes=CHECK,PORTABLE --implicit-check-not=__cm_cl_ --implicit-check-not=genx.

; CHECK-LABEL: @masks(
define void @masks(<4 x i8> %m, <4 x float> %a, <4 x float> %b) {
  ; CHECK-NEXT: [[LOW:%.*]] = trunc <4 x i8> %m to <4 x i1>
  ; CHECK-NEXT: %select = select <4 x i1> [[LOW]], <4 x float> %a, <4 x float> %b
  %select = call <4 x float> @__cm_cl_select(<4 x i8> %m, <4 x float> %a, <4 x float> %b)
  ; GENX-NEXT:     %all = call i1 @llvm.genx.all.v4i8(<4 x i8> %m)
  ; PORTABLE-NEXT: [[SET:%.*]] = icmp ne <4 x i8> %m, zeroinitializer
  ; PORTABLE-NEXT: %all = call i1 @llvm.vector.reduce.and.v4i1(<4 x i1> [[SET]])
  %all = call i1 @__cm_cl_all(<4 x i8> %m)
  ; GENX-NEXT:     %any = call i1 @llvm.genx.any.v4i8(<4 x i8> %m)
  ; PORTABLE-NEXT: [[SET:%.*]] = icmp ne <4 x i8> %m, zeroinitializer
  ; PORTABLE-NEXT: %any = call i1 @llvm.vector.reduce.or.v4i1(<4 x i1> [[SET]])
  %any = call i1 @__cm_cl_any(<4 x i8> %m)
  ret void
}

; CHECK-LABEL: @integers(
define void @integers(i32 %x, <1 x i32> %one, <4 x i32> %a, <4 x i32> %b, <4 x i16> %s, ptr addrspace(4) %out) {
  ; CHECK-NEXT: %smin = call <4 x i32> @llvm.smin.v4i32(<4 x i32> %a, <4 x i32> %b)
  %smin = call <4 x i32> @__cm_cl_smin(<4 x i32> %a, <4 x i32> %b)
  ; CHECK-NEXT: %smax = call <4 x i32> @llvm.smax.v4i32(<4 x i32> %a, <4 x i32> %b)
  %smax = call <4 x i32> @__cm_cl_smax(<4 x i32> %a, <4 x i32> %b)
  ; CHECK-NEXT: %umin = call i32 @llvm.umin.i32(i32 %x, i32 7)
  %umin = call i32 @__cm_cl_umin(i32 %x, i32 7)
  ; CHECK-NEXT: %umax = call i32 @llvm.umax.i32(i32 %x, i32 7)
  %umax = call i32 @__cm_cl_umax(i32 %x, i32 7)
  ; GENX-NEXT:     %abs = call <4 x i16> @llvm.genx.absi.v4i16(<4 x i16> %s)
  ; PORTABLE-NEXT: %abs = call <4 x i16> @llvm.abs.v4i16(<4 x i16> %s, i1 false)
  %abs = call <4 x i16> @__cm_cl_abs_int(<4 x i16> %s)
  ; GENX-NEXT:     %lzd = call i32 @llvm.genx.lzd.i32(i32 %x)
  ; PORTABLE-NEXT: %lzd = call i32 @llvm.ctlz.i32(i32 %x, i1 false)
  %lzd = call i32 @__cm_cl_lzd(i32 %x)
  ; GENX-NEXT:     %lzd1 = call <1 x i32> @llvm.genx.lzd.v1i32(<1 x i32> %one)
  ; PORTABLE-NEXT: %lzd1 = call <1 x i32> @llvm.ctlz.v1i32(<1 x i32> %one, i1 false)
  %lzd1 = call <1 x i32> @__cm_cl_lzd(<1 x i32> %one)
  ; GENX-NEXT:     %bfrev = call i32 @llvm.genx.bfrev.i32(i32 %x)
  ; PORTABLE-NEXT: %bfrev = call i32 @llvm.bitreverse.i32(i32 %x)
  %bfrev = call i32 @__cm_cl_bfrev(i32 %x)
  ; GENX-NEXT:     %cbit = call <4 x i32> @llvm.genx.cbit.v4i32.v4i16(<4 x i16> %s)
  ; PORTABLE-NEXT: [[WIDE:%.*]] = zext <4 x i16> %s to <4 x i32>
  ; PORTABLE-NEXT: %cbit = call <4 x i32> @llvm.ctpop.v4i32(<4 x i32> [[WIDE]])
  %cbit = call <4 x i32> @__cm_cl_cbit(<4 x i16> %s)
  ; GENX-NEXT:     [[PAIR:%.*]] = call { <4 x i32>, <4 x i32> } @llvm.genx.addc.v4i32.v4i32(<4 x i32> %a, <4 x i32> %b)
  ; GENX-NEXT:     %carry = extractvalue {{.*}} [[PAIR]], 0
  ; GENX-NEXT:     [[SUM:%.*]] = extractvalue {{.*}} [[PAIR]], 1
  ; PORTABLE-NEXT: [[PAIR:%.*]] = call {{.*}} @llvm.uadd.with.overflow.v4i32(<4 x i32> %a, <4 x i32> %b)
  ; PORTABLE-NEXT: [[SUM:%.*]] = extractvalue {{.*}} [[PAIR]], 0
  ; CHECK-NEXT:    store <4 x i32> [[SUM]], ptr addrspace(4) %out, align 16
  ; PORTABLE-NEXT: [[CARRY:%.*]] = extractvalue {{.*}} [[PAIR]], 1
  ; PORTABLE-NEXT: %carry = zext <4 x i1> [[CARRY]] to <4 x i32>
  %carry = call <4 x i32> @__cm_cl_addc(ptr addrspace(4) %out, <4 x i32> %a, <4 x i32> %b)
  ret void
}

; CHECK-LABEL: @floats(
define void @floats(half %h, float %x, float %y, <4 x float> %v) {
  ; The old call's convention, flags and attributes do not carry over.
  ; CHECK-NEXT: %abs = call half @llvm.fabs.f16(half %h){{$}}
  %abs = call nnan spir_func noundef half @__cm_cl_abs_float(half noundef %h) convergent
  ; CHECK-NEXT: %ceil = call <4 x float> @llvm.ceil.v4f32(<4 x float> %v)
  %ceil = call <4 x float> @__cm_cl_ceil(<4 x float> %v)
  ; CHECK-NEXT: %floor = call <4 x float> @llvm.floor.v4f32(<4 x float> %v)
  %floor = call <4 x float> @__cm_cl_floor(<4 x float> %v)
  ; CHECK-NEXT: %trunc = call <4 x float> @llvm.trunc.v4f32(<4 x float> %v)
  %trunc = call <4 x float> @__cm_cl_trunc(<4 x float> %v)
  ; CHECK-NEXT: %minnum = call float @llvm.minnum.f32(float %x, float %y)
  %minnum = call float @__cm_cl_minnum(float %x, float %y)
  ; CHECK-NEXT: %maxnum = call float @llvm.maxnum.f32(float %x, float %y)
  %maxnum = call float @__cm_cl_maxnum(float %x, float %y)
  ; CHECK-NEXT: %fma = call float @llvm.fma.f32(float %x, float %y, float 1.000000e+00)
  %fma = call float @__cm_cl_fma(float %x, float %y, float 1.0)
  ; CHECK-NEXT: %sqrt = call float @llvm.sqrt.f32(float %x)
  %sqrt = call float @__cm_cl_sqrt(float %x, i1 false)
  ; CHECK-NEXT: %fast.sqrt = call fast float @llvm.sqrt.f32(float %x)
  %fast.sqrt = call float @__cm_cl_sqrt(float %x, i1 true)
  ; CHECK-NEXT: %log2 = call float @llvm.log2.f32(float %x)
  %log2 = call float @__cm_cl_log2(float %x, i1 false)
  ; CHECK-NEXT: %fast.log2 = call fast float @llvm.log2.f32(float %x)
  %fast.log2 = call float @__cm_cl_log2(float %x, i1 true)
  ; CHECK-NEXT: %exp2 = call float @llvm.exp2.f32(float %x)
  %exp2 = call float @__cm_cl_exp2(float %x, i1 false)
  ; CHECK-NEXT: %fast.exp2 = call fast float @llvm.exp2.f32(float %x)
  %fast.exp2 = call float @__cm_cl_exp2(float %x, i1 true)
  ; CHECK-NEXT: %sin = call float @llvm.sin.f32(float %x)
  %sin = call float @__cm_cl_sin(float %x, i1 false)
  ; CHECK-NEXT: %fast.sin = call fast float @llvm.sin.f32(float %x)
  %fast.sin = call float @__cm_cl_sin(float %x, i1 true)
  ; CHECK-NEXT: %cos = call float @llvm.cos.f32(float %x)
  %cos = call float @__cm_cl_cos(float %x, i1 false)
  ; CHECK-NEXT: %fast.cos = call fast float @llvm.cos.f32(float %x)
  %fast.cos = call float @__cm_cl_cos(float %x, i1 true)
  ; CHECK-NEXT: %powr = call float @llvm.pow.f32(float %x, float %y)
  %powr = call float @__cm_cl_powr(float %x, float %y, i1 false)
  ; CHECK-NEXT: %fast.powr = call fast float @llvm.pow.f32(float %x, float %y)
  %fast.powr = call float @__cm_cl_powr(float %x, float %y, i1 true)
  ; GENX-NEXT:     %roundne = call half @llvm.genx.rnde.f16(half %h)
  ; PORTABLE-NEXT: %roundne = call half @llvm.roundeven.f16(half %h)
  %roundne = call half @__cm_cl_roundne(half %h)
  ; GENX-NEXT:     %div = call float @llvm.genx.ieee.div.f32(float %x, float %y)
  ; PORTABLE-NEXT: %div = fdiv float %x, %y
  %div = call float @__cm_cl_fdiv_ieee(float %x, float %y)
  ; GENX-NEXT:     %frcp = call float @llvm.genx.inv.f32(float %x)
  ; PORTABLE-NEXT: %frcp = fdiv float 1.000000e+00, %x
  %frcp = call float @__cm_cl_frcp(float %x)
  ; GENX-NEXT:     %rsqrt = call float @llvm.genx.rsqrt.f32(float %x)
  ; PORTABLE-NEXT: [[ROOT:%.*]] = call float @llvm.sqrt.f32(float %x)
  ; PORTABLE-NEXT: %rsqrt = fdiv float 1.000000e+00, [[ROOT]]
  %rsqrt = call float @__cm_cl_rsqrt(float %x)
  ret void
}

; The pointer for the flags need not come from an alloca.
; CHECK-LABEL: @estimates(
define void @estimates(<4 x double> %a, <4 x double> %b, ptr addrspace(1) %out) {
  ; GENX-NEXT:     [[PAIR:%.*]] = call { <4 x double>, <4 x i1> } @llvm.vc.internal.invm.v4f64.v4i1(<4 x double> %a, <4 x double> %b)
  ; GENX-NEXT:     %invm = extractvalue {{.*}} [[PAIR]], 0
  ; GENX-NEXT:     [[FLAGS:%.*]] = extractvalue {{.*}} [[PAIR]], 1
  ; PORTABLE-NEXT: %invm = fdiv <4 x double> %a, %b
  ; PORTABLE:      [[FLAGS:%.*]] = or <4 x i1>
  ; CHECK-NEXT:    [[BYTES:%.*]] = zext <4 x i1> [[FLAGS]] to <4 x i8>
  ; CHECK-NEXT:    store <4 x i8> [[BYTES]], ptr addrspace(1) %out, align 4
  %invm = call <4 x double> @__cm_cl_invm(ptr addrspace(1) %out, <4 x double> %a, <4 x double> %b)
  ; GENX-NEXT:     [[PAIR:%.*]] = call { <4 x double>, <4 x i1> } @llvm.vc.internal.rsqrtm.v4f64.v4i1(<4 x double> %a)
  ; GENX-NEXT:     %mrsqrt = extractvalue {{.*}} [[PAIR]], 0
  ; GENX-NEXT:     [[FLAGS:%.*]] = extractvalue {{.*}} [[PAIR]], 1
  ; PORTABLE-NEXT: [[ROOT:%.*]] = call <4 x double> @llvm.sqrt.v4f64(<4 x double> %a)
  ; PORTABLE:      [[FLAGS:%.*]] = or <4 x i1>
  ; CHECK-NEXT:    [[BYTES:%.*]] = zext <4 x i1> [[FLAGS]] to <4 x i8>
  ; CHECK-NEXT:    store <4 x i8> [[BYTES]], ptr addrspace(1) %out, align 4
  ; PORTABLE:      %mrsqrt = select <4 x i1> [[FLAGS]], <4 x double> [[ROOT]],
  %mrsqrt = call <4 x double> @__cm_cl_mrsqrt(ptr addrspace(1) %out, <4 x double> %a)
  ret void
}

; GENX-DAG: declare {{.*}} @llvm.genx.absi.{{.*}}) [[PURE:#[0-9]+]]
; GENX-DAG: declare {{.*}} @llvm.genx.lzd.{{.*}}) [[PURE]]
; GENX-DAG: declare {{.*}} @llvm.genx.bfrev.{{.*}}) [[PURE]]
; GENX-DAG: declare {{.*}} @llvm.genx.cbit.{{.*}}) [[PURE]]
; GENX-DAG: declare {{.*}} @llvm.genx.addc.{{.*}}) [[PURE]]
; GENX-DAG: declare {{.*}} @llvm.genx.all.{{.*}}) [[PURE]]
; GENX-DAG: declare {{.*}} @llvm.genx.any.{{.*}}) [[PURE]]
; GENX-DAG: declare {{.*}} @llvm.genx.rnde.{{.*}}) [[PURE]]
; GENX-DAG: declare {{.*}} @llvm.genx.ieee.div.{{.*}}) [[PURE]]
; GENX-DAG: declare {{.*}} @llvm.genx.inv.{{.*}}) [[PURE]]
; GENX-DAG: declare {{.*}} @llvm.genx.rsqrt.{{.*}}) [[PURE]]
; GENX-DAG: declare {{.*}} @llvm.vc.internal.invm.{{.*}}) [[PURE]]
; GENX-DAG: declare {{.*}} @llvm.vc.internal.rsqrtm.{{.*}}) [[PURE]]
; GENX-DAG: attributes [[PURE]] = { nounwind willreturn memory(none) }

declare void @__cm_cl_select(...)
declare void @__cm_cl_all(...)
declare void @__cm_cl_any(...)
declare void @__cm_cl_smin(...)
declare void @__cm_cl_smax(...)
declare void @__cm_cl_umin(...)
declare void @__cm_cl_umax(...)
declare void @__cm_cl_abs_int(...)
declare void @__cm_cl_lzd(...)
declare void @__cm_cl_bfrev(...)
declare void @__cm_cl_cbit(...)
declare void @__cm_cl_addc(...)
declare void @__cm_cl_abs_float(...)
declare void @__cm_cl_ceil(...)
declare void @__cm_cl_floor(...)
declare void @__cm_cl_trunc(...)
declare void @__cm_cl_minnum(...)
declare void @__cm_cl_maxnum(...)
declare void @__cm_cl_fma(...)
declare void @__cm_cl_sqrt(...)
declare void @__cm_cl_log2(...)
declare void @__cm_cl_exp2(...)
declare void @__cm_cl_sin(...)
declare void @__cm_cl_cos(...)
declare void @__cm_cl_powr(...)
declare void @__cm_cl_roundne(...)
declare void @__cm_cl_fdiv_ieee(...)
declare void @__cm_cl_frcp(...)
declare void @__cm_cl_rsqrt(...)
declare void @__cm_cl_invm(...)
declare void @__cm_cl_mrsqrt(...)
